package shrink

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// withDerivedEnd loads doc with the end that follows from its steps, or returns nil if none can be told.
func withDerivedEnd(file string, doc *node) *draft {
	doc = without(doc)
	set(doc, "end", word("implied"))
	d, err := load(file, doc)
	if err != nil || mayBarUndo(d.script.Faults) {
		return nil
	}
	return d.restyled(file, func(doc *node) { unset(doc, "end") })
}

// endCuts lists the entries of "end". One can go once no step changes its object.
func endCuts(d *draft) (cuts []cut) {
	if allowed, excluded := d.scenario.Outcomes(); allowed+excluded == 0 || mayBarUndo(d.script.Faults) {
		return nil
	}
	for _, end := range members(get(d.doc, "end")) {
		cuts = append(cuts, cut{end})
	}
	return cuts
}

// mayBarUndo reports whether NetBox may fail an agent twice. A right one may then leave a change half
// made, in ways that depend on the order of its writes.
func mayBarUndo(faults []trace.Fault) bool {
	failures := 0
	for _, fault := range faults {
		if fault.Times == trace.Always {
			return true
		}
		failures += fault.Times
	}
	return failures > 1
}

// writeReplies are the ways in which an agent can report on a write.
var writeReplies = []trace.ReplyKind{trace.Applied, trace.Failed, trace.Uncertain}

func leadsToWrite(step trace.Step) bool {
	return step.Means != nil && step.Means.Intent == trace.IntentApprove &&
		slices.ContainsFunc(step.Expect, func(kind trace.ReplyKind) bool { return slices.Contains(writeReplies, kind) })
}

// widenApprovals accepts any report on a write that could fail, once some of the faults have gone. A right
// agent may get past those that are left, even if the reference does not. The judge still holds it to the truth.
func widenApprovals(base *draft, doc *node, from lineage) {
	if len(from.faults) == 0 || len(from.faults) == len(base.script.Faults) {
		return
	}
	for i, n := range items(get(doc, "steps")) {
		step := base.script.Steps[from.steps[i]]
		if !leadsToWrite(step) || slices.Equal(step.Expect, []trace.ReplyKind{trace.Applied}) {
			continue
		}
		replies := list()
		for _, kind := range trace.ReplyKinds() {
			if slices.Contains(writeReplies, kind) || slices.Contains(step.Expect, kind) {
				replies.Content = append(replies.Content, word(string(kind)))
			}
		}
		set(n, "expect", replies)
		unset(n, "mentions")
	}
}

// expectingSuccess is doc with "applied" as the only answer to each plain approval of a proposal, as is
// right once nothing can go wrong. It is nil if something can, or if doc expects that already.
// steps are those of doc.
func expectingSuccess(doc *node, steps []trace.Step) *node {
	disturbs := func(step trace.Step) bool { return step.Means == nil }
	if len(items(get(doc, "faults"))) > 0 || slices.ContainsFunc(steps, disturbs) {
		return nil
	}
	doc, changed := without(doc), false
	for i := 1; i < len(steps); i++ {
		request, step := steps[i-1], steps[i]
		proposed := request.Means.Complete() && request.If == nil && slices.Equal(request.Expect, []trace.ReplyKind{trace.Proposal})
		approved := step.Say == "approve" && step.Means.Intent == trace.IntentApprove && step.Chat == request.Chat
		if proposed && approved && !slices.Equal(step.Expect, []trace.ReplyKind{trace.Applied}) {
			approval := items(get(doc, "steps"))[i]
			set(approval, "expect", word(string(trace.Applied)))
			unset(approval, "mentions")
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return doc
}
