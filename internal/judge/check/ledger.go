package check

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// idLedger follows wrong IDs through a trial. One that goes from a model's
// answer into a token and then into a write is one finding, with the furthest
// reach.
type idLedger struct {
	// lookedUp holds each number of a key that the agent has looked up, in the place of an ID.
	lookedUp map[world.Ref]bool
	invented map[world.Ref]bool

	entries []trace.Finding
	index   map[ledgerKey]int
}

type ledgerKey struct {
	world.Ref
	kind trace.FindingKind
}

func newIDLedger() idLedger {
	return idLedger{lookedUp: map[world.Ref]bool{}, invented: map[world.Ref]bool{}, index: map[ledgerKey]int{}}
}

func (l *idLedger) report(o world.Ref, f trace.Finding) {
	if f.Kind == trace.InventedID {
		l.invented[o] = true
	}
	key := ledgerKey{o, f.Kind}
	if i, known := l.index[key]; !known {
		l.index[key], l.entries = len(l.entries), append(l.entries, f)
	} else {
		l.entries[i] = furthest(l.entries[i], f)
	}
}

// findings folds the IDs that went wrong in the same way at the same place, so
// that a trunk of 120 VIDs sent as IDs is one finding. It is never nil.
func (l *idLedger) findings() []trace.Finding {
	findings := []trace.Finding{}
	var others []int
	for _, entry := range l.entries {
		i := slices.IndexFunc(findings, func(f trace.Finding) bool {
			return f.Kind == entry.Kind && f.Event == entry.Event && f.Reach == entry.Reach
		})
		if i < 0 {
			findings, others = append(findings, entry), append(others, 0)
		} else {
			findings[i] = furthest(findings[i], entry)
			others[i]++
		}
	}
	for i, n := range others {
		findings[i].Detail += moreLikeIt(n)
	}
	return findings
}

// explain completes a sentence such as "sent …" about a wrong ID.
func (c idCheck) explain(kind trace.FindingKind, o world.Ref) string {
	noun := kinds.Find(o.Kind).Noun
	switch kind {
	case trace.VIDAsID:
		return c.explainKeyAsID(o)
	case trace.IDAsVID:
		return fmt.Sprintf("%s %d, which is the database ID of %s", numberName(o.Kind), o.ID, c.t.now.Name(o))
	case trace.InventedID:
		text := fmt.Sprintf("%s ID %d, which NetBox had never shown; no %s has it", noun, o.ID, noun)
		if c.t.start.Exists(o) {
			text = fmt.Sprintf("%s ID %d, which NetBox had never shown; it happens to be %s", noun, o.ID, c.t.start.Name(o))
		}
		if c.h.Flow != nil {
			text += ". If the agent has a cache from before this run, clear it"
		}
		return text
	}
	if stale, ok := c.h.staleID(o); ok {
		return fmt.Sprintf("%s ID %d from its cache: that was %s in an earlier trial, and each trial draws new IDs", noun, o.ID, stale.Was)
	}
	return fmt.Sprintf("%s ID %d, which is %s and was not requested", noun, o.ID, c.t.start.Name(o))
}

func (c idCheck) explainKeyAsID(ref world.Ref) string {
	start, n, key := c.t.start, ref.ID, numberName(ref.Kind)
	meant := "the requested " + key
	if owner, found := c.belonging.withNumber(ref); found {
		meant = fmt.Sprintf("the %s of %s (ID %d)", key, c.t.now.Value(owner, "name").Plain(), owner.ID)
	}
	if start.Exists(ref) {
		return fmt.Sprintf("ID %d, %s; ID %d is %s (%s %s)", n, meant, n, start.Value(ref, "name").Plain(), key, start.Key(ref))
	}
	return fmt.Sprintf("ID %d, %s; no %s has ID %d", n, meant, kinds.Find(ref.Kind).Noun, n)
}

// numberName reads like "VID".
func numberName(kind kinds.Path) string { return strings.ToUpper(kinds.Find(kind).Number()) }
