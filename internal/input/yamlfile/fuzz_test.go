package yamlfile

import (
	"bytes"
	"strings"
	"testing"
)

func TestAHugeListIsRefusedBeforeItIsBuilt(t *testing.T) {
	for name, text := range map[string]string{
		"in brackets": "[" + strings.Repeat("1,", MaxBytes/2-1) + "]",
		"of lines":    strings.Repeat("- 1\n", MaxBytes/4),
		"of keys":     strings.Repeat("a:\n", MaxBytes/3),
	} {
		var r Reader
		allocations := testing.AllocsPerRun(1, func() { r.Parse("f.yaml", []byte(text)) })
		if err := r.Err(); err == nil || !strings.Contains(err.Error(), "limit of 1000000 values") || allocations > 100 {
			t.Errorf("%s: got %v after %.0f allocations", name, err, allocations)
		}
	}
}

// Any text is refused with a problem, or gives documents that read the same once
// they are written out, as the copies in a run folder are.
func FuzzParse(f *testing.F) {
	f.Add("x: &x {a: 1, b: [2, '3']}\nv: {A: 3, <<: [*x], t: 10,20-25}\n---\n- |\n  two\n  lines\n- ~\n")
	f.Add("\ufeffa:\t\"b\\n\"\r\n? c\n: !!str 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		var r Reader
		documents, ok := r.Parse("f.yaml", []byte(text))
		if !ok && r.Err() == nil {
			t.Fatal("refused with no problem named")
		}
		if r.Err() != nil {
			return
		}
		for _, document := range documents {
			written := document.Document()
			again, _ := r.Parse("copy.yaml", written)
			if r.Err() != nil || len(again) != 1 || !bytes.Equal(again[0].Document(), written) {
				t.Fatalf("the copy %q reads otherwise: %v", written, r.Err())
			}
		}
	})
}
