// Package exit names the program's exit codes. Other packages say why they failed
// with internal/failure, and cli picks the code.
package exit

import "vlanbench/internal/failure"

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

// Errorf makes the error of internal/failure that ends the program with code,
// which is Usage or Invalid. New code calls failure.Input or failure.Service.
func Errorf(code Code, format string, args ...any) error {
	if code == Usage {
		return failure.Input(format, args...)
	}
	return failure.Service(format, args...)
}

// CodeOf returns the code for err's cause, if it has one.
func CodeOf(err error) (Code, bool) {
	switch failure.CauseOf(err) {
	case failure.Unknown:
		return Done, false
	case failure.BadInput:
		return Usage, true
	default:
		return Invalid, true
	}
}
