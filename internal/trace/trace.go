// Package trace holds the types of a trial's record: the script it ran, what
// crossed its boundaries, and how it was judged. Their JSON is the format of a
// run folder, so a field may be added but never renamed or reused.
package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"
)

// Key places a trial in a run's matrix.
type Key struct {
	Pattern  string `json:"pattern"`
	Scenario string `json:"scenario"`
	Model    string `json:"model"`
	// Temperature is nil when each role used its design's own.
	Temperature *float64 `json:"temperature"`
	Repeat      int      `json:"repeat"`
}

// TrialID names the trial with this key and, in a search, these choices. It is
// the same on every machine, so that shards and resumed runs agree.
func (k Key) TrialID(choices ...Choice) string {
	temperature := ""
	if k.Temperature != nil {
		temperature = strconv.FormatFloat(*k.Temperature, 'g', -1, 64)
	}
	text := fmt.Appendf(nil, "%q%q%q%q%d", k.Pattern, k.Scenario, k.Model, temperature, k.Repeat)
	for _, c := range choices {
		text = fmt.Appendf(text, "%q", c.String())
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// Trace is everything that a trial is judged from.
type Trace struct {
	ID string `json:"id"`
	Key
	Script     *Script     `json:"script"`
	Roles      []Role      `json:"roles,omitempty"`
	Tools      []Tool      `json:"tools,omitempty"`
	ReplyRules []ReplyRule `json:"reply_rules,omitempty"`
	Events     []Event     `json:"events"`
	// Error says what broke outside the pattern: the harness, a model's server
	// or NetBox.
	Error string `json:"error,omitempty"`
	// NotApplicable says why the pattern cannot express the script.
	NotApplicable string `json:"not_applicable,omitempty"`
}

// Role is what a pattern declared about one of its agents.
type Role struct {
	Name      string `json:"name"`
	StepLimit int    `json:"step_limit"`
	// Answer is the JSON Schema of the role's final answer; "" is free text.
	Answer string `json:"answer,omitempty"`
}

// Tool is a tool as it was offered to a model.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Schema      string `json:"schema"`
}

// Event is one thing that happened; exactly one field is set. A turn runs from
// a Said to the next Reply.
type Event struct {
	Said   *Said         `json:"said,omitempty"`
	Model  *ModelCall    `json:"model,omitempty"`
	NetBox *Exchange     `json:"netbox,omitempty"`
	Edit   *Edit         `json:"edit,omitempty"`
	Wait   time.Duration `json:"wait,omitempty"`
	Reply  *Reply        `json:"reply,omitempty"`
}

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

// Exchange is one request to NetBox and the answer that the pattern got, in the
// script's IDs whatever the backend.
type Exchange struct {
	Method string `json:"method"`
	// Target is the path from /api/ on, with its query.
	Target   string `json:"target"`
	IfMatch  string `json:"if_match,omitempty"`
	Body     string `json:"body,omitempty"`
	Status   int    `json:"status"`
	Response string `json:"response,omitempty"`
	// Faults indexes the Script.Faults that fired on this request. A race's
	// edit is an event of its own, just before this one.
	Faults []int `json:"faults,omitempty"`
	// Fenced is set when the gateway answered 403 and NetBox saw nothing.
	Fenced bool `json:"fenced,omitempty"`
	// Stored holds the true new state of each port that the request changed,
	// whatever the answer said.
	Stored []Port `json:"stored,omitempty"`
}

// Access says whether the request was a read or an attempt to change something.
func (x *Exchange) Access() Access {
	if x.Method == "GET" || x.Method == "HEAD" || x.Method == "OPTIONS" {
		return Read
	}
	return Write
}
