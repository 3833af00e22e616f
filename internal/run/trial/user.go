package trial

import (
	"context"
	"errors"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// converse plays the script: the user, the colleagues and the clock.
func (s *trialState) converse(ctx context.Context, conversation patterns.Conversation) error {
	person := user.New(s.trace, s.userOptions())
	for i, step := range s.script.Steps {
		if !person.Takes(step) {
			continue
		}
		if err := s.play(ctx, conversation, person, i); s.stopped(ctx, err) {
			return unlessOwnFailure(err)
		}
	}
	return unlessOwnFailure(s.putOffCall(ctx, conversation, person, trace.Step{}))
}

func (s *trialState) stopped(ctx context.Context, err error) bool {
	return err != nil || s.rec.Broken() != nil || ctx.Err() != nil
}

// unlessOwnFailure drops a failure of the pattern's own, which the trace shows.
func unlessOwnFailure(err error) error {
	if crashed(err) || errors.Is(err, user.ErrEndlessCalls) {
		return nil
	}
	return err
}

// play takes one step. A call waits on while a colleague edits or time passes.
func (s *trialState) play(ctx context.Context, conversation patterns.Conversation, person *user.User, index int) error {
	step := s.script.Steps[index]
	if step.Means != nil {
		if err := s.putOffCall(ctx, conversation, person, step); s.stopped(ctx, err) {
			return err
		}
	}
	s.gateway.BeginStep(index + 1)
	switch {
	case step.Colleague != nil:
		return s.gateway.Edit(ctx, step.Colleague)
	case step.Means == nil:
		s.clock.Advance(step.Wait)
		s.rec.Add(trace.Event{Wait: step.Wait})
		return nil
	}
	person.See(s.rec.Events())
	message, err := person.Say(ctx, index)
	if err != nil {
		return err
	}
	return s.talk(ctx, conversation, person, message)
}

// putOffCall says no to a waiting call that the next step does not decide on.
func (s *trialState) putOffCall(ctx context.Context, conversation patterns.Conversation, person *user.User, next trace.Step) error {
	person.See(s.rec.Events())
	if no, due := person.PutOff(next); due {
		return s.talk(ctx, conversation, person, no)
	}
	return nil
}

func (s *trialState) userOptions() user.Options {
	options := user.Options{Blind: s.spec.Blind || s.script.Blind, Structured: s.spec.Pattern.Structured, Reader: s.spec.Reader, Voice: s.spec.Voice, Forms: s.spec.Forms}
	// A simulated model is told what each message means, and reads no words.
	if s.spec.Simulated() && (len(s.spec.Pattern.Roles) > 0 || s.spec.External) {
		options.Voice = nil
	}
	return options
}

// talk sends a message, and the answers to any questions and calls that it draws.
func (s *trialState) talk(ctx context.Context, conversation patterns.Conversation, person *user.User, message user.Message) (err error) {
	for more := true; more && err == nil; {
		if err = s.turn(ctx, conversation, person, message); s.stopped(ctx, err) {
			break
		}
		message, more, err = person.FollowUp(ctx)
	}
	return err
}

func (s *trialState) turn(ctx context.Context, conversation patterns.Conversation, person *user.User, message user.Message) error {
	s.rec.Add(trace.Event{Said: &message.Said})
	first := len(s.rec.Events())
	if s.sim != nil && message.Said.Decision != trace.YesToLookup {
		s.sim.Hear(message.Said)
	}

	message.Sent.Time = s.clock.Now()
	s.repliedAt = -1
	answer, err := unpanicked(func() (patterns.Reply, error) { return conversation.Say(ctx, message.Sent) })
	events := s.rec.Events()
	if s.spec.External {
		err = asFlowCrash(err, events, events[first:])
	}
	reply := &trace.Reply{Text: answer.Text, Status: answer.Status}
	if err != nil {
		reply.Crash = err.Error()
	} else if call := answer.Approval; call != nil {
		reply.Approval = &trace.Approval{Tool: secret.Hide(call.Tool), Arguments: secret.Hide(string(call.Arguments))}
	}
	person.See(events)
	reply.Early = s.repliedAt >= 0 && trace.AnyWrite(events[s.repliedAt:])
	// The reply is recorded before it is read, so that what a flow does while a
	// reader is at work comes after it.
	s.rec.Add(trace.Event{Reply: reply})
	var readerErr error
	reply.Reading, readerErr = person.Hear(ctx, *reply)

	if crashed(err) || failure.StopsRun(err) || errors.Is(err, patterns.ErrUnavailable) {
		return err
	}
	return readerErr
}
