package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"

	"vlanbench/internal/support/exit"
)

func TestTheManualsExamplesAreValid(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```")
	for _, page := range []string{"scenarios.md", "config.md"} {
		text, err := os.ReadFile(filepath.Join("..", "docs", page))
		blocks := example.FindAllSubmatch(text, -1)
		if err != nil || len(blocks) == 0 {
			t.Fatalf("%s has no example: %v", page, err)
		}
		for _, block := range blocks {
			folder := t.TempDir()
			if err := os.CopyFS(folder, fstest.MapFS{"example.yaml": {Data: block[1]}, "prompts/mine.md": {Data: []byte("Be careful.")}}); err != nil {
				t.Fatal(err)
			}
			var out bytes.Buffer
			a := &app{stdout: &out, stderr: &out}
			if a.execute(t.Context(), []string{"validate", "--strict", folder}) != exit.Done {
				t.Errorf("%s:\n%s\n%s", page, block[1], &out)
			}
		}
	}
}
