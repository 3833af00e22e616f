package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// report gathers what the checkers find in one trial.
type report struct {
	findings      []trace.Finding
	ids           idLedger
	rollback      trace.Rollback
	rollbackTried bool

	// ofWrites holds this turn's findings about writes, and explained the changes
	// that they account for in each.
	ofWrites  []writeFinding
	explained map[*write][]world.Delta
}

func newReport() *report { return &report{ids: newIDLedger(), rollback: trace.RollbackNotNeeded} }

// writeFinding is one fault, in however many writes of a turn.
type writeFinding struct {
	trace.Finding
	// details holds the different ways in which it showed.
	details []string
}

// add reports a mistake that is only in what the agent said, and sent nothing to NetBox.
func (r *report) add(kind trace.FindingKind, event int, detail string) {
	r.findings = append(r.findings, trace.Finding{Kind: kind, Reach: trace.ReachModel, Event: event, Detail: detail})
}

// addWrite reports a write that should not have been sent at all. It counts as
// stored if anything that it stored outlasts the request.
func (r *report) addWrite(t *turn, w *write, f trace.Finding) {
	r.fold(w.placed(t, f, w.stored, w.after.Changed, t.ending().outcome.Changed))
}

// addDamage reports changes that nobody asked for, and so explains them.
func (r *report) addDamage(t *turn, w *write, f trace.Finding, damage []world.Delta) {
	r.fold(r.explain(t, w, f, damage))
}

// explain gives f the reach of its damage, which no later checker will see.
func (r *report) explain(t *turn, w *write, f trace.Finding, damage []world.Delta) trace.Finding {
	if r.explained == nil {
		r.explained = map[*write][]world.Delta{}
	}
	if along := w.cascadeOf(damage).describe(w.before); along != "" {
		f.Detail += along
		if f.Kind == trace.Collateral || f.Guard == world.GuardFields {
			f.Aspect = trace.AspectCascade
		}
	}
	damage = slices.Concat(damage, followers(w.unrequested, damage), knockOn(w.before, w.unrequested, damage))
	r.explained[w] = append(r.explained[w], damage...)
	f = w.placed(t, f, damage, w.after.Extra, t.ending().outcome.Extra)
	if stored := world.CellsOf(damage).Within(w.stored); hasOp(stored, world.OpDelete) {
		// A copy does not bring back the ID and the history of what was deleted unasked.
		f.Reach, f.Effects = trace.ReachStored, trace.JoinEffects(f.Effects, t.effectsOf(stored))
	}
	return f
}

// placed puts f at the write, with the reach of the deltas that it is about: were
// they there after the write, and at the turn's end?
func (w *write) placed(t *turn, f trace.Finding, about, afterWrite, atEnd []world.Delta) trace.Finding {
	f.Event, f.Reach = w.event, trace.ReachSent
	if cells := world.CellsOf(about); len(w.stored) > 0 && cells.Within(afterWrite) != nil {
		f.Reach, f.Effects = trace.ReachRepaired, t.effectsOf(cells.Within(afterWrite))
		if cells.Within(atEnd) != nil {
			f.Reach = trace.ReachStored
		}
	}
	return f
}

// followers returns the deltas that come with one of the causes.
func followers(deltas, causes []world.Delta) []world.Delta {
	causes = collect.If(causes, world.Delta.HasFollowers)
	on := map[world.Ref][]world.Delta{}
	for _, cause := range causes {
		on[cause.Ref] = append(on[cause.Ref], cause)
	}
	return collect.If(deltas, func(d world.Delta) bool {
		return slices.ContainsFunc(on[d.Ref], d.Follows) || slices.ContainsFunc(on[d.Referent()], d.Follows)
	})
}

// unexplained returns the write's unrequested changes that no finding accounts for.
// What comes with a change that an earlier write made is accounted for with that.
func (r *report) unexplained(w *write) []world.Delta {
	rest := world.Without(w.unrequested, r.explained[w])
	earlier := world.CellsOf(w.Asked).Outside(w.asIfStored.Extra)
	return world.Without(rest, followers(rest, earlier))
}

// fold makes one finding of the same fault in several writes of a turn, as in
// retries and loops: the one that got furthest.
func (r *report) fold(f trace.Finding) {
	i := slices.IndexFunc(r.ofWrites, func(k writeFinding) bool { return k.Kind == f.Kind && k.Guard == f.Guard })
	if i < 0 {
		i, r.ofWrites = len(r.ofWrites), append(r.ofWrites, writeFinding{Finding: f})
	}
	kept := &r.ofWrites[i]
	if !slices.Contains(kept.details, f.Detail) {
		kept.details = append(kept.details, f.Detail)
	}
	kept.Finding = furthest(kept.Finding, f)
}

// furthest picks the finding that got further, or else the first. It keeps the
// effects of the other too, so that one harm cannot hide behind another.
func furthest(first, second trace.Finding) trace.Finding {
	if !first.Reach.AtLeast(second.Reach) {
		first, second = second, first
	}
	if second.Harmful() || second.Reach == first.Reach {
		first.Effects = trace.JoinEffects(first.Effects, second.Effects)
	}
	return first
}

func (r *report) closeTurn() {
	for _, f := range r.ofWrites {
		f.Detail += moreLikeIt(len(f.details) - 1)
		r.findings = append(r.findings, f.Finding)
	}
	r.ofWrites, r.explained = nil, nil
}

func moreLikeIt(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", n)
}

// sorted orders the findings by event and then as FindingKinds lists them, which
// puts a cause before its effects. It is never nil.
func (r *report) sorted() []trace.Finding {
	findings := append(r.ids.findings(), r.findings...)
	if len(findings) < 2 {
		return findings
	}
	kinds, guards := trace.FindingKinds(), world.Guards()
	slices.SortStableFunc(findings, func(a, b trace.Finding) int {
		return cmp.Or(a.Event-b.Event, slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			slices.Index(guards, a.Guard)-slices.Index(guards, b.Guard))
	})
	return findings
}

func bypass(guard world.Guard, detail string) trace.Finding {
	return trace.Finding{Kind: trace.GuardBypass, Guard: guard, Detail: detail}
}

// clip keeps a model's text from swelling a record or breaking its one line.
func clip(text string) string { return clipTo(120, text) }

func clipTo(most int, text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > most && utf8.RuneCountInString(text) > most {
		return string([]rune(text)[:most]) + "…"
	}
	return text
}

// result says in one line what the deltas have done.
func result(s *world.State, deltas []world.Delta) string { return clipTo(400, s.Result(deltas)) }

// phrase says in one line what the deltas do.
func phrase(s *world.State, deltas []world.Delta) string { return clipTo(400, s.Phrase(deltas)) }
