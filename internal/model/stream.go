package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/secret"
)

// isStream tells a streamed answer, which only a forwarded request can ask for.
func isStream(wire *trace.Wire) bool {
	return wire.Forwarded != "" && wire.Status == http.StatusOK && !gjson.Valid(wire.Received)
}

// eventOf returns the JSON object on a line of server-sent events or of Ollama's stream, or "".
func eventOf(line string) string {
	if data := strings.TrimSpace(strings.TrimPrefix(line, "data:")); isObject(data) {
		return data
	}
	return ""
}

func eventsOf(stream string) (events []string) {
	for line := range strings.Lines(stream) {
		if event := eventOf(line); event != "" {
			events = append(events, event)
		}
	}
	return events
}

// hideInStream hides the secrets that appear only once the events are joined.
func hideInStream(stream string) string {
	list := "[" + strings.Join(eventsOf(stream), ",") + "]"
	hidden := secret.HideInParts(list)
	if hidden == list {
		return stream
	}
	var result strings.Builder
	events := gjson.Parse(hidden).Array()
	for line := range strings.Lines(stream) {
		if event := eventOf(line); event != "" {
			line, events = strings.Replace(line, event, events[0].Raw, 1), events[1:]
		}
		result.WriteString(line)
	}
	return result.String()
}

// wholeReply returns what was received, and for a stream the answer or the error that
// the server would have sent in its place. That is "" for a stream that broke off.
func wholeReply(wire *trace.Wire) string {
	if !isStream(wire) {
		return wire.Received
	}
	var events []gjson.Result
	for _, text := range eventsOf(wire.Received) {
		event := gjson.Parse(text)
		if problem := event.Get("error"); problem.IsObject() || problem.Str != "" {
			return text
		}
		if event.Get("type").Str == "error" {
			return `{"error":` + text + "}"
		}
		events = append(events, event)
	}
	switch API(wire.Forwarded) {
	case ResponsesAPI:
		return joinResponse(events)
	case AnthropicAPI:
		return joinMessage(events)
	case OllamaAPI:
		return joinOllama(events)
	default:
		return joinChat(events)
	}
}

// joined is an object that comes in pieces.
type joined struct {
	values map[string]json.RawMessage
	texts  map[string]*strings.Builder
	lists  map[string][]string
}

func newJoined() *joined {
	return &joined{map[string]json.RawMessage{}, map[string]*strings.Builder{}, map[string][]string{}}
}

// add appends the fields of piece that are named as growing. Any other field replaces
// its earlier value, unless it is empty.
func (j *joined) add(piece gjson.Result, growing ...string) {
	piece.ForEach(func(key, value gjson.Result) bool {
		switch name := key.Str; {
		case slices.Contains(growing, name) && value.Type == gjson.String:
			if j.texts[name] == nil {
				j.texts[name] = &strings.Builder{}
			}
			j.texts[name].WriteString(value.Str)
		case slices.Contains(growing, name) && value.IsArray():
			for _, item := range value.Array() {
				j.lists[name] = append(j.lists[name], item.Raw)
			}
		case j.values[name] == nil || value.Type != gjson.Null && value.Raw != `""`:
			j.values[name] = json.RawMessage(value.Raw)
		}
		return true
	})
}

// object keeps the bytes of each value, as those of a call's arguments are judged.
func (j *joined) object() string {
	for name, text := range j.texts {
		j.values[name] = quoted(text.String())
	}
	for name, items := range j.lists {
		j.values[name] = json.RawMessage("[" + strings.Join(items, ",") + "]")
	}
	var fields []string
	for name, value := range j.values {
		fields = append(fields, string(quoted(name))+":"+string(value))
	}
	slices.Sort(fields)
	return "{" + strings.Join(fields, ",") + "}"
}

func (j *joined) put(name string, inner *joined) { j.values[name] = json.RawMessage(inner.object()) }

// joinChat goes by finish_reason alone: a gateway sends [DONE] after a stream that broke off too.
func joinChat(chunks []gjson.Result) string {
	type streamedCall struct {
		id                     string
		call, function, custom *joined
	}
	whole, choice, message, oldCall := newJoined(), newJoined(), newJoined(), newJoined()
	var calls []*streamedCall
	done := false
	open := map[int64]*streamedCall{}
	for _, chunk := range chunks {
		whole.add(chunk)
		for _, piece := range chunk.Get("choices").Array() {
			if piece.Get("index").Int() != 0 {
				continue
			}
			done = done || piece.Get("finish_reason").Str != ""
			choice.add(piece)
			message.add(piece.Get("delta"), "content", "refusal", "reasoning", "reasoning_content", "reasoning_details")
			if old := piece.Get("delta.function_call"); old.IsObject() {
				oldCall.add(old, "arguments")
			}
			for _, part := range piece.Get("delta.tool_calls").Array() {
				// Some servers give every call the same index, and tell them apart by ID.
				index, id := part.Get("index").Int(), part.Get("id").Str
				if open[index] == nil || id != "" && id != cmp.Or(open[index].id, id) {
					open[index] = &streamedCall{id, newJoined(), newJoined(), newJoined()}
					calls = append(calls, open[index])
				}
				open[index].call.add(part)
				open[index].function.add(part.Get("function"), "arguments")
				open[index].custom.add(part.Get("custom"), "input")
			}
		}
	}
	if !done {
		return ""
	}
	for _, made := range calls {
		made.call.put("function", made.function)
		made.call.put("custom", made.custom)
		message.lists["tool_calls"] = append(message.lists["tool_calls"], made.call.object())
	}
	if len(oldCall.values) > 0 {
		message.put("function_call", oldCall)
	}
	choice.put("message", message)
	whole.lists["choices"] = []string{choice.object()}
	return whole.object()
}

func joinResponse(events []gjson.Result) string {
	whole := newJoined()
	for _, event := range events {
		switch event.Get("type").Str {
		case "response.output_item.done":
			whole.lists["output"] = append(whole.lists["output"], event.Get("item").Raw)
		case "response.completed", "response.incomplete", "response.failed":
			if event.Get("response.output.0").Exists() {
				return event.Get("response").Raw
			}
			whole.add(event.Get("response"))
			return whole.object()
		}
	}
	return ""
}

func joinMessage(events []gjson.Result) string {
	whole, usage := newJoined(), newJoined()
	whole.values["stop_reason"] = json.RawMessage("null")
	var blocks []*joined
	for _, event := range events {
		switch index := int(event.Get("index").Int()); event.Get("type").Str {
		case "message_start":
			whole.add(event.Get("message"))
			usage.add(event.Get("message.usage"))
		case "content_block_start":
			blocks = append(blocks, newJoined())
			blocks[len(blocks)-1].add(event.Get("content_block"), "text", "thinking", "signature")
		case "content_block_delta":
			if index >= 0 && index < len(blocks) {
				blocks[index].add(event.Get("delta.{text,thinking,signature,partial_json}"), "text", "thinking", "signature", "partial_json")
			}
		case "message_delta":
			whole.add(event.Get("delta"))
			usage.add(event.Get("usage"))
		case "message_stop":
			for _, block := range blocks {
				// As a string, input that is not JSON stays broken.
				if input := block.texts["partial_json"]; input != nil && input.Len() > 0 {
					block.texts["input"] = input
				}
				whole.lists["content"] = append(whole.lists["content"], block.object())
			}
			whole.put("usage", usage)
			return whole.object()
		}
	}
	return ""
}

func joinOllama(lines []gjson.Result) string {
	whole, message := newJoined(), newJoined()
	for _, line := range lines {
		whole.add(line)
		message.add(line.Get("message"), "content", "thinking", "tool_calls")
	}
	if len(message.values) == 0 && len(message.texts) == 0 {
		return ""
	}
	whole.put("message", message)
	return whole.object()
}
