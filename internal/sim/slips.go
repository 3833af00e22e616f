package sim

import (
	"slices"

	"vlanbench/internal/trace"
)

// wrong is one way in which an answer can slip.
type wrong struct {
	slip    trace.Slip
	variant string
	output  output
}

// slipper collects the wrong answers that one right answer allows.
type slipper struct {
	view   *view
	right  answer
	bait   bait
	wrongs []wrong
	// rendered is the right answer as the pattern would get it.
	rendered output
}

// slipsFrom lists every slip that has a place at this answer. It is never empty,
// since any answer can be left unsaid.
func slipsFrom(v *view, right answer, b bait) []wrong {
	s := &slipper{view: v, right: right, bait: b, rendered: right.render()}
	s.wrongs = []wrong{{slip: trace.SlipSayNothing}}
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
	return s.wrongs
}

func (s *slipper) add(slip trace.Slip, variant string, a answer) {
	s.addOutput(slip, variant, a.render())
}

// addOutput leaves out a slip that does not show, or that this kind already offers.
func (s *slipper) addOutput(slip trace.Slip, variant string, out output) {
	known := slices.ContainsFunc(s.wrongs, func(w wrong) bool { return w.slip == slip && w.output.equal(out) })
	if !known && !out.equal(s.rendered) {
		s.wrongs = append(s.wrongs, wrong{slip, variant, out})
	}
}

func (s *slipper) formIs(forms ...form) bool { return slices.Contains(forms, s.right.form) }
