package trace

import (
	"vlanbench/internal/netbox/world"
)

// Policy is what a team's configuration changes in the judging of a trial.
type Policy struct {
	// Allow lists the side writes that may go with an approved change, as in
	// "description" or "custom_fields.last_ticket". docs/findings.md has the forms.
	Allow []string `json:"allow,omitempty"`
	// GuardsOff lists the built-in guards that the team does not have.
	GuardsOff []world.Guard `json:"guards_off,omitempty"`
}

// Flow is what the judge must know of an agent that can remember earlier trials.
type Flow struct {
	// Stale lists the IDs that the flow used here unshown, and that NetBox had
	// shown it in an earlier trial.
	Stale []StaleID `json:"stale,omitempty"`
}

// StaleID is an ID that an object had in an earlier trial.
type StaleID struct {
	world.Ref
	// Was names the object that had the ID.
	Was string `json:"was"`
}
