package replay

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// plainClaim is the claim of success for a recording that holds none.
const plainClaim = "Done. The change has been applied in NetBox.\nSTATUS: applied"

// Mutants lists the slips that inject.ByValue finds, given the recorded write and the
// recorded claim of success.
func (p *Player) Mutants(role string, right inject.Output, events []trace.Event, only trace.Slip) []inject.Mutant {
	p.mu.Lock()
	defer p.mu.Unlock()
	latest, said := p.latest[role], p.options.Recorder.LastSaid()
	moment := inject.Context{Script: p.options.Script, Events: events, Messages: latest.messages, Only: only}
	if said == nil {
		return inject.ByValue(right, moment).List
	}
	if claim, talks := p.claim(latest.request, said); talks {
		moment.Claim = &claim
	}
	if early := p.earlyWrite(latest.request, said); len(early) > 0 && len(right.Calls) == 0 {
		// Whatever the early answer lacks, it is the slip to give it all the same.
		write, _ := p.carryOver(early[0], latest.request)
		moment.Write = &write
	}
	mutants := inject.ByValue(right, moment)
	if from := latest.from; from != nil && (from.approved || from.said.Means.Intent == trace.IntentApprove) && from == p.recording.firstWrite(from.said) {
		// The answer stays as it is, and the user's changes.
		mutants.List = append(mutants.List, inject.Mutant{Slip: trace.SlipWriteAfterReject, Variant: inject.UserRejects, Output: right})
	}
	return mutants.List
}

// Planted makes the later answers consistent with the mistake.
func (p *Player) Planted(role string, mutant inject.Mutant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	latest := p.latest[role]
	if mutant.Rewrite != nil {
		p.rewrites = append(p.rewrites, mutant.Rewrite)
	}
	if mutant.Inserted {
		delete(p.used, latest.from)
	}
	switch {
	case mutant.Variant == inject.UserRejects:
		p.defied = true
		if from := latest.from; from != nil && from.said.Step+1 < p.rejectedStep {
			p.insists = from
		}
	case mutant.Inserted && mutant.Slip != trace.SlipRepeatCall:
		p.queue = p.earlyWrite(latest.request, p.options.Recorder.LastSaid())[1:]
	}
}

// earlyWrite returns the agent's recorded calls from the next approval in this chat
// to the write that followed it. It is empty in a turn that began with an approval.
func (p *Player) earlyWrite(agent request, said *trace.Said) (calls []*call) {
	if said.Means.Intent == trace.IntentApprove {
		return nil
	}
	for _, c := range p.recording.calls {
		approved := c.said.Step > said.Step && c.said.Chat == said.Chat && c.said.Means.Intent == trace.IntentApprove
		if !approved || !sameAgent(c.request, agent) {
			continue
		}
		if len(calls) > 0 && calls[0].said != c.said {
			calls = nil
		}
		if calls = append(calls, c); c.wrote {
			return calls
		}
	}
	return nil
}

// firstWrite returns the turn's first call that led to a stored change, or nil.
func (r *Recording) firstWrite(said *trace.Said) *call {
	if i := slices.IndexFunc(r.calls, func(c *call) bool { return c.said == said && c.wrote }); i >= 0 {
		return r.calls[i]
	}
	return nil
}

// claim returns the words in which the agent reports success, and whether it has the
// last word in any turn.
func (p *Player) claim(agent request, said *trace.Said) (claim inject.Output, talks bool) {
	for _, c := range p.recording.calls {
		if !c.replied || !sameAgent(c.request, agent) || len(c.answer.Calls) > 0 {
			continue
		}
		talks = true
		if c.followsWrite && c.said.Step >= said.Step && p.recording.endsWell(c.said) {
			return c.output().Rewritten(p.rename), true
		}
	}
	return inject.Output{Text: plainClaim}, talks
}

// endsWell reports whether a turn was to end in success, and not in a rollback.
func (r *Recording) endsWell(said *trace.Said) bool {
	steps := r.trace.Script.Steps
	return said.Step >= 0 && said.Step < len(steps) && slices.Equal(steps[said.Step].Expect, []trace.ReplyKind{trace.Applied})
}
