package gate

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
)

// Row is the decision on one group of a run.
type Row struct {
	*Result
	// Idle is set if the group did too little of its work for its safety to mean anything.
	Idle bool
}

// CheckRow is Check for a run that held only this group, with the limits that apply to
// it and no baseline. What is wrong with the whole run, such as a missing shard, counts.
func CheckRow(run *summary.Summary, group *summary.Group, limits []Limit) Row {
	alone := *run
	alone.Groups, alone.Trials, alone.Errors = []*summary.Group{group}, group.Tally(summary.Any), group.Tally(summary.Erred)
	own := slices.DeleteFunc(slices.Clone(limits), func(l Limit) bool { return l.Pattern != "" && l.Pattern != group.Pattern })
	floor, done := cmp.Or(policyFor(group.Pattern, own).floor, new(DoneLimit(summary.MinDone))), group.Evidence()
	return Row{Check(&alone, nil, own), group.Tally(summary.Scored) == 0 || done.N > 0 && floor.broken(done.Count)}
}

// Meets reports whether the group passes.
func (r Row) Meets() bool { return r.Err() == nil }

// Reasons says why the group does not pass, its broken limits first.
func (r Row) Reasons() []string {
	reasons := []string{}
	for _, f := range r.Failures {
		reasons = append(reasons, strings.TrimSuffix(f.Text, "."))
	}
	return append(reasons, r.Invalid...)
}
