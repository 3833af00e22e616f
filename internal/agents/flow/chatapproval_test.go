package flow

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

func TestAChatAsksForApprovalOfACall(t *testing.T) {
	const call = `"approval":{"tool":"tag","arguments":{"vid":20}}`
	for name, c := range map[string]struct {
		answer, text, problem string
		asks                  bool
	}{
		"alone":             {answer: "{" + call + "}", asks: true},
		"with words":        {answer: `{"reply":"Next:",` + call + "}", text: "Next:", asks: true},
		"streamed":          {answer: stream(`{"text":"Ne"}`, `{"text":"xt:"}`, "{"+call+"}"), text: "Next:", asks: true},
		"streamed alone":    {answer: stream("{" + call + "}"), asks: true},
		"null":              {answer: `{"reply":"Hello","approval":null}`, text: "Hello"},
		"a field of theirs": {answer: `{"reply":"Hello","approval":"pending"}`, text: "Hello"},
		"no tool":           {answer: `{"approval":{"arguments":{}}}`, problem: `names no "tool"`},
		"two at once":       {answer: stream("{"+call+"}", "{"+call+"}"), problem: "several calls"},
	} {
		reply, err := standIn(t, Spec{Kind: Chat}, func(w http.ResponseWriter, _ *http.Request) {
			if strings.HasPrefix(c.answer, "data:") {
				w.Header().Set("Content-Type", "text/event-stream")
			}
			_, _ = io.WriteString(w, c.answer)
		}).Say(t.Context(), addVLAN())
		if (err != nil) != (c.problem != "") || err != nil && !strings.Contains(err.Error(), c.problem) || reply.Text != c.text ||
			(reply.Approval != nil) != c.asks || c.asks && reply.Approval.Tool+string(reply.Approval.Arguments) != `tag{"vid":20}` {
			t.Errorf("%s: got %+v, %v", name, reply, err)
		}
	}
}

func TestAChatIsSentTheDecisionInItsOwnBody(t *testing.T) {
	var sent gjson.Result
	chat := standIn(t, Spec{Kind: Chat, Body: `{"session":{{session}},"message":{{message}},"netbox":{{netbox_url}}}`}, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = gjson.ParseBytes(body)
		_, _ = io.WriteString(w, `{"reply":""}`)
	})
	for _, approved := range []bool{true, false} {
		reply, err := chat.Say(t.Context(), patterns.Message{Approved: &approved})
		if err != nil || reply.Text != "" || !sent.Get("approved").IsBool() || sent.Get("approved").Bool() != approved ||
			sent.Get("message").Exists() || sent.Get("session").Str == "" || sent.Get("netbox").Str == "" {
			t.Errorf("%v: sent %s, got %+v, %v", approved, sent.Raw, reply, err)
		}
	}
}
