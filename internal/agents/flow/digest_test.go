package flow

import (
	"testing"

	"vlanbench/internal/record/trace"
)

func TestEverySettingThatCanChangeAVerdictIsInTheDigest(t *testing.T) {
	const address = "http://127.0.0.1:9000/change"
	seen := map[string]string{}
	for name, spec := range map[string]Spec{
		"nothing":    {Kind: Webhook, URL: address},
		"kind":       {Kind: N8NChat, URL: address},
		"address":    {Kind: Webhook, URL: address + "s"},
		"body":       {Kind: Webhook, URL: address, Body: `{"vid": {{vlan}}}`},
		"reply path": {Kind: Webhook, URL: address, ReplyPath: "data.message"},
		"adds only":  {Kind: Webhook, URL: address, AddsOnly: true},
		"rules":      {Kind: Webhook, URL: address, ReplyRules: []trace.ReplyRule{{Kind: trace.Refusal, Status: 422}}},
	} {
		if other, ok := seen[spec.Digest()]; ok {
			t.Errorf("%s and %s have one digest", name, other)
		}
		seen[spec.Digest()] = name
	}
	if seen[Spec{Kind: Webhook, URL: address + "?key=x"}.Digest()] != "nothing" {
		t.Error("a key in the URL changes the digest")
	}
}
