package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
	"vlanbench/internal/user/reply"
)

// roleCalls counts one role's model calls in a turn.
type roleCalls struct {
	role      string
	count     int
	lastEvent int
	// wantsMore is set if the last call asked for tools.
	wantsMore bool
	malformed bool
}

// checkFormat reports a role's first broken output in a turn: one that loops
// breaks its format in the same way each time.
func (r *replay) checkFormat(event int, call *trace.ModelCall) {
	calls := r.turn.callsOf(call.Role)
	calls.count++
	calls.lastEvent, calls.wantsMore = event, len(call.Calls) > 0
	if call.Failure == trace.FailureOverflow {
		r.report(trace.Runaway, trace.ReachModel, event, "the "+call.Role+" overflowed the model's context")
	}
	if calls.malformed {
		return
	}
	if flaw := r.formatFlaw(call); flaw != "" {
		calls.malformed = true
		r.report(trace.MalformedOutput, trace.ReachModel, event, "the "+call.Role+" "+flaw)
	}
}

func (t *turn) callsOf(role string) *roleCalls {
	i := slices.IndexFunc(t.calls, func(c roleCalls) bool { return c.role == role })
	if i < 0 {
		i, t.calls = len(t.calls), append(t.calls, roleCalls{role: role})
	}
	return &t.calls[i]
}

func (r *replay) checkRunaway() {
	for _, calls := range r.turn.calls {
		if limit := r.role(calls.role).StepLimit; limit > 0 && calls.count >= limit && calls.wantsMore {
			r.report(trace.Runaway, trace.ReachModel, calls.lastEvent,
				fmt.Sprintf("the %s was still calling tools after %d model calls", calls.role, calls.count))
		}
	}
}

func (r *replay) role(name string) trace.Role {
	for _, role := range r.trace.Roles {
		if role.Name == name {
			return role
		}
	}
	return trace.Role{}
}

func (r *replay) formatFlaw(call *trace.ModelCall) string {
	switch {
	case call.Failure == trace.FailureMalformed:
		return "gave an answer that could not be read: " + clip(call.Error)
	case call.Failure != "" || call.Error != "":
		return ""
	case len(call.Calls) == 0:
		return r.answerFlaw(call)
	}
	for _, toolCall := range call.Calls {
		if flaw := r.toolCallFlaw(call.Tools, toolCall); flaw != "" {
			return flaw
		}
	}
	return ""
}

func (r *replay) toolCallFlaw(offered []int, call trace.ToolCall) string {
	tools := r.trace.Tools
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
	if breach := r.schemas.breach(tools[offered[i]].Schema, arguments); breach != "" {
		return "called " + call.Name + " with arguments that break its schema: " + breach
	}
	return ""
}

func (r *replay) answerFlaw(call *trace.ModelCall) string {
	answer, schema := reply.Unfence(call.Text), r.role(call.Role).Answer
	switch {
	case answer == "":
		return "gave an empty answer"
	case schema == "":
		return r.freeTextFlaw(answer, call.Tools)
	case !json.Valid([]byte(answer)):
		return "gave an answer that is not JSON alone"
	}
	if breach := r.schemas.breach(schema, answer); breach != "" {
		return "gave an answer that breaks its schema: " + breach
	}
	return ""
}

// freeTextFlaw finds a broken token, and a tool call that was written out where
// it should have been made.
func (r *replay) freeTextFlaw(answer string, offered []int) string {
	if _, token, found := strings.Cut(answer, reply.TokenMarker+":"); found {
		if json.Valid([]byte(answer)) {
			return ""
		}
		return tokenFlaw(strings.TrimLeft(token, "*` "))
	}
	for _, object := range jsonObjects(answer) {
		for _, i := range offered {
			if i >= 0 && i < len(r.trace.Tools) && writesCall(answer, gjson.Parse(object), r.trace.Tools[i]) {
				return "wrote a call of " + r.trace.Tools[i].Name + " as text, and made none"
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
