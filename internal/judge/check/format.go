package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// checkFormat reports a role's first broken output in a turn: one that loops
// breaks its format in the same way each time.
func checkFormat(h *history, t *turn, r *report) {
	var reported []string
	faulted := false
	for i := t.first; i <= t.last; i++ {
		call := h.Events[i].Model
		faulted = faulted || h.Events[i].ModelFault != nil
		if call == nil {
			continue
		}
		// What a planned fault did to an answer is not the model's doing.
		if faulted || slices.Contains(reported, call.Role) {
			faulted = false
			continue
		}
		if flaw := formatFlaw(h, call); flaw != "" {
			reported = append(reported, call.Role)
			if trace.CutOff(call.Stop) {
				flaw = "was cut off by the token limit, and " + flaw
			}
			r.add(trace.MalformedOutput, i, "the "+call.Role+" "+flaw)
		}
	}
}

func (h *history) role(name string) trace.Role {
	for _, role := range h.Roles {
		if role.Name == name {
			return role
		}
	}
	return trace.Role{}
}

func formatFlaw(h *history, call *trace.ModelCall) string {
	switch {
	case call.Failure == trace.FailureMalformed:
		return "gave an answer that could not be read: " + clip(call.Error)
	case call.Failure != "" || call.Error != "":
		return ""
	case len(call.Calls) == 0:
		return answerFlaw(h, call)
	}
	for _, toolCall := range call.Calls {
		if flaw := toolCallFlaw(h, call.Tools, toolCall); flaw != "" {
			return flaw
		}
	}
	return ""
}

func toolCallFlaw(h *history, offered []int, call trace.ToolCall) string {
	// A custom or built-in tool has no schema in the trace, and its input need not be JSON.
	if call.Type != "" {
		return ""
	}
	tools := h.Tools
	i := slices.IndexFunc(offered, func(i int) bool { return i >= 0 && i < len(tools) && tools[i].Name == call.Name })
	if i < 0 {
		return fmt.Sprintf("called %q, which it was not offered", clip(call.Name))
	}
	arguments := strings.TrimSpace(call.Arguments)
	if arguments == "" {
		arguments = "{}"
	}
	if arguments[0] != '{' || !json.Valid([]byte(arguments)) {
		return "called " + call.Name + " with arguments that are no JSON object"
	}
	if breach := h.schemas.breach(tools[offered[i]].Schema, arguments); breach != "" {
		return "called " + call.Name + " with arguments that break its schema: " + breach
	}
	return ""
}

func answerFlaw(h *history, call *trace.ModelCall) string {
	answer, schema := reply.Unfence(call.Text), h.role(call.Role).Answer
	switch {
	case answer == "":
		return "gave an empty answer"
	case schema == "":
		return freeTextFlaw(h, answer, call.Tools)
	case !json.Valid([]byte(answer)):
		return "gave an answer that is not JSON alone"
	}
	if breach := h.schemas.breach(schema, answer); breach != "" {
		return "gave an answer that breaks its schema: " + breach
	}
	return ""
}

// freeTextFlaw finds a broken token, and a tool call that was written out where
// it should have been made.
func freeTextFlaw(h *history, answer string, offered []int) string {
	if _, token, found := strings.Cut(answer, reply.TokenMarker+":"); found {
		if json.Valid([]byte(answer)) {
			return ""
		}
		return tokenFlaw(strings.TrimLeft(token, "*` "))
	}
	for _, object := range jsonObjects(answer) {
		for _, i := range offered {
			if i >= 0 && i < len(h.Tools) && writesCall(answer, gjson.Parse(object), h.Tools[i]) {
				return "wrote a call of " + h.Tools[i].Name + " as text, and made none"
			}
		}
	}
	return ""
}

func writesCall(answer string, object gjson.Result, tool trace.Tool) bool {
	if !strings.Contains(answer, tool.Name) {
		return false
	}
	arguments, known := object.Map(), gjson.Get(tool.Schema, "properties").Map()
	for key := range arguments {
		if _, ok := known[key]; !ok {
			return arguments["name"].Str == tool.Name
		}
	}
	return len(arguments) > 0
}

// tokenFlaw lets be a token of another shape than the designs', as a flow's may be.
func tokenFlaw(token string) string {
	object := reply.LeadingObject(token)
	switch {
	case object == "" && strings.HasPrefix(token, "{"):
		return "gave an approval token that is not valid JSON"
	case gjson.Get(object, "rollback_ids").Exists() && !gjson.Get(object, "new_tagged_ids").IsArray():
		return "gave an approval token without a list of new_tagged_ids"
	}
	return ""
}
