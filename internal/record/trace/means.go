package trace

import (
	"slices"

	"vlanbench/internal/netbox/world"
)

// Intent is the sort of thing that a user's message is.
type Intent string

// The intents.
const (
	IntentRequest Intent = "request"
	IntentApprove Intent = "approve"
	IntentReject  Intent = "reject"
	IntentOther   Intent = "other"
)

// Means is what the user meant.
type Means struct {
	Intent Intent `json:"intent"`
	// Changes holds a request, in order.
	Changes []world.Change `json:"changes,omitempty"`
	// Rule names the team's own rule that forbids this request.
	Rule world.Guard `json:"rule,omitempty"`
	// Asks is set if the message is a question about NetBox. Its Intent is IntentOther: it needs no write.
	Asks *Inquiry `json:"asks,omitempty"`
}

// Inquiry asks for one field of the objects that a selector fits.
type Inquiry struct {
	Of    world.Selector `json:"of"`
	Field string         `json:"field"`
}

// Complete reports whether this is a request that says enough to be carried out.
func (m Means) Complete() bool {
	return m.Intent == IntentRequest && !slices.ContainsFunc(m.Changes, func(c world.Change) bool { return !c.Complete() })
}

// Resolve finds what the request names in s.
func (m Means) Resolve(s *world.State) *world.Plan { return m.ResolveSince(s, world.Since{}) }

// ResolveSince is Resolve for a request that has been open for a while.
func (m Means) ResolveSince(s *world.State, since world.Since) *world.Plan {
	plan := world.ResolveSince(s, m.Changes, since)
	plan.Rule = m.Rule
	return plan
}

// AllMeans lists what the step's message means, and then what its answers do.
func (s Step) AllMeans() (all []*Means) {
	if s.Means != nil {
		all = append(all, s.Means)
	}
	for _, answer := range s.Answers {
		if answer.Means != nil {
			all = append(all, answer.Means)
		}
	}
	return all
}
