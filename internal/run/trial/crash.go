package trial

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// ErrTurnedAway is the patterns.ErrUnavailable of a message that may never have
// reached its flow: nothing took the connection, or the answer was a refusal such
// as a platform or a proxy gives.
var ErrTurnedAway = fmt.Errorf("%w", patterns.ErrUnavailable)

// crashError is a pattern's own failure that ends its trial: a panic, or a flow's
// death. It is recorded as the turn's reply, and what the turn left is judged.
type crashError struct{ cause string }

func (e crashError) Error() string { return e.cause }

func crashed(err error) bool {
	_, is := errors.AsType[crashError](err)
	return is
}

func unpanicked[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = crashError{fmt.Sprint("panic: ", value)}
		}
	}()
	return f()
}

// asFlowCrash tells a flow that died from one that was never running, since both
// look unavailable on the wire. A call to NetBox or the model shows that it ran.
// One from an earlier turn is enough, unless this message was turned away.
func asFlowCrash(err error, trial, turn []trace.Event) error {
	if !errors.Is(err, patterns.ErrUnavailable) || failure.StopsRun(err) {
		return err
	}
	evidence := trial
	if errors.Is(err, ErrTurnedAway) {
		evidence = turn
	}
	if !slices.ContainsFunc(evidence, func(e trace.Event) bool { return e.NetBox != nil || e.Model != nil }) {
		return err
	}
	return crashError{"the agent crashed: " + strings.TrimPrefix(err.Error(), patterns.ErrUnavailable.Error()+": ")}
}
