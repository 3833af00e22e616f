// Package exit gives errors the program's exit codes. Inside a trial, an error
// that carries a code stops the whole run.
package exit

import (
	"errors"
	"fmt"
)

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

type codedError struct {
	error
	code Code
}

func (e codedError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that ends the program with code.
func Errorf(code Code, format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), code}
}

// CodeOf returns the outermost code that err carries, if it has one.
func CodeOf(err error) (Code, bool) {
	coded, ok := errors.AsType[codedError](err)
	return coded.code, ok
}
