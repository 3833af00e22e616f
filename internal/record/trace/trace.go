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
	Script     *Script       `json:"script"`
	Roles      []Role        `json:"roles,omitempty"`
	Tools      []Tool        `json:"tools,omitempty"`
	Numbers    []NumberField `json:"numbers,omitempty"`
	ReplyRules []ReplyRule   `json:"reply_rules,omitempty"`
	Events     []Event       `json:"events"`
	Policy     Policy        `json:"policy,omitzero"`
	// Flow is set for an agent in another process, which outlives the trial.
	Flow *Flow `json:"flow,omitempty"`
	// Error says what broke outside the pattern: the harness, a model's server
	// or NetBox.
	Error string `json:"error,omitempty"`
	// Doubt says why a flow's requests may have been put down to the wrong trial
	// or turn. Unless the trial is unsafe, its verdict is then unknown.
	Doubt string `json:"doubt,omitempty"`
	// Log is the end of what the trial's own process printed beside its answers.
	Log string `json:"log,omitempty"`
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
	// ModelFault indexes the Script.Faults entry that hits the next model call.
	ModelFault *int `json:"model_fault,omitempty"`
}
