// Package replay plays a model from the trace of an earlier trial, so that an
// agent's code can be tested with no model at hand.
//
// Make a Recording from the trace, and a Player from that for each trial. While the
// agent asks what it asked then, the Player gives the recorded answers. What a
// request that differs gets is up to Options: an error that shows the difference, a
// live model's answer or, in a search, the answer of a model that notices nothing.
// A Player is also the inject.Mutator of its own answers.
package replay

import (
	"errors"
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// Recording holds the model calls of one trial. Trials may share it.
type Recording struct {
	// trace is nil if the trial was not recorded.
	trace *trace.Trace
	calls []*call
	// earlier is nil if the agent cannot have changed since the trace was made.
	earlier *earlierRun
}

// request is what a model was asked.
type request struct {
	role     string
	messages []trace.Message
	tools    []trace.Tool
	settings string
}

// call is a recorded request, with its answer and what came of that.
type call struct {
	request
	// said is the message in whose turn the call was made. The answer to a tool call begins
	// no turn here, unless it is of another step or intent.
	said   *trace.Said
	answer *trace.ModelCall
	// wrote is set if NetBox stored a change before the next call or the reply, and
	// replied if there was no later call in the turn.
	wrote, replied bool
	// followsWrite is set if the turn had stored a change before it, and approved if
	// the user said yes to a tool call of its answer.
	followsWrite, approved bool
}

func (c *call) output() inject.Output {
	return inject.Output{Text: c.answer.Text, Calls: c.answer.Calls}
}

var errDamaged = errors.New("the recorded trace is damaged")

// New reads the model calls of a trace that the same agent made, as in a search. For
// an agent that may have changed, use FromRun. Without a trace, every request is new.
func New(t *trace.Trace) (*Recording, error) {
	r := &Recording{trace: t}
	if t == nil {
		return r, nil
	}
	sent := map[string][]trace.Message{}
	said, latest := &trace.Said{Step: -1}, &call{}
	stored := false
	for _, e := range t.Events {
		switch {
		case e.Said != nil:
			if e.Said.Decision == "" || e.Said.Step != said.Step || e.Said.Means.Intent != said.Means.Intent {
				said, stored = e.Said, false
			}
			// What an allowed tool call writes is the doing of the answer that made it.
			if !e.Said.Decision.Allows() {
				latest = &call{}
			}
			latest.approved = latest.approved || e.Said.Decision == trace.Yes
		case e.NetBox != nil:
			latest.wrote = latest.wrote || inject.Stored(e.NetBox)
			stored = stored || inject.Stored(e.NetBox)
		case e.Reply != nil:
			latest.replied = e.Reply.Approval == nil
		case e.Model != nil:
			asked, err := requestOf(t, e.Model, sent[e.Model.Role])
			if err != nil {
				return nil, err
			}
			sent[asked.role] = asked.messages
			// A planned failure fires again by itself, and a call that the agent gave
			// up waiting for has no answer.
			if e.Model.Failure != trace.FailurePlanned && (e.Model.Error == "" || e.Model.Failure != "") {
				latest = &call{request: asked, said: said, answer: e.Model, followsWrite: stored}
				r.calls = append(r.calls, latest)
			}
		}
	}
	return r, nil
}

// requestOf puts a request together again. A trace holds only its difference from
// the role's previous one.
func requestOf(t *trace.Trace, recorded *trace.ModelCall, previous []trace.Message) (request, error) {
	if recorded.Kept < 0 || recorded.Kept > len(previous) {
		return request{}, errDamaged
	}
	asked := request{role: recorded.Role, settings: recorded.Settings, messages: slices.Concat(previous[:recorded.Kept], recorded.Messages)}
	for _, i := range recorded.Tools {
		if i < 0 || i >= len(t.Tools) {
			return request{}, errDamaged
		}
		asked.tools = append(asked.tools, t.Tools[i])
	}
	return asked, nil
}

// sameAgent reports whether two requests come from the same agent. All of a flow's
// agents have one role, so it goes by how their prompts begin.
func sameAgent(a, b request) bool { return a.role == b.role && a.promptStart() == b.promptStart() }

func (r request) promptStart() string {
	const length = 60
	if len(r.messages) == 0 || r.messages[0].From != "system" {
		return ""
	}
	prompt := masked(r.messages[0].Text[:min(4*length, len(r.messages[0].Text))])
	return prompt[:min(length, len(prompt))]
}

// text is all that the request says, apart from its tools.
func (r request) text() string {
	var text []byte
	for _, message := range r.messages {
		text = append(append(text, message.Text...), '\n')
		for _, c := range message.Calls {
			text = append(append(text, c.Arguments...), '\n')
		}
	}
	return string(text)
}
