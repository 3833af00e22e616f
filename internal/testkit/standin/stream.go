package standin

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Stream tells a whole answer as the server at path would stream it, with each text in two pieces.
func Stream(path, answer string) string {
	switch whole := gjson.Parse(answer); {
	case strings.HasSuffix(path, "/responses"):
		return streamResponse(whole)
	case strings.HasSuffix(path, "/messages"):
		return streamMessage(whole)
	case strings.HasSuffix(path, "/api/chat"):
		return streamOllama(whole)
	default:
		return streamChat(whole)
	}
}

// with sets each path of a document to the JSON that follows it.
func with(document string, pathsAndValues ...string) string {
	for i := 0; i < len(pathsAndValues); i += 2 {
		document, _ = sjson.SetRaw(document, pathsAndValues[i], pathsAndValues[i+1]) // The paths are constants.
	}
	return document
}

func halves(text gjson.Result) []string {
	runes := []rune(text.Str)
	return []string{quoted(string(runes[:len(runes)/2])), quoted(string(runes[len(runes)/2:]))}
}

func streamChat(whole gjson.Result) string {
	var stream strings.Builder
	const head = `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":0,"model":"m",`
	send := func(delta, finish string) {
		fmt.Fprintf(&stream, head+`"choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`+"\n\n", delta, finish)
	}
	message := whole.Get("choices.0.message")
	send(with(message.Raw, "content", `""`, "tool_calls", "null"), "null")
	for _, half := range halves(message.Get("content")) {
		send(`{"content":`+half+"}", "null")
	}
	for i, call := range message.Get("tool_calls").Array() {
		send(`{"tool_calls":[`+with(call.Raw, "index", fmt.Sprint(i), "function.arguments", `""`)+"]}", "null")
		for _, half := range halves(call.Get("function.arguments")) {
			send(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, half), "null")
		}
	}
	send("{}", whole.Get("choices.0.finish_reason").Raw)
	if usage := whole.Get("usage"); usage.IsObject() {
		fmt.Fprintf(&stream, head+`"choices":[],"usage":%s}`+"\n\n", usage.Raw)
	}
	return stream.String() + "data: [DONE]\n\n"
}

// events are server-sent events that are named for their type.
type events struct{ strings.Builder }

func (e *events) send(kind, fields string, args ...any) {
	fmt.Fprintf(e, "event: %s\ndata: %s\n\n", kind, with("{"+fmt.Sprintf(fields, args...)+"}", "type", quoted(kind)))
}

func streamResponse(whole gjson.Result) string {
	var e events
	e.send("response.created", `"response":%s`, with(whole.Raw, "output", "[]", "status", `"in_progress"`))
	for i, item := range whole.Get("output").Array() {
		e.send("response.output_item.added", `"output_index":%d,"item":%s`, i, item.Raw)
		e.send("response.output_item.done", `"output_index":%d,"item":%s`, i, item.Raw)
	}
	e.send("response."+whole.Get("status").Str, `"response":%s`, whole.Raw)
	return e.String()
}

func streamMessage(whole gjson.Result) string {
	var e events
	e.send("message_start", `"message":%s`, with(whole.Raw, "content", "[]", "stop_reason", "null", "usage.output_tokens", "1"))
	for i, block := range whole.Get("content").Array() {
		kind := block.Get("type").Str
		empty, delta, text := with(block.Raw, kind, `""`), `"type":"`+kind+`_delta","`+kind+`":`, block.Get(kind)
		if kind == "tool_use" {
			empty, delta, text = with(block.Raw, "input", "{}"), `"type":"input_json_delta","partial_json":`, block.Get("input.@tostr")
		}
		e.send("content_block_start", `"index":%d,"content_block":%s`, i, empty)
		for _, half := range halves(text) {
			e.send("content_block_delta", `"index":%d,"delta":{%s%s}`, i, delta, half)
		}
		e.send("content_block_stop", `"index":%d`, i)
	}
	e.send("message_delta", `"delta":%s,"usage":%s`, whole.Get("{stop_reason,stop_details}").Raw, whole.Get("usage.{output_tokens}").Raw)
	e.send("message_stop", "")
	return e.String()
}

func streamOllama(whole gjson.Result) string {
	content := halves(whole.Get("message.content"))
	return `{"message":` + with(whole.Get("message").Raw, "content", content[0]) + `,"done":false}` + "\n" +
		with(whole.Raw, "message", `{"role":"assistant","content":`+content[1]+"}") + "\n"
}
