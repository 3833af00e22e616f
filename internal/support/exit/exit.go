// Package exit names the program's exit codes. Other packages say why they failed
// with internal/support/failure, and cli picks the code.
package exit

// Code is an exit code of the program.
type Code int

// The exit codes, which users script against.
const (
	Done        Code = 0
	GateFailed  Code = 1
	Usage       Code = 2
	Invalid     Code = 3
	Interrupted Code = 130
)
