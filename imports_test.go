package vlanbench_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// TestImportRules keeps the arrows of docs/architecture.md. Tests are exempt.
func TestImportRules(t *testing.T) {
	under := func(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
	rules := map[string]func(from, to string) bool{
		"a pattern, and what it is built from, sees nothing of the harness": func(from, to string) bool {
			return (under(from, "patterns") || under(from, "agent") || under(from, "netbox")) && under(to, "internal")
		},
		"the checkers share no code with the patterns or the simulated model": func(from, to string) bool {
			return under(from, "internal/judge/check") && (under(to, "patterns") || under(to, "agent") || under(to, "internal/model/sim"))
		},
		"only cli knows exit codes": func(from, to string) bool { return under(to, "internal/support/exit") && !under(from, "cli") },
		"stats stands alone":        func(from, _ string) bool { return under(from, "internal/figures/stats") },
		"the model of NetBox knows nothing of trials": func(from, to string) bool {
			return under(from, "internal/netbox/world") && to != "internal/netbox/kinds" && to != "internal/netbox/django" && !under(to, "internal/support")
		},
		"trace needs only the model of NetBox": func(from, to string) bool {
			return under(from, "internal/record/trace") && to != "internal/netbox/kinds" && to != "internal/netbox/world"
		},
		"only a main names a concrete pattern, but for the reference of bench shrink": func(from, to string) bool {
			isReference := from == "cli" && to == "patterns/sealedplan"
			return !isReference && strings.HasPrefix(to, "patterns/") && !under(from, "patterns") && !under(from, "cmd") && !under(from, "examples")
		},
		"the fake NetBox shares no types with the client": func(from, to string) bool { return under(from, "fakenetbox") && under(to, "netbox") },
	}

	checked := 0
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name != "." && strings.ContainsAny(name[:1], "._") || name == "testdata" || name == "runs" {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // A folder without Go files has no imports.
		for _, imported := range pkg.Imports {
			to, ours := strings.CutPrefix(imported, "vlanbench/")
			if !ours {
				continue
			}
			checked++
			for rule, broken := range rules {
				if broken(filepath.ToSlash(dir), to) {
					t.Errorf("%s imports %s, but %s", dir, to, rule)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
