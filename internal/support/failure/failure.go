// Package failure says what caused an error, so that callers can decide what to
// do about it. Make such an error with Input, Service or Results, and ask for its
// cause with CauseOf. Inside a trial, an error that has a cause stops the whole
// run, since every other trial would meet it too. Only cli turns a cause into an
// exit code.
package failure

import (
	"errors"
	"fmt"
)

// Cause is why something failed.
type Cause int

const (
	// Unknown is the cause of every error that this package did not make.
	Unknown Cause = iota
	// BadInput means that the user must correct a flag, a file, a name or a key.
	BadInput
	// ServiceDown means that a model's server, NetBox, a flow or the disk does not work.
	ServiceDown
	// UnusableResults means that a run's trials cannot answer what was asked of them.
	UnusableResults
)

type causedError struct {
	error
	cause Cause
}

func (e causedError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error with this cause.
func (c Cause) Errorf(format string, args ...any) error {
	return causedError{fmt.Errorf(format, args...), c}
}

// Input makes an error whose cause is BadInput.
func Input(format string, args ...any) error { return BadInput.Errorf(format, args...) }

// Service makes an error whose cause is ServiceDown.
func Service(format string, args ...any) error { return ServiceDown.Errorf(format, args...) }

// Results makes an error whose cause is UnusableResults.
func Results(format string, args ...any) error { return UnusableResults.Errorf(format, args...) }

// CauseOf returns the outermost cause in err's chain.
func CauseOf(err error) Cause {
	caused, _ := errors.AsType[causedError](err)
	return caused.cause
}

// StopsRun reports whether err, met in one trial, ends the whole run.
func StopsRun(err error) bool { return CauseOf(err) != Unknown }

// OrService gives an error that has no cause yet the cause ServiceDown.
func OrService(err error) error {
	if err == nil || CauseOf(err) != Unknown {
		return err
	}
	return causedError{err, ServiceDown}
}
