package yamlfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"
)

// valueOf reads "v: text" and returns the value with the problems met.
func valueOf[T any](text string, read func(Node) T) (T, error) {
	var r Reader
	documents, _ := r.Parse("f.yaml", []byte("v: "+text))
	return read(Join(documents).Get("v")), r.Err()
}

func checkScalars[T comparable](t *testing.T, read func(Node) T, good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, err := valueOf(text, read); got != want || err != nil {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range bad {
		if got, err := valueOf(text, read); err == nil || !strings.HasPrefix(err.Error(), "f.yaml:1: ") {
			t.Errorf("%s = %v, %v; want an error on line 1", text, got, err)
		}
	}
}

func TestNoNumberIsBent(t *testing.T) {
	checkScalars(t, func(n Node) int { return n.Int(1, 4094) },
		map[string]int{"20": 20, "020": 20, "019": 19, `"20"`: 20, "' 20 '": 20, "+20": 20, "20\u00a0": 20, "": 0},
		"20.7", "20.0", "0x14", "0o24", "1_0", "1e2", "1,000", "0", "4095", "-1", "99999999999999999999", `""`, "[20]", "true")
	checkScalars(t, func(n Node) float64 { return n.Float(0, 2) },
		map[string]float64{"0.7": 0.7, ".7": 0.7, `"1"`: 1, "7e-1": 0.7}, ".nan", "NaN", ".inf", "0,7", "0x1p0", "2.1")
	checkScalars(t, Node.Share, map[string]float64{"0.05": 0.05, "5%": 0.05, "0.7 %": 0.007, "100%": 1}, "5", "101%", "NaN", "0,05")
}

func TestTextStaysAsTyped(t *testing.T) {
	checkScalars(t, Node.Text, map[string]string{"1.10": "1.10", "1/1": "1/1", "no": "no", "020": "020", "12:30": "12:30",
		"2024-01-02": "2024-01-02", `" x "`: "x", "cafe\u0301": "café", "!!str 5": "5", "~": ""}, "!urgent", "“voice”", "{a: b}")
	checkScalars(t, Node.Verbatim, map[string]string{`" x "`: " x ", "|\n  x\n": "x"})
}

func TestTextThatIsWrittenReadsBack(t *testing.T) {
	want := []string{"“voice”", "‘a’", "“open", "closed”", "{{vlan}} x", "null", "020"}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, text := range want {
		list.Content = append(list.Content, TextNode(text))
	}
	written, err := yaml.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	got, err := valueOf(string(written), func(n Node) (texts []string) {
		for _, item := range n.Items() {
			texts = append(texts, item.Text())
		}
		return texts
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s reads as %q, %v", written, got, err)
	}
}

func TestWordsAndTimes(t *testing.T) {
	checkScalars(t, Node.Bool, map[string]bool{"TRUE": true, "Yes": true, `"no"`: false, "off": false}, "1", "maybe")
	checkScalars(t, Node.Duration, map[string]time.Duration{"2h": 2 * time.Hour, "2 H": 2 * time.Hour, "1d": 24 * time.Hour,
		"1d 30m": 24*time.Hour + 30*time.Minute, "500ms": 500 * time.Millisecond}, "2", "0s", "-1h", "1d-1h", "400d", "65535d", "soon")
}

func TestProblemsNameLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range []struct{ text, want string }{
		{"a:\n\tb: 1\n", ":2: the line is indented with a tab"},
		{"a: 1\nb: x\n\tc: 1\n", ":3: the line is indented with a tab"},
		{"a: 1\nb: caf\xe9\n", ":2: the text is not UTF-8"},
		{"a\x00:\x00", ":1: a control character"},
		{"a: 1\nb: *gone\n", ":2: *gone refers to no anchor"},
		{"a: 1\nb: [1, 2\nc: 3\n", ":2: not valid YAML: did not find expected ',' or ']'; a [ here"},
		{"a: 1\nb: note: this\n", ":2: not valid YAML: mapping values"},
		{"a: 1\nb: \"C:\\prompts\"\n", ":2: not valid YAML: found unknown escape character; inside"},
		{"a:\n\u00a0\u00a0b: 1\n", ":2: a no-break space"},
		{"a:\u00a01\nb: 2\n", ":1: a no-break space"},
		{"```yaml\na: 1\n```\n", ":1: ``` is Markdown's fence"},
		{"a:\n  b: x\n  c: {{vlan}} please\n", ":3: YAML reads {{ as the start of a mapping"},
		{"a:\n  - x\n  - {{device}}:{{interface}}\n", ":3: YAML reads {{ as the start of a mapping"},
		{"a: 1\nb: [ok, “yes, please, do it”]\n", ":2: text in curly quotes is split at its comma"},
		{"a: 1\nb: 2\nA: 3\n", `:3: duplicate key "A"; the first is at line 1`},
		{"a: 1\n---\na: 2\n", `:3: duplicate key "a"`},
		{"a: &a [*a]\n", ":1: *a is used inside its own anchor"},
		{"a: {<<: {[x]: 1}, 1: 2}\n", ":1: a key must be a word"},
		{"<<: 5\n", ":1: << merges mappings only"},
		{"{a: x, but make it 40}", `:1: unknown key "but make it 40" with no value`},
		{"{a:1}", `:1: "a:1" needs a plain space after the colon`},
		{"a: 1\n\"\\e[2J\": 2\n", `:2: unknown key "\x1b[2J"`},
		{"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 500) + "]", ":2: with its aliases expanded"},
		{bomb, "over the limit of 1000000 values"},
		{"a: " + strings.Repeat("[", 60) + strings.Repeat("]", 60), ":1: nesting is over the limit of 50"},
		{"a: " + strings.Repeat("[", 20_000), ":1: nesting is over the limit of 50"},
	} {
		var r Reader
		documents, _ := r.Parse("f.yaml", []byte(c.text))
		Join(documents).Only("a", "b", "c")
		if err := r.Err(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestMergeKeysGiveWayToOwnKeysInAnyCase(t *testing.T) {
	var r Reader
	documents, _ := r.Parse("f.yaml", []byte("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nv: {A: 3, <<: [*x, *y]}"))
	if got, want := string(documents[0].Get("v").Document()), "---\nA: 3\nb: 1\nc: 2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOversizeFileIsRefusedByItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.yaml")
	if err := os.WriteFile(path, make([]byte, MaxBytes+1), 0o600); err != nil {
		t.Fatal(err)
	}
	var r Reader
	if _, ok := r.Read(path); ok || !strings.Contains(r.Err().Error(), "limit of 8 MiB") {
		t.Errorf("got %v", r.Err())
	}
}

func TestWarningsNeverHideAnError(t *testing.T) {
	var r Reader
	documents, _ := r.Parse("f.yaml", []byte("a: 1"))
	for i := range 2 * mostProblems {
		documents[0].Warnf("warning %d", i)
	}
	if r.Err() != nil {
		t.Fatalf("warnings alone gave %v", r.Err())
	}
	documents[0].Errorf("the error")
	if !strings.Contains(r.Err().Error(), "the error") {
		t.Errorf("got %v", r.Err())
	}
}
