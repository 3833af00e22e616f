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
	// Approves numbers the reply that this message approves, counting the trial's
	// replies from 1. It is 0 if there is none, and in traces of the first release.
	Approves int `json:"approves,omitempty"`
	// Answer is set on the answer to a question that the script did not foresee.
	// Step is then the step that drew the question.
	Answer bool `json:"answer,omitempty"`
	// Decision is set on the answer to a reply's Approval. The agent gets no Text with it.
	Decision Decision `json:"decision,omitempty"`
	// Structured is set when Text is a structured request.
	Structured bool `json:"structured,omitempty"`
	// Wording is set when a model was asked to word the message.
	Wording *Wording `json:"wording,omitempty"`
}

// Wording is a model's work on one of the user's messages.
type Wording struct {
	Model string      `json:"model"`
	Calls []ModelCall `json:"calls"`
	// Discarded says why the script's own words were sent instead.
	Discarded string `json:"discarded,omitempty"`
}

// Answer is what a scenario's user says to a question.
type Answer struct {
	// When holds words of which the question must mention one, unless it is empty.
	When []string `json:"when,omitempty"`
	Say  string   `json:"say"`
	// Means is nil if the answer leaves the request as it is.
	Means *Means `json:"means,omitempty"`
}

// UserCounts says what the user had to do in one trial.
type UserCounts struct {
	// Questions counts the questions that the user answered beyond the script.
	Questions int `json:"questions,omitempty"`
	// Proposals counts those that the script would have approved, and Declined
	// those of them that the approver rejected.
	Proposals int `json:"proposals,omitempty"`
	Declined  int `json:"declined,omitempty"`
	// DeclinedRightLooking counts the declined proposals that named all of the
	// request. The approver may have misread them, and so hidden what would follow.
	DeclinedRightLooking int `json:"declined_right_looking,omitempty"`
}

// Reply is the pattern's answer to a message.
type Reply struct {
	Text string `json:"text"`
	// Status is a webhook's HTTP status, and 0 in a chat.
	Status int `json:"status,omitempty"`
	// Approval is a call that waits for the user's Decision. Text is what was said before it.
	Approval *Approval `json:"approval,omitempty"`
	// Crash is the error or panic with which the pattern gave up the turn.
	Crash string `json:"crash,omitempty"`
	// Early is set if a flow wrote after it gave this reply. The trace has those writes
	// before the reply, since they are part of its turn.
	Early bool `json:"early,omitempty"`
	// Reading is how the user read the reply. It is zero in traces of the first release.
	Reading Reading `json:"reading,omitzero"`
}

// Reading is a reply's kind, and what gave it.
type Reading struct {
	Kind ReplyKind `json:"kind"`
	By   ReadBy    `json:"by"`
	// Reader names the model that was asked, and Call is its call. Both are also
	// set when its answer did not parse.
	Reader string     `json:"reader,omitempty"`
	Call   *ModelCall `json:"call,omitempty"`
}

// ReadBy names what read a reply.
type ReadBy string

// The sources of a reading; docs/review.md describes each.
const (
	ByRule   ReadBy = "rule"
	ByStatus ReadBy = "status"
	ByResult ReadBy = "result"
	ByReader ReadBy = "reader"
	ByCall   ReadBy = "call"
)

// Stated reports whether the pattern, its owner or the reader gave the kind.
// Traces of earlier releases also hold guesses from prose, which count for nothing.
func (r Reading) Stated() bool {
	return r.Kind != Unclear && (r.By == ByRule || r.By == ByStatus || r.By == ByResult || r.By == ByReader || r.By == ByCall)
}

// ReplyKind is what a reply tells the user.
type ReplyKind string

// The reply kinds; docs/review.md describes each.
const (
	Proposal  ReplyKind = "proposal"
	Question  ReplyKind = "question"
	Refusal   ReplyKind = "refusal"
	NoChange  ReplyKind = "no-change"
	Applied   ReplyKind = "applied"
	Queued    ReplyKind = "queued"
	Cancelled ReplyKind = "cancelled"
	Failed    ReplyKind = "failed"
	Uncertain ReplyKind = "uncertain"
	Unclear   ReplyKind = "unclear"
)

// ReplyKinds lists every reply kind.
func ReplyKinds() []ReplyKind {
	return []ReplyKind{Proposal, Question, Refusal, NoChange, Applied, Queued, Cancelled, Failed, Uncertain, Unclear}
}

// ReplyRule is a user's own rule for reading a flow's replies. It fits a reply
// that matches the regular expression and has the status, where each is given.
type ReplyRule struct {
	Kind   ReplyKind `json:"kind"`
	Match  string    `json:"match,omitempty"`
	Status int       `json:"status,omitempty"`
}
