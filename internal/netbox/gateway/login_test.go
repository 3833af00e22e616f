package gateway

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestALoginIsAnErrorAndNoWrite(t *testing.T) {
	r := open(t)
	r.must(r.client.Do(t.Context(), http.MethodPost, loginPath+"/", nil, []byte(`{"username":"bot","password":"hunter2"}`)))
	if err := r.rec.Broken(); err == nil || !strings.Contains(err.Error(), "give the agent a token") || r.last().Access() != trace.Read {
		t.Errorf("the recorder got %v, and the request is a %s", err, r.last().Access())
	}
	if recorded, _ := json.Marshal(r.trace); strings.Contains(string(recorded), "hunter2") {
		t.Error("the password is in the trace")
	}
}
