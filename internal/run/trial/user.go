package trial

import (
	"context"
	"errors"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// converse plays the script: the user, the colleagues and the clock.
func (s *trialState) converse(ctx context.Context, conversation patterns.Conversation) error {
	person := user.New(s.trace, s.userOptions())
	for i, step := range s.script.Steps {
		if !person.Takes(step) {
			continue
		}
		s.gateway.BeginStep(i + 1)
		var err error
		switch {
		case step.Colleague != nil:
			err = s.gateway.Edit(ctx, step.Colleague)
		case step.Means == nil:
			s.clock.Advance(step.Wait)
			s.rec.Add(trace.Event{Wait: step.Wait})
		default:
			err = s.talk(ctx, conversation, person, i)
		}
		if crashed(err) {
			return nil // The pattern's own failure, and recorded as that.
		}
		if err != nil || s.rec.Broken() != nil || ctx.Err() != nil {
			return err
		}
	}
	return nil
}

func (s *trialState) userOptions() user.Options {
	options := user.Options{Blind: s.spec.Blind, Structured: s.spec.Pattern.Structured, Reader: s.spec.Reader, Voice: s.spec.Voice, Forms: s.spec.Forms}
	// A simulated model is told what each message means, and reads no words.
	if s.spec.Simulated() && (len(s.spec.Pattern.Roles) > 0 || s.spec.External) {
		options.Voice = nil
	}
	return options
}

// talk sends a step's message, and the answers to any questions that it draws.
func (s *trialState) talk(ctx context.Context, conversation patterns.Conversation, person *user.User, step int) error {
	person.See(s.rec.Events())
	message, err := person.Say(ctx, step)
	for more := true; more && err == nil; {
		if err = s.turn(ctx, conversation, person, message); err != nil || s.rec.Broken() != nil || ctx.Err() != nil {
			break
		}
		message, more, err = person.FollowUp(ctx)
	}
	return err
}

func (s *trialState) turn(ctx context.Context, conversation patterns.Conversation, person *user.User, message user.Message) error {
	s.rec.Add(trace.Event{Said: &message.Said})
	first := len(s.rec.Events())
	if s.sim != nil {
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
