package child

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
)

// tree is a command and all that it starts.
type tree struct {
	// end ends them all, and waits for that.
	end func() error
	// endGroup has those ended that are no daemons.
	endGroup func()
	// marker, if set, is a variable that only they have in their environment.
	marker string
}

// AnyRunning reports whether the command, or anything that it started, is known to
// be running. Only Linux tells.
func (p *Process) AnyRunning() bool {
	files, _ := filepath.Glob("/proc/[0-9]*/environ") // The pattern is well formed.
	return p.tree.marker != "" && slices.ContainsFunc(files, func(file string) bool {
		environment, err := os.ReadFile(file)
		return err == nil && bytes.Contains(environment, []byte(p.tree.marker))
	})
}
