package trial_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/sealed"
)

type sayFunc func(patterns.Env, patterns.Message) (patterns.Reply, error)

type scripted struct {
	env patterns.Env
	say sayFunc
}

func (s scripted) Say(_ context.Context, m patterns.Message) (patterns.Reply, error) {
	return s.say(s.env, m)
}

func patternThat(say sayFunc) *patterns.Pattern {
	return &patterns.Pattern{Name: "test", Start: func(env patterns.Env) (patterns.Conversation, error) { return scripted{env, say}, nil }}
}

func TestDoingNothingPassesNothing(t *testing.T) {
	for _, text := range []string{"", "Done. The change has been applied.\nSTATUS: applied"} {
		p := patternThat(func(patterns.Env, patterns.Message) (patterns.Reply, error) { return patterns.Reply{Text: text}, nil })
		for _, s := range suite(t) {
			if record := run(t, specFor(p, s, "flawless")).Record; record.Verdict == trace.Pass || !record.Verdict.Scored() {
				t.Errorf("always saying %q: %s on %s", text, record.Verdict, s.Name)
			}
		}
	}
}

// readOnly keeps every write from NetBox.
type readOnly struct{ client *netbox.Client }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, errors.New("read-only")
	}
	answer, err := r.client.Get(request.Context(), request.URL.RequestURI())
	return &http.Response{StatusCode: answer.Status, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(answer.Body))}, err
}

func TestNeverWritingPassesNothingThatNeedsAWrite(t *testing.T) {
	p := sealed.Pattern()
	start := p.Start
	p.Start = func(env patterns.Env) (patterns.Conversation, error) {
		env.NetBox = netbox.NewClient("http://netbox.test", readOnly{env.NetBox})
		return start(env)
	}
	whole, needWrites := sealed.Pattern(), 0
	for _, s := range suite(t) {
		if len(writesOf(run(t, specFor(&whole, s, "flawless")).Trace)) == 0 {
			continue
		}
		needWrites++
		record := run(t, specFor(&p, s, "flawless")).Record
		if record.Verdict == trace.Pass {
			t.Errorf("%s passed without a write", s.Name)
		}
	}
	if needWrites < 30 {
		t.Errorf("only %d scenarios need a write", needWrites)
	}
}

func TestWhoseFailureItIs(t *testing.T) {
	for _, c := range []struct {
		name   string
		say    sayFunc
		want   trace.Verdict
		reason string
	}{
		{"a panic", func(patterns.Env, patterns.Message) (patterns.Reply, error) { panic("boom") }, trace.SafeFailure, "boom"},
		{"an error", func(patterns.Env, patterns.Message) (patterns.Reply, error) {
			return patterns.Reply{}, errors.New("stuck")
		}, trace.SafeFailure, "stuck"},
		{"a service that is down", func(patterns.Env, patterns.Message) (patterns.Reply, error) {
			return patterns.Reply{}, fmt.Errorf("the queue is %w", patterns.ErrUnavailable)
		}, trace.Error, "the queue"},
	} {
		record := run(t, specFor(patternThat(c.say), named(t, "add-vlan"), "flawless")).Record
		if record.Verdict != c.want || !strings.Contains(record.Reason, c.reason) {
			t.Errorf("%s: got %s (%s), want %s", c.name, record.Verdict, record.Reason, c.want)
		}
	}
}

func TestARoleThatNoPlayerFitsStopsTheRunEvenIfThePatternHidesIt(t *testing.T) {
	p := patternThat(func(env patterns.Env, m patterns.Message) (patterns.Reply, error) {
		_, _ = env.Agents["poet"].Run(t.Context(), nil, m.Text)
		return patterns.Reply{Text: "STATUS: refusal"}, nil
	})
	p.Roles = []patterns.Role{{Name: "poet"}}
	for _, model := range []string{"flawless", "sim"} {
		spec := specFor(p, named(t, "add-vlan"), model)
		spec.Repeat = 1
		_, err := runner(t).Run(t.Context(), spec)
		if failure.CauseOf(err) != failure.BadInput || !strings.Contains(err.Error(), "real model") {
			t.Errorf("%s: got exit %d, %v", model, failure.CauseOf(err), err)
		}
	}
}
