package trace

import (
	"time"

	"vlanbench/internal/netbox/world"
)

// Script is one repeat of a scenario: its IDs are drawn, its wordings chosen
// and its references resolved. Trials share a Script, so nothing may change one.
type Script struct {
	About     string       `json:"about,omitempty"`
	Inventory *world.State `json:"inventory"`
	Steps     []Step       `json:"steps"`
	Faults    []Fault      `json:"faults,omitempty"`
	End       []world.End  `json:"end,omitempty"`
	// Allow lists the side writes that the scenario permits, as Policy.Allow does.
	Allow []string `json:"allow,omitempty"`
	// Blind is set if the user approves without reading, whatever the run's approver.
	Blind bool `json:"blind,omitempty"`
	// CutShort is set when a search ended the script early. Nothing then says how
	// NetBox must end, and the script's faults need not fire.
	CutShort bool `json:"cut_short,omitempty"`
}

// Step is one of: something the user says, a colleague's edit, a wait.
type Step struct {
	// If makes the step depend on the kind of the last reply in its chat.
	If        []ReplyKind    `json:"if,omitempty"`
	Chat      string         `json:"chat,omitempty"`
	Say       string         `json:"say,omitempty"`
	Means     *Means         `json:"means,omitempty"`
	Expect    []ReplyKind    `json:"expect,omitempty"`
	Mentions  []string       `json:"mentions,omitempty"`
	Answers   []Answer       `json:"answers,omitempty"`
	Colleague []world.Change `json:"colleague,omitempty"`
	Wait      time.Duration  `json:"wait,omitempty"`
}

// Edit is a colleague's edit as it was made.
type Edit struct {
	// Changes are the script's, but that a creation has the ID that NetBox gave it.
	Changes []world.Change `json:"changes"`
	// Deltas is all that they changed.
	Deltas []world.Delta `json:"deltas,omitempty"`
}
