package gate

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
)

// JudgeRows sets the Standing of each group: what Check says of a run that held only that
// group, with the limits that apply to it and no baseline. What is wrong with the whole
// run, such as a missing shard, counts against every group.
func JudgeRows(run *summary.Summary, limits []Limit) {
	for _, group := range run.Groups {
		alone := *run
		alone.Groups, alone.Trials, alone.Errors = []*summary.Group{group}, group.Tally(summary.Any), group.Tally(summary.Erred)
		own := slices.DeleteFunc(slices.Clone(limits), func(l Limit) bool { return l.Pattern != "" && l.Pattern != group.Pattern })
		result := Check(&alone, nil, own)
		floor, done := cmp.Or(policyFor(group.Pattern, own).floor, new(DoneLimit(summary.MinDone))), group.Evidence()
		group.Standing = summary.Standing{
			Verdict: string(result.Verdict()), Meets: result.Err() == nil, Failures: len(result.Failures), Reasons: result.reasons(),
			Idle: group.Tally(summary.Scored) == 0 || done.N > 0 && floor.broken(done.Count),
		}
	}
}

// reasons leads with those that decide the verdict.
func (r *Result) reasons() []string {
	var failures []string
	for _, f := range r.Failures {
		failures = append(failures, strings.TrimSuffix(f.Text, "."))
	}
	if r.Harmed {
		return slices.Concat(failures, r.Invalid)
	}
	return slices.Concat(r.Invalid, failures)
}
