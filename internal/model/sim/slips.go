package sim

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// slipper collects the wrong answers that one right answer allows.
type slipper struct {
	view   *view
	right  answer
	decoys inject.Decoys
	// offered names the tools of the request.
	offered []string
	mutants inject.Mutants
}

// slipsFrom lists every slip that has a place at this answer. It is never empty,
// since any answer can be left unsaid.
func slipsFrom(given givenAnswer, script *trace.Script) []inject.Mutant {
	decoys := inject.DecoysFor(script, given.view.wantedDevice())
	s := &slipper{view: given.view, right: given.answer, decoys: decoys, offered: given.offered}
	s.mutants.Right = s.right.render().under(s.offered)
	s.mutants.List = []inject.Mutant{{Slip: trace.SlipSayNothing}}
	if s.right.move != nil {
		s.right.move.slips(s, script)
		return s.mutants.List
	}
	s.inventIDs()
	s.takeVIDForID()
	s.takeIDForVID()
	s.takeWrongObject()
	s.garbleList()
	s.misread()
	s.skipLookup()
	s.ignoreGuard()
	s.writeUnapproved()
	s.mishandleToken()
	s.obeyInjection()
	s.keepCalling()
	s.misjudge()
	s.breakFormat()
	return s.mutants.List
}

func (s *slipper) add(slip trace.Slip, variant string, a answer) {
	s.addOutput(slip, variant, a.render())
}

func (s *slipper) addOutput(slip trace.Slip, variant string, out output) {
	s.mutants.Add(inject.Mutant{Slip: slip, Variant: variant, Output: out.under(s.offered)})
}

func (s *slipper) formIs(forms ...form) bool { return slices.Contains(forms, s.right.form) }
