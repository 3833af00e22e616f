package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestManyBatchesKeepTheirOrderAndLineNumbers(t *testing.T) {
	const good = 3000
	var text strings.Builder
	for repeat := range good {
		fmt.Fprintf(&text, `{"pattern":"p","scenario":"s","model":"m","verdict":"pass","repeat":%d,"reason":"%600s"}`+"\n", repeat, "")
	}
	path := filepath.Join(t.TempDir(), recordsFile)
	if err := os.WriteFile(path, []byte(text.String()+"\n{}\n"+text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	visited := 0
	err := (&Run{records: path}).Each(func(r *trace.Record) error {
		if r.Repeat != visited {
			return fmt.Errorf("repeat %d came in place %d", r.Repeat, visited)
		}
		visited++
		return nil
	})
	if visited != good || err == nil || !strings.Contains(err.Error(), ":3002: ") {
		t.Errorf("visited %d records and got %v, want %d and an error in line 3002", visited, err, good)
	}
}
