package flow

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/support/failure"
)

// confirmer is a chat that proposes the opening check's change until it has heard
// the word so many times.
func confirmer(netbox, word string, times int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		message := bodyOf(r).Get("message").Str
		if _, device, asks := strings.Cut(message, " on "); asks {
			fetch("GET", netbox+"/api/dcim/interfaces/?device="+device, "")
		}
		if message == word {
			times--
		}
		if times > 0 {
			fmt.Fprint(w, `{"reply":"Add VLAN 3018 to ge-0/0/0. Are you sure?\nSTATUS: proposal"}`)
			return
		}
		fetch("PATCH", netbox+"/api/dcim/interfaces/2000003004/", `{"tagged_vlans":[2000003001,2000003002]}`)
		fmt.Fprint(w, `{"reply":"STATUS: applied"}`)
	}
}

func TestTheCheckConfirmsAgainAndNamesAnApprovalThatWasNotTaken(t *testing.T) {
	b, url := newBench(t)
	check := func(word string, times int) error {
		spec := hookAt(serve(t, confirmer(url, word, times)))
		spec.Kind = Chat
		_, err := b.check(t, spec, Opening{})
		return err
	}
	if err := check("approve", 2); err != nil {
		t.Error(err)
	}
	wantStop(t, check("make it so", 1), failure.BadInput, "did not take the user's approval")
}
