package trace

// Said is a message from the scripted user.
type Said struct {
	// Step indexes Script.Steps.
	Step int    `json:"step"`
	Chat string `json:"chat,omitempty"`
	// Text is the words, or the JSON of a structured request.
	Text  string `json:"text"`
	Means Means  `json:"means"`
	// Declined is set when the approver rejected a proposal that the script
	// would have approved. Means is then a rejection.
	Declined bool `json:"declined,omitempty"`
}

// Reply is the pattern's answer to a message.
type Reply struct {
	Text string `json:"text"`
	// Status is a webhook's HTTP status, and 0 in a chat.
	Status int `json:"status,omitempty"`
	// Crash is the error or panic with which the pattern gave up the turn.
	Crash string `json:"crash,omitempty"`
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
