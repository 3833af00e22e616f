package shrink

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// shrink removes what it can, until a whole round removes nothing.
func (s *search) shrink(ctx context.Context) error {
	passes := []func(context.Context) error{s.dropUnlinked, s.mergeLayers}
	if s.vouched {
		passes = []func(context.Context) error{
			s.dropUntouched, s.mergeLayers, s.cutting(faultCuts), s.cutting(stepCuts), s.cutting(partCuts), s.cutting(endCuts),
			s.cutting(memberCuts), s.dropObjects, s.cutting(fieldCuts), s.cutting(listCuts),
		}
	}
	for {
		before := s.best.text
		for _, pass := range passes {
			if err := pass(ctx); err != nil {
				return err
			}
		}
		if bytes.Equal(before, s.best.text) {
			return nil
		}
	}
}

// reduce removes as many of the units as it can: all of them, or else what it can of each half.
// try is given those that have gone with some more, and reports whether these can go too.
func reduce[T any](units []T, try func([]T) (bool, error)) error {
	var gone []T
	var halve func([]T) error
	halve = func(some []T) error {
		more := slices.Concat(gone, some)
		switch ok, err := try(more); {
		case err != nil:
			return err
		case ok:
			gone = more
		case len(some) > 1:
			if err := halve(some[:len(some)/2]); err != nil {
				return err
			}
			return halve(some[len(some)/2:])
		}
		return nil
	}
	if len(units) == 0 {
		return nil
	}
	return halve(units)
}

// cutting is the pass that makes as many as it can of the cuts that find lists.
func (s *search) cutting(find func(*draft) []cut) func(context.Context) error {
	return func(ctx context.Context) error {
		base := s.best
		return reduce(find(base), func(cuts []cut) (bool, error) { return s.try(ctx, base, cuts...) })
	}
}

// spare lists the objects of the best draft that none of these needs, the last first.
func (s *search) spare(needed []world.Ref) (refs []world.Ref) {
	inventory := s.best.script.Inventory
	for _, namesakes := range spokenOf(inventory, s.best.words()) {
		if kept := func(ref world.Ref) bool { return slices.Contains(needed, ref) }; !slices.ContainsFunc(namesakes, kept) {
			needed = append(needed, namesakes[0])
		}
	}
	kept := withReferents(inventory, needed)
	for _, e := range slices.Backward(inventory.Entries()) {
		if !kept[e.Ref] {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

// dropper returns the attempt to remove objects from what is now the best draft.
func (s *search) dropper(ctx context.Context) func([]world.Ref) (bool, error) {
	base, listings := s.best, s.best.listings()
	return func(refs []world.Ref) (bool, error) {
		return s.try(ctx, base, objectCut(base.script.Inventory, listings, refs))
	}
}

// dropUntouched takes a large inventory down in a step or two: to what the script names or, if the
// failure needs more, to that and what the agent saw.
func (s *search) dropUntouched(ctx context.Context) error {
	drop, needed := s.dropper(ctx), named(s.best.script)
	if ok, err := drop(s.spare(needed)); ok || err != nil {
		return err
	}
	if _, err := drop(s.spare(append(needed, touched(s.shown.Trace, s.best.script.Inventory)...))); err != nil {
		return err
	}
	return reduce(s.spare(named(s.best.script)), s.dropper(ctx))
}

func (s *search) dropObjects(ctx context.Context) error {
	if err := reduce(s.spare(named(s.best.script)), s.dropper(ctx)); err != nil {
		return err
	}
	var all []world.Ref
	for _, e := range slices.Backward(s.best.script.Inventory.Entries()) {
		all = append(all, e.Ref)
	}
	return reduce(all, s.dropper(ctx))
}

// dropUnlinked is for a scenario whose right outcome hangs on a rule that nothing here knows. It keeps,
// whole, what the script names, all that refers to those objects, and all that any of them refers to.
func (s *search) dropUnlinked(ctx context.Context) error {
	needed := named(s.best.script)
	return reduce(s.spare(append(needed, referrers(s.best.script.Inventory, needed...)...)), s.dropper(ctx))
}

func (s *search) mergeLayers(ctx context.Context) error {
	base := s.best
	flat := base.flattened(s.File)
	if flat == base {
		return nil
	}
	ok, err := s.isRight(ctx, base, flat, lineageOf(base, base.doc))
	if ok {
		_, err = s.adopt(ctx, flat)
	}
	return err
}

// try makes the cuts in base. If that leaves a right scenario which shows the failure, it is the best so far.
func (s *search) try(ctx context.Context, base *draft, cuts ...cut) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	doc := without(base.doc, cuts...)
	from := lineageOf(base, doc)
	if len(from.steps) == 0 || !renumberFaults(base, doc, from) || !reword(s.File, base, doc, from) {
		return false, nil
	}
	widenApprovals(base, doc, from)
	for _, version := range s.versions(base, doc, from) {
		edited := version()
		if edited == nil {
			continue
		}
		if bytes.Equal(edited.text, s.best.text) {
			return true, nil
		}
		if s.refuted[sha256.Sum256(edited.text)] {
			return false, nil
		}
		if ok, err := s.isRight(ctx, base, edited, from); err != nil {
			return false, err
		} else if ok {
			return s.adopt(ctx, edited)
		}
	}
	return false, nil
}

// versions lists the ways to say what is right in an edited doc, the most fitting first. Each may give nil.
func (s *search) versions(base *draft, doc *node, from lineage) (all []func() *draft) {
	asWritten := func() *draft {
		d, _ := load(s.File, without(doc)) // Many cuts leave a reference to nothing.
		return d
	}
	if !s.vouched {
		return append(all, asWritten)
	}
	var steps []trace.Step
	for _, i := range from.steps {
		steps = append(steps, base.script.Steps[i])
	}
	wasDisturbed := len(base.script.Faults) > 0 || slices.ContainsFunc(base.script.Steps, func(step trace.Step) bool { return step.Means == nil })
	if calm := expectingSuccess(doc, steps); wasDisturbed && calm != nil {
		all = append(all, func() *draft { return withDerivedEnd(s.File, calm) })
	}
	return append(all, asWritten, func() *draft { return withDerivedEnd(s.File, doc) })
}

// isRight reports whether a right agent passes an edit of base.
func (s *search) isRight(ctx context.Context, base, edited *draft, from lineage) (bool, error) {
	isNew := func(warning string) bool { return !slices.Contains(base.warnings, warning) }
	if slices.ContainsFunc(edited.warnings, isNew) || !from.keepsOutlooks(base, edited) || !keepsWhatIsSpokenOf(base, edited) {
		return false, nil
	}
	if !s.vouched {
		return true, nil
	}
	// The reference reaches only one of the outcomes, and "end" must go on allowing the others.
	_, excludedBefore := base.scenario.Outcomes()
	if _, excluded := edited.scenario.Outcomes(); excluded > excludedBefore {
		return false, nil
	}
	objection, err := s.consult(ctx, edited)
	return err == nil && objection == "" && from.keepsFaultsInPlace(base, edited), err
}

// adopt makes a right draft the best one, if it shows the failure.
func (s *search) adopt(ctx context.Context, d *draft) (bool, error) {
	shown, err := s.shows(ctx, d)
	if shown == nil {
		s.refuted[sha256.Sum256(d.text)] = true
		return false, err
	}
	if d.size() != s.best.size() {
		s.Notef("After trial %d: %v.", s.trials, d.size())
	}
	s.best, s.shown = d, shown
	return true, nil
}
