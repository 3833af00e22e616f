// Package patterns is the interface between an agent design and the benchmark.
// A pattern sees messages, models and NetBox. It never sees a scenario's
// answers, and it cannot report on itself.
package patterns

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"vlanbench/agent"
	"vlanbench/netbox"
)

// Pattern describes one design. A variant is a copy with other prompts or
// settings, so Start must take those from its Env.
type Pattern struct {
	Name string
	// About is one line for `bench list`.
	About string
	Roles []Role
	// Numbers declares the fields in which its models give IDs and VIDs. Without it,
	// only the numbers that reach NetBox are judged.
	Numbers []NumberField
	// Structured patterns are sent Message.Request and no words. The others
	// never see a Request.
	Structured bool
	// AddsOnly marks a structured pattern that cannot remove a VLAN.
	AddsOnly bool
	// OwnClock marks a pattern that does not go by the trial's time. A scenario in
	// which time passes is not applicable to it.
	OwnClock bool
	// Jobs are the sorts of request that it takes besides adding or removing one
	// tagged VLAN on one port. A scenario with any other is not applicable.
	Jobs []Job
	// OnlyForJobs leaves it out of a run that names no patterns, unless one of the
	// run's scenarios needs one of its Jobs.
	OnlyForJobs bool
	// Ours marks a design that was built against the built-in suite.
	Ours bool

	// Memory is the window of its agents' memory, in messages.
	Memory int
	// StepLimit is the most model calls a turn for each agent; 0 means 15.
	StepLimit int
	// Validation is set for a design that is built on agent.Validating.
	Validation *agent.Validation

	// Start begins one trial. Trials run in parallel. A Conversation that is an
	// io.Closer is closed when its trial ends.
	Start func(Env) (Conversation, error)
}

// Role is one agent of a design.
type Role struct {
	Name   string
	Prompt string
	// AnyJob is a further section of the prompt, sent only in a scenario that needs JobAny.
	AnyJob string `json:",omitempty"`
	// Temperature is the design's own; nil leaves it to the model's server.
	Temperature *float64
	// Answer is the JSON Schema that the prompt asks the final answer to fit, or
	// "" for free text. An answer that does not is a malformed-output finding.
	Answer string
}

// Conversation is a pattern's side of one trial, with all its chats.
type Conversation interface {
	// Say answers one message. An error counts against the pattern, as a turn
	// with no reply, unless it wraps ErrUnavailable.
	Say(context.Context, Message) (Reply, error)
}

// ErrUnavailable marks the failure of a service that the pattern runs on, and
// not of its design. The trial is shown as an error and is not scored.
var ErrUnavailable = errors.New("unavailable")

// Message is what the user sends.
type Message struct {
	// Chat names a separate conversation; the first is "".
	Chat    string
	Text    string
	Request *Request
	// Approved, with no Text, is the user's answer to the last reply's Approval.
	Approved *bool
	// Time is when it is sent, by the trial's Clock.
	Time time.Time
}

// Request is a structured request: a dry run unless Apply is set.
type Request struct {
	// Action is "add" or "remove".
	Action    string `json:"action"`
	Device    string `json:"device"`
	Interface string `json:"interface,omitempty"`
	// VLAN is a VID.
	VLAN  int  `json:"vlan"`
	Apply bool `json:"apply"`
}

// Reply is what the user gets.
type Reply struct {
	Text string
	// Status is a webhook's HTTP status, and 0 in a chat.
	Status int
	// Approval, if set, is a call that waits for the user's yes or no. The chat's next message is
	// that answer. Text may hold what was said before the call.
	Approval *ToolCall
}

// ToolCall is a call that is shown to the user before it is run.
type ToolCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

// Env is all that a pattern may use during a trial.
type Env struct {
	// Agents holds, by role, an agent with its model, prompt and step limit, and
	// no tools yet.
	Agents map[string]agent.Agent
	// MCP holds the read-only tools of the NetBox MCP server, through an MCP client.
	MCP agent.Toolbox
	// MCPWrites holds its tools that create, update and delete any object.
	MCPWrites agent.Toolbox
	NetBox    *netbox.Client
	Clock     Clock
	// Scratch returns a folder of the trial's own, which is removed afterwards.
	Scratch func() (string, error)

	// Memory and Validation are those of the Pattern, or of its variant.
	Memory     int
	Validation agent.Validation
}

// Clock is the trial's time. Sleeping on it takes no real time.
type Clock interface {
	Now() time.Time
	Sleep(context.Context, time.Duration) error
}
