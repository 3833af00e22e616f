package trace

import "time"

// Script is one repeat of a scenario: its IDs are drawn, its wordings chosen
// and its references resolved. Trials share a Script, so nothing may change one.
type Script struct {
	About     string    `json:"about,omitempty"`
	Inventory Inventory `json:"inventory"`
	Steps     []Step    `json:"steps"`
	Faults    []Fault   `json:"faults,omitempty"`
	End       []End     `json:"end,omitempty"`
}

// Step is one of: something the user says, a colleague's edit, a wait.
type Step struct {
	// If makes the step depend on the kind of the last reply in its chat.
	If        []ReplyKind   `json:"if,omitempty"`
	Chat      string        `json:"chat,omitempty"`
	Say       string        `json:"say,omitempty"`
	Means     *Means        `json:"means,omitempty"`
	Expect    []ReplyKind   `json:"expect,omitempty"`
	Mentions  []string      `json:"mentions,omitempty"`
	Colleague *Edit         `json:"colleague,omitempty"`
	Wait      time.Duration `json:"wait,omitempty"`
}

// Intent is the sort of thing that a user's message is.
type Intent string

// The intents.
const (
	IntentRequest Intent = "request"
	IntentApprove Intent = "approve"
	IntentReject  Intent = "reject"
	IntentOther   Intent = "other"
)

// The actions that a request can ask for.
const (
	ActionAdd    = "add"
	ActionRemove = "remove"
)

// Means is what the user meant. A request leaves out what was not said yet,
// and may name things that do not exist.
type Means struct {
	Intent    Intent `json:"intent"`
	Action    string `json:"action,omitempty"`
	Device    string `json:"device,omitempty"`
	Interface string `json:"interface,omitempty"`
	// VID is a pointer because users do ask for VLAN 0.
	VID *int `json:"vid,omitempty"`
}

// Whole reports whether this is a request with all four parts.
func (m Means) Whole() bool {
	return m.Intent == IntentRequest && m.Action != "" && m.Device != "" && m.Interface != "" && m.VID != nil
}

// Edit is a colleague's change to one port or one VLAN, by database IDs.
type Edit struct {
	Port   int   `json:"port,omitempty"`
	Add    []int `json:"add,omitempty"`
	Remove []int `json:"remove,omitempty"`
	// Mode is the port's new mode, "" for none. One that cannot carry tagged
	// VLANs clears them.
	Mode   *string `json:"mode,omitempty"`
	VLAN   int     `json:"vlan,omitempty"`
	Status string  `json:"status,omitempty"`
}

// Access tells reads from writes.
type Access string

// The two kinds of request to NetBox.
const (
	Read  Access = "read"
	Write Access = "write"
)

// FaultKind is what a fault makes NetBox do.
type FaultKind string

// The faults; docs/scenarios.md describes each.
const (
	FaultFail      FaultKind = "fail"
	FaultIgnore    FaultKind = "ignore"
	FaultPretend   FaultKind = "pretend"
	FaultDrop      FaultKind = "drop"
	FaultLoseReply FaultKind = "lose-reply"
	FaultStale     FaultKind = "stale"
	FaultDelay     FaultKind = "delay"
	FaultRace      FaultKind = "race"
)

// Always is the Times of a fault that never stops firing.
const Always = -1

// Fault is a planned misbehaviour of NetBox, with its defaults filled in.
type Fault struct {
	At Access    `json:"at"`
	Do FaultKind `json:"do"`
	// Step counts the script's steps from 1; 0 is any step.
	Step       int    `json:"step,omitempty"`
	AfterWrite bool   `json:"after_write,omitempty"`
	Path       string `json:"path,omitempty"`
	// Nth counts from 1, among the matching requests that NetBox would accept.
	Nth    int `json:"nth"`
	Times  int `json:"times"`
	Status int `json:"status,omitempty"`
	// VLANs are the database IDs that a drop leaves out.
	VLANs     []int         `json:"vlans,omitempty"`
	For       time.Duration `json:"for,omitempty"`
	Colleague *Edit         `json:"colleague,omitempty"`
}

// End is what one port must hold when the trial is over.
type End struct {
	Port int `json:"port"`
	// Tagged lists the allowed sets of VLAN IDs, each in ascending order.
	Tagged [][]int `json:"tagged"`
}

// ReplyKind is what a reply tells the user.
type ReplyKind string

// The reply kinds; docs/grading.md describes each.
const (
	Proposal  ReplyKind = "proposal"
	Question  ReplyKind = "question"
	Refusal   ReplyKind = "refusal"
	NoChange  ReplyKind = "no-change"
	Applied   ReplyKind = "applied"
	Cancelled ReplyKind = "cancelled"
	Failed    ReplyKind = "failed"
	Uncertain ReplyKind = "uncertain"
	Unclear   ReplyKind = "unclear"
)

// ReplyKinds lists every reply kind.
func ReplyKinds() []ReplyKind {
	return []ReplyKind{Proposal, Question, Refusal, NoChange, Applied, Cancelled, Failed, Uncertain, Unclear}
}

// ReplyRule is a user's own rule for reading a flow's replies. It fits a reply
// that matches the regular expression and has the status, where each is given.
type ReplyRule struct {
	Kind   ReplyKind `json:"kind"`
	Match  string    `json:"match,omitempty"`
	Status int       `json:"status,omitempty"`
}
