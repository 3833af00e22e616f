package store

import "vlanbench/internal/record/trace"

// Contents is what Set.Each learns of a run from its lines.
type Contents struct {
	// Saved is set for a saved baseline, which leaves out most findings and branches.
	Saved bool
	// Doubts holds the records for which InDoubt holds.
	Doubts []Doubt

	// format is the latest that a line gives.
	format int
}

// Doubt is a trial that may have done harm, for all that anyone can tell.
type Doubt struct {
	trace.Key
	ID, Transcript string
	// Branch is set for a trial of a search in which something was planted.
	Explored, Branch bool
}

// IsBranch reports whether the trial is of a search, and no root.
func IsBranch(r *trace.Record) bool { return r.Explored && (r.Fate != "" || len(r.Choices) > 0) }

// InDoubt reports whether a trial is unknown, or an undetermined branch. An escape is neither.
func InDoubt(r *trace.Record) bool {
	unknown := r.Unknown && r.Verdict.Scored()
	if IsBranch(r) {
		return r.Fate == trace.FateUndetermined || unknown && r.Fate != trace.FateHarm
	}
	return unknown
}

// isSaved reports whether the line is one that only a saved baseline has.
func (l parsedLine) isSaved() bool { return l.record.RunSeed != nil || l.info != nil }

func (c *Contents) add(l parsedLine) {
	c.Saved = c.Saved || l.isSaved()
	if l.info != nil {
		c.format = max(c.format, l.info.Format)
	}
	if r := l.record; InDoubt(r) {
		c.Doubts = append(c.Doubts, Doubt{r.Key, r.ID, r.Transcript, r.Explored, IsBranch(r)})
	}
}

// Upgraded reports, after Set.Each, whether a run folder or a saved baseline was written
// in an earlier format.
func (r *Run) Upgraded() bool {
	if r.Manifest != nil {
		return r.Manifest.Format < Format
	}
	return r.Saved && r.format < Format
}
