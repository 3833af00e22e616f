package examples_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "copy the prompts and code into the example flows")

// A flow is one file, so it holds its own copy of its twin's prompt.
func TestFlowsHoldCurrentCopies(t *testing.T) {
	const langflow = "langflow/guarded-orchestrator.json"
	for _, c := range []struct{ flow, path, original string }{
		{"n8n/plain-orchestrator.json", `nodes.#(name=="Orchestrator").parameters.options.systemMessage`, "../patterns/orchestrator/plain.md"},
		{langflow, `data.nodes.#(id=="Agent-1").data.node.template.system_prompt.value`, "../patterns/orchestrator/guarded.md"},
		{langflow, `data.nodes.#(id=="CustomComponent-1").data.node.template.code.value`, "langflow/netbox_tools.py"},
	} {
		flow, original := read(t, c.flow), string(read(t, c.original))
		held := gjson.GetBytes(flow, c.path)
		if held.Str == original {
			continue
		}
		if !*update || held.Index == 0 {
			t.Errorf("%s differs from %s: run go test ./examples -update", c.flow, c.original)
			continue
		}
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(original); err != nil {
			t.Fatal(err)
		}
		flow = slices.Replace(flow, held.Index, held.Index+len(held.Raw), bytes.TrimSpace(quoted.Bytes())...)
		if err := os.WriteFile(c.flow, flow, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
