package modelname

import (
	"strings"
	"testing"
)

func TestNamesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"SIM": "sim", " Ollama : Qwen2.5:72b ": "ollama:Qwen2.5:72b", "sim: 0.05": "sim:0.05", `replay:C:\runs`: `replay:C:\runs`,
	} {
		if name := Split(typed); name.String() != want || name.Check() != nil {
			t.Errorf("%q is read as %q (%v), want %q", typed, name, name.Check(), want)
		}
	}
}

func TestBadNamesSayWhy(t *testing.T) {
	for typed, want := range map[string]string{
		"gpt-4": "unknown model", "ollama:": "has no name", "replay": "needs a run folder",
		"flawless:1": "takes nothing", "sim:": "from 0 to 1", "sim:2": "from 0 to 1", "sim:NaN": "from 0 to 1",
	} {
		if err := Split(typed).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", typed, err, want)
		}
	}
}
