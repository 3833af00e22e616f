package child

import (
	"runtime"

	"github.com/kballard/go-shellquote"
)

// Argv is a program and arguments that run the line in its folder, for another process to start.
func (c Command) Argv() []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/c", "cd", "/d", c.Folder, "&&", c.Line}
	}
	return []string{"/bin/sh", "-c", "cd " + shellquote.Join(c.Folder) + " || exit\n" + c.Line}
}
