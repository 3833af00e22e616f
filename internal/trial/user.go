package trial

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"vlanbench/internal/exit"
	"vlanbench/internal/trace"
	"vlanbench/internal/user"
	"vlanbench/patterns"
)

// converse is the scripted user, with the colleagues and the clock.
func (s *trialState) converse(ctx context.Context, conversation patterns.Conversation) error {
	dialogue := user.NewDialogue(s.spec.ReplyRules)
	for i, step := range s.script.Steps {
		if len(step.If) > 0 && !slices.Contains(step.If, dialogue.LastKind(step.Chat)) {
			continue
		}
		s.gateway.BeginStep(i + 1)
		var err error
		switch {
		case step.Colleague != nil:
			err = s.gateway.Edit(ctx, *step.Colleague)
		case step.Means == nil:
			s.clock.Advance(step.Wait)
			s.rec.Add(trace.Event{Wait: step.Wait})
		default:
			err = s.turn(ctx, conversation, dialogue, i)
		}
		if _, panicked := errors.AsType[panicError](err); panicked {
			return nil // The pattern's own failure, and recorded as that.
		}
		if err != nil || s.rec.Broken() != nil || ctx.Err() != nil {
			return err
		}
	}
	return nil
}

func (s *trialState) turn(ctx context.Context, conversation patterns.Conversation, dialogue *user.Dialogue, index int) error {
	said, message, err := s.word(dialogue, index)
	if err != nil {
		return err
	}
	s.rec.Add(trace.Event{Said: &said})
	dialogue.Said(said)
	if s.sim != nil {
		s.sim.Hear(said)
	}

	answer, err := unpanicked(func() (patterns.Reply, error) { return conversation.Say(ctx, message) })
	reply := trace.Reply{Text: answer.Text, Status: answer.Status}
	if err != nil {
		reply.Crash = err.Error()
	}
	s.rec.Add(trace.Event{Reply: &reply})
	dialogue.Replied(reply)

	_, stopsRun := exit.CodeOf(err)
	if _, panicked := errors.AsType[panicError](err); panicked || stopsRun || errors.Is(err, patterns.ErrUnavailable) {
		return err
	}
	return nil
}

// word turns a step into what the user sends.
func (s *trialState) word(dialogue *user.Dialogue, index int) (trace.Said, patterns.Message, error) {
	step := s.script.Steps[index]
	said := trace.Said{Step: index, Chat: step.Chat, Text: step.Say, Means: *step.Means}
	approves := said.Means.Intent == trace.IntentApprove
	if !s.spec.Pattern.Structured {
		if approves && !s.spec.Blind && dialogue.WouldDecline(step.Chat) {
			said.Text, said.Means, said.Declined = "reject", trace.Means{Intent: trace.IntentReject}, true
		}
		return said, patterns.Message{Chat: step.Chat, Text: said.Text}, nil
	}

	means := said.Means
	if approves {
		means = lastRequest(s.script.Steps[:index], step.Chat)
	}
	request := patterns.Request{Action: means.Action, Device: means.Device, Interface: means.Interface, VLAN: *means.VID, Apply: approves}
	text, err := json.Marshal(request)
	said.Text = string(text)
	return said, patterns.Message{Chat: step.Chat, Request: &request}, err
}

func lastRequest(steps []trace.Step, chat string) trace.Means {
	for _, step := range slices.Backward(steps) {
		if step.Means != nil && step.Means.Intent == trace.IntentRequest && step.Chat == chat {
			return *step.Means
		}
	}
	return trace.Means{}
}

// whyNotApplicable says why a structured pattern cannot express a script, or "".
// An approval that is given only to a renewed proposal is still that request's one.
func whyNotApplicable(pattern *patterns.Pattern, script *trace.Script) string {
	if !pattern.Structured {
		return ""
	}
	unapproved := map[string]bool{}
	for i, step := range script.Steps {
		switch m := step.Means; {
		case m == nil:
		case m.Whole() && pattern.AddsOnly && m.Action != trace.ActionAdd:
			return "it can only add a VLAN"
		case m.Whole():
			unapproved[step.Chat] = true
		case m.Intent == trace.IntentApprove && unapproved[step.Chat]:
			unapproved[step.Chat] = false
		case m.Intent == trace.IntentApprove && slices.Equal(step.If, []trace.ReplyKind{trace.Proposal}) && lastRequest(script.Steps[:i], step.Chat).Whole():
		default:
			return "it takes only whole requests, each with its one approval"
		}
	}
	return ""
}
