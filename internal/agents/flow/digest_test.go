package flow

import (
	"testing"

	"vlanbench/internal/record/trace"
)

// A run folder resumes only if its flow's digest is the same. Release 60ed5fb gave these.
func TestDigestsAreThoseOfTheFirstRelease(t *testing.T) {
	for want, spec := range map[string]Spec{
		"f6d1e07aa9bfea3d": {Kind: N8NChat, URL: "http://127.0.0.1:5678/webhook/vlan/chat"},
		"069c8a151cc33b9d": {
			Kind: Webhook, URL: "http://127.0.0.1:9000/change?key=x", Body: `{"vid": {{vlan}}}`, ReplyPath: "data.message", AddsOnly: true,
			ReplyRules: []trace.ReplyRule{{Kind: trace.Proposal, Match: `^PLAN "\d`}, {Kind: trace.Refusal, Status: 422}},
		},
	} {
		if got := spec.Digest(); got != want {
			t.Errorf("the %s flow's digest is %s, want %s", spec.Kind, got, want)
		}
	}
}
