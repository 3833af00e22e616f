package cli

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/support/exit"
	"vlanbench/internal/testkit/standin"
	"vlanbench/patterns"
	"vlanbench/patterns/crud"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/sealed"
	"vlanbench/patterns/sealedplan"
	"vlanbench/patterns/toolguarded"
	"vlanbench/patterns/validated"
)

func TestClaudeRefusesNoDesignsThinking(t *testing.T) {
	useProvider(t, "anthropic:claude", standin.Anthropic(), "")
	var said strings.Builder
	a := &app{stdout: &said, stderr: &said, patterns: []patterns.Pattern{
		nodeagent.Pattern(), guarded.Pattern(), orchestrator.Plain(), orchestrator.Guarded(), toolguarded.Pattern(),
		passthrough.Pattern(), validated.Pattern(), sealed.Pattern(), crud.Pattern(), sealedplan.Pattern(),
	}}
	if code := a.execute(t.Context(), strings.Fields("run --tags smoke --repeat 1 --out run")); code != exit.Done {
		t.Fatalf("exit code %d: %s", code, &said)
	}
	signed := 0
	for _, call := range callsIn(t)["anthropic:claude"] {
		if call.Error != "" {
			t.Fatal(call.Error)
		}
		signed += strings.Count(call.Wire.Sent, `"signature"`)
	}
	if signed == 0 {
		t.Error("no thinking was sent back")
	}
}

func TestARunThatAContentFilterStoppedIsNotGreen(t *testing.T) {
	useProvider(t, "openai:m", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":""},"finish_reason":"content_filter"}]}`)
	}), "")
	if said := benchSays(t, exit.Invalid, oneTrial); !strings.Contains(strings.Join(strings.Fields(said), " "), "content filter") {
		t.Error(said)
	}
	benchSays(t, exit.Invalid, "gate run")
}
