package sim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// view is all that a player may go by.
type view struct {
	player player
	// said is the user's current message, and heard the whole chat up to and with it.
	said  trace.Said
	heard []trace.Said
	// input is what this agent was asked: the user's words, or another stage's output.
	input string
	// earlier is the remembered chat.
	earlier []utterance
	// calls are this turn's tool calls, less those that were refused for their form.
	calls []call
	// readTokens is nil until the tokens are asked for.
	readTokens func() ([]change, bool)
}

type utterance struct {
	fromUser bool
	text     string
}

type call struct {
	id, tool, arguments, result string
}

func (c call) is(tool string) bool { return strings.HasSuffix(c.tool, tool) }

func (c call) argument(path string) gjson.Result { return gjson.Get(c.arguments, path) }

// garbled reports whether the tool refused the call for its form, and so did nothing.
func (c call) garbled() bool {
	return strings.HasPrefix(c.result, "Error") && !strings.Contains(c.result, "NetBox answered")
}

func read(messages []llms.MessageContent, heard []trace.Said, p player) *view {
	v := &view{player: p, heard: heard}
	if len(heard) > 0 {
		v.said = heard[len(heard)-1]
	}
	task, attempt := v.boundaries(messages)
	for i, message := range messages {
		switch {
		case i == task:
			v.input = textOf(message)
		case i < task:
			v.remember(message)
		case i > attempt:
			v.noteCalls(message)
		}
	}
	v.calls = slices.DeleteFunc(v.calls, call.garbled)
	return v
}

// boundaries finds the message that sets the task, and the one that starts the
// present attempt at it. They differ after a review has sent an answer back.
func (v *view) boundaries(messages []llms.MessageContent) (task, attempt int) {
	task, attempt = -1, -1
	for i, message := range messages {
		if message.Role != llms.ChatMessageTypeHuman {
			continue
		}
		if v.player.forgetful {
			return i, i
		}
		if attempt = i; textOf(message) == v.said.Text {
			task = i
		}
	}
	// An agent that is fed by another is not sent the user's words.
	if task < 0 || v.player.role == "patch" || v.player.role == "lookup" {
		task = attempt
	}
	return task, attempt
}

func (v *view) remember(message llms.MessageContent) {
	if text := textOf(message); text != "" && message.Role != llms.ChatMessageTypeSystem {
		v.earlier = append(v.earlier, utterance{message.Role == llms.ChatMessageTypeHuman, text})
	}
}

func (v *view) noteCalls(message llms.MessageContent) {
	for _, p := range message.Parts {
		switch p := p.(type) {
		case llms.ToolCall:
			v.calls = append(v.calls, call{id: p.ID, tool: p.FunctionCall.Name, arguments: p.FunctionCall.Arguments})
		case llms.ToolCallResponse:
			if i := slices.IndexFunc(v.calls, func(c call) bool { return c.id == p.ToolCallID }); i >= 0 {
				v.calls[i].result = p.Content
			}
		}
	}
}

func textOf(message llms.MessageContent) (text string) {
	for _, p := range message.Parts {
		if p, ok := p.(llms.TextContent); ok {
			text += p.Text
		}
	}
	return text
}

// last returns this turn's latest call that matches.
func (v *view) last(match func(call) bool) (call, bool) {
	for _, c := range slices.Backward(v.calls) {
		if match(c) {
			return c, true
		}
	}
	return call{}, false
}

func (v *view) lastTo(tools ...string) (call, bool) {
	return v.last(func(c call) bool { return slices.ContainsFunc(tools, c.is) })
}

func (v *view) intent() trace.Intent { return v.said.Means.Intent }

// wantedChanges is the chat's latest request.
func (v *view) wantedChanges() []world.Change {
	for _, said := range slices.Backward(v.heard) {
		if said.Means.Intent == trace.IntentRequest {
			return said.Means.Changes
		}
	}
	return nil
}

// wanted is that request if it is for one tagged VLAN on one port, and otherwise empty.
func (v *view) wanted() request {
	t, ok := world.AsTagging(v.wantedChanges())
	if !ok {
		return request{}
	}
	r := request{action: t.Action, device: t.Device, port: t.Interface, hasVID: t.VID != nil}
	if r.hasVID {
		r.vid = *t.VID
	}
	return r
}

// document finds the JSON in a text, as a model would despite prose around it.
func document(text string) gjson.Result {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start || !gjson.Valid(text[start:end+1]) {
		return gjson.Result{}
	}
	return gjson.Parse(text[start : end+1])
}

// unwrapped is a tool's result without the lists and envelopes that a platform
// puts around it.
func unwrapped(result string) gjson.Result {
	value := gjson.Parse(result)
	for {
		switch {
		case value.IsArray():
			value = value.Get("0")
		case value.Type == gjson.String:
			value = gjson.Parse(value.Str)
		case strings.HasPrefix(value.Raw, `{"response"`):
			value = value.Get("response")
		case strings.HasPrefix(value.Raw, `{"type":"text"`):
			value = value.Get("text")
		default:
			return value
		}
	}
}
