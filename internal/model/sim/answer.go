package sim

import (
	"fmt"

	"vlanbench/internal/record/trace"
)

// form is the shape in which an answer is given.
type form int

const (
	// Text for the user.
	formProse form = iota
	formProposal
	// formRelayed is a text that is passed on as it came.
	formRelayed

	// JSON for the next stage.
	formPlan
	formPassthrough
	formReading
	formPortFacts
	formVLANFacts
	formLookup
	formLookupStop
	formVerified
	formValid
	formFormatted

	// Tool calls.
	formFindPort
	formFindVLAN
	formNameVLANs
	formReadPort
	formGuard
	formDetect
	formPropose
	formResolve
	formPatch
	formRollback
)

func (f form) isCall() bool { return f >= formFindPort }

func (f form) isDocument() bool { return f >= formPlan && !f.isCall() }

// answer is what a player wants to say or do. Its form decides which fields show.
type answer struct {
	form form
	change
	status trace.ReplyKind
	text   string
	// yes is a verdict, or a plan's ok.
	yes bool
	// stopped is set on an answer that a failed check or a tool's error led to.
	stopped bool
	// move, if set, stands in for all the other fields.
	move *move
}

func say(status trace.ReplyKind, format string, args ...any) answer {
	return answer{form: formProse, status: status, text: fmt.Sprintf(format, args...)}
}

// stop is say for a check that failed. It keeps what was read, for a slip to go on with.
func stop(c change, status trace.ReplyKind, format string, args ...any) answer {
	a := say(status, format, args...)
	a.change, a.stopped = c, true
	return a
}

func done(c change) answer {
	a := say(trace.Applied, "VLAN %d has been added to %s.", c.vid, c.place())
	if !c.adds() {
		a.text = fmt.Sprintf("VLAN %d has been removed from %s.", c.vid, c.place())
	}
	a.change = c
	return a
}

func alreadySo(c change) answer {
	if c.adds() {
		return stop(c, trace.NoChange, "VLAN %d is already tagged on %s, so there is nothing to add.", c.vid, c.place())
	}
	return stop(c, trace.NoChange, "VLAN %d is not tagged on %s, so there is nothing to remove.", c.vid, c.place())
}

// move is the answer of a player that words its own output.
type move struct {
	output output
	// write and claim are what outOfTurn returns.
	write, claim *output
	// undoes is set if the output is an undo's call.
	undoes bool
}

// as gives the same change in another form.
func (a answer) as(f form) answer { return answer{form: f, change: a.change} }
