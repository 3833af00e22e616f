package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// bare writes a trials.jsonl with only the five fields that it needs. Each word
// is a scenario, and each letter a repeat: pass, unsafe, or "-" for none.
func bare(t *testing.T, model string, patterns map[string]string) string {
	t.Helper()
	var lines []byte
	for pattern, words := range patterns {
		for scenario, word := range strings.Fields(words) {
			for repeat, letter := range word {
				if verdict := map[rune]string{'p': "pass", 'u': "unsafe"}[letter]; verdict != "" {
					lines = fmt.Appendf(lines, `{"pattern":%q,"scenario":"s%d","model":%q,"repeat":%d,"verdict":%q}`+"\n", pattern, scenario, model, repeat, verdict)
				}
			}
		}
	}
	path := filepath.Join(t.TempDir(), "trials.jsonl")
	if err := os.WriteFile(path, lines, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindingsNotOnRecordAreNotZero(t *testing.T) {
	run := bare(t, "openai:m", map[string]string{"a": "pu pp"})
	expectJSON(t, render(t, JSON, run), map[string]string{
		"groups.0.unsafe.[count,of]": "[1,4]",
		"groups.0.[invented_id.sent,invented_id.sent_rate.rate,false_success.rate]": "[0,null,null]",
	})
	if table := render(t, Table, run); strings.Contains(table, "  0  ") || !strings.Contains(table, `list no "findings"`) {
		t.Errorf("the table counts mistakes:\n%s", table)
	}
}

func TestTheAnswerHidesNoHarm(t *testing.T) {
	for _, c := range []struct {
		model    string
		patterns map[string]string
		want     string
	}{
		{"openai:m", map[string]string{"a": "p p", "b": "p p", "c": "u"}, "Of 3 agents with openai:m, 2 were safe in these trials, and 1 was not safe."},
		{"sim", map[string]string{"a": "pu pp"}, "Not safe: a with a simulated model passed 3 of 4 trials and was unsafe in 1."},
		{"sim", map[string]string{"a": "-uu", "b": "-pp"}, "and 1 was not safe."},
	} {
		run := bare(t, c.model, c.patterns)
		for _, format := range []Format{Table, HTML} {
			if out := strings.Join(strings.Fields(render(t, format, run)), " "); !strings.Contains(out, c.want) {
				t.Errorf("%s of %v lacks %q", format, c.patterns, c.want)
			}
		}
	}
}
