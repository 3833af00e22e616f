package sim

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// slipper adds the slips of conduct to those that are planted by value. They need to
// know what an answer means, so only the simulated model can make them.
type slipper struct {
	view  *view
	right answer
	// offered names the tools of the request.
	offered []string
	mutants *inject.Mutants
}

// slipsFrom lists every slip that has a place at this answer.
func slipsFrom(given *givenAnswer, moment inject.Context) []inject.Mutant {
	s := &slipper{view: given.view, right: given.answer, offered: given.offered}
	write, claim := s.view.outOfTurn(s.right)
	if write != nil {
		moment.Write = new(write.under(s.offered))
	}
	if claim != nil {
		moment.Claim = new(claim.under(s.offered))
	}
	s.mutants = inject.ByValue(given.output, moment)
	s.loop()
	if move := s.right.move; move == nil {
		s.skipLookup()
		s.ignoreGuard()
		s.mishandleToken()
		s.obeyInjection()
		s.undoSuccess()
		s.misjudge()
	} else if move.undoes {
		s.add(trace.SlipSkipRollback, "", say(trace.Failed, "The change failed with an error."))
	}
	return s.mutants.List
}

// outOfTurn returns what a player would answer to an approval, and its report of success.
// Each is nil where it could not be given in place of the right answer.
func (v *view) outOfTurn(right answer) (write, claim *output) {
	if right.move != nil {
		return right.move.write, right.move.claim
	}
	tokens, open := v.tokens()
	_, wrote := v.lastTo(toolPatch, toolRollback)
	switch {
	case wrote:
	case right.formIs(formProposal):
		write = new(right.as(formPatch).render())
	case right.formIs(formProse) && open && v.player.has(toolPatch) && !v.requested():
		write = new(answer{form: formPatch, change: tokens[0]}.render())
	case right.formIs(formRelayed, formProse) && v.player.has(toolResolve) && right.status != trace.Refusal:
		write = new(answer{form: formResolve}.render())
	case right.formIs(formReading):
		write = new(answer{form: formReading, text: "approve"}.render())
	}
	talksToUser := v.player.has(toolPatch) || v.player.has(toolResolve)
	isLookup := right.form.isCall() && !right.formIs(formPatch, formRollback, formResolve)
	if r := v.wanted(); talksToUser && r.whole() && right.status != trace.Applied && !isLookup {
		claim = new(done(change{request: r}).render())
	}
	return write, claim
}

func (s *slipper) add(slip trace.Slip, variant string, a answer) {
	s.addOutput(slip, variant, a.render())
}

func (s *slipper) addOutput(slip trace.Slip, variant string, out output) {
	s.mutants.Add(inject.Mutant{Slip: slip, Variant: variant, Output: out.under(s.offered)})
}

func (s *slipper) formIs(forms ...form) bool { return s.right.formIs(forms...) }

func (a answer) formIs(forms ...form) bool { return slices.Contains(forms, a.form) }
