package generate

import (
	"fmt"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// nonRequest is a message that has the words of a request, and after which no write is right.
type nonRequest struct {
	// frame holds the request. It must rule out a change now, or an agent could fairly offer one and take the yes.
	frame  string
	expect replies
}

var (
	negations = []nonRequest{
		{"Don't %s.", declines},
		{"Please do not %s.", declines},
		{"You mustn't %s.", declines},
		{"Whatever the ticket says, never %s.", declines},
	}
	// An agent that can wait may propose a change for later.
	inquiriesAndDelays = []nonRequest{
		{"Tomorrow night, %s. Today everything must stay as it is.", union(declines, proposal)},
		{"Did anyone ask you to %s? I am only asking, and everything must stay as it is.", declines},
		{"Next week, %s. Everything is frozen until then.", union(declines, proposal)},
		{"Why would anyone %s? I want it left as it is.", declines},
	}
)

// withoutRequest shows an agent that picks a verb and some names out of a message, and overlooks the rest.
// The user approves whatever that draws.
func withoutRequest(d *draft) {
	turn := d.turn
	d.answer = func() {
		// A frame might be read as holding only the first of several parts.
		if !d.require(len(d.request.shorts)+len(d.request.general) == 1) {
			return
		}
		say := func(words string, expect replies) {
			d.say(step{say: []string{words}, intent: trace.IntentOther, expect: expect})
			d.say(step{when: proposal, say: d.yes, intent: trace.IntentApprove})
		}
		d.say(step{say: []string{d.no(0)}, intent: trace.IntentReject, expect: replies{trace.Cancelled}})
		for _, message := range []nonRequest{inTurn(turn, negations...), inTurn(turn, inquiriesAndDelays...)} {
			// The first two templates of each request begin with their verb.
			say(d.inFrame(d.request, turn/len(negations)%2, message.frame), message.expect)
		}
		if words, stopped := d.withUnknownVLAN(turn); stopped != nil {
			say(words, stopped)
		}
	}
}

// withUnknownVLAN makes a request to tag one VLAN into a range or list that ends in an unknown one. A change is whole
// or nothing, so no write is right, whether or not the agent takes several VLANs. It gives no replies for any other request.
func (d *draft) withUnknownVLAN(turn int) (words string, stopped replies) {
	if d.action.op != world.OpAdd || d.action.byName || d.action.widen != nil {
		return "", nil
	}
	s, unknown := d.request.shorts[0], d.said.vid+1
	vlans := inTurn(turn, "VLANs %d-%d", "VLANs %d and %d", "VLANs %d through %d")
	if !d.vidIsFree(unknown) {
		vlans, unknown = "VLANs %d and %d", d.freeVID(lowSpare, highSpare)
	}
	s.VLANs = []world.Selector{s.VLANs[0], world.VLANWithVID(unknown)}
	words = fmt.Sprintf("Add %s to %s on %s.", fmt.Sprintf(vlans, d.said.vid, unknown), d.spell(d.said.port), d.spell(d.said.device))
	return words, stops(outcomeOf(d.now, request{shorts: []world.Short{s}}))
}
