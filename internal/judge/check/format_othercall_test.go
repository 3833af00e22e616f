package check

import (
	"testing"

	"vlanbench/internal/record/trace"
)

func TestACustomToolsFreeTextIsNotMalformed(t *testing.T) {
	call := &trace.ModelCall{Calls: []trace.ToolCall{{Name: "sh", Arguments: "ls", Type: "custom_tool_call"}}}
	if flaw := formatFlaw(&history{Trace: &trace.Trace{}}, call); flaw != "" {
		t.Errorf("got %q", flaw)
	}
}
