package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"vlanbench/internal/backend"
	"vlanbench/internal/clock"
	"vlanbench/internal/failure"
	"vlanbench/internal/gateway"
	"vlanbench/internal/sim"
	"vlanbench/internal/trace"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

const defaultStepLimit = 15

// played is one pass through a script.
type played struct {
	Result
	// openings are the slips that the simulated model could have made, if it was asked.
	openings []trace.Choice
}

// stage is what one pass runs on.
type stage struct {
	spec    Spec
	script  *trace.Script
	rec     *trace.Recorder
	clock   *clock.Trial
	gateway *gateway.Gateway
	// sim is nil when the model is real.
	sim *sim.Sim
}

func (r *Runner) play(ctx context.Context, b backend.Backend, spec Spec, options sim.Options) (*played, error) {
	script, err := withFaults(spec.Scenario.Script(spec.Seed, spec.Repeat, spec.Vary), spec.Choices)
	if err != nil {
		return nil, err
	}
	t := &trace.Trace{
		ID: spec.TrialID(spec.Choices...), Key: spec.Key, Script: script, ReplyRules: spec.ReplyRules,
		NotApplicable: whyNotApplicable(spec.Pattern, script),
	}
	s := &stage{spec: spec, script: script, rec: trace.NewRecorder(t), clock: &clock.Trial{Real: spec.External}}
	for _, role := range spec.Pattern.Roles {
		t.Roles = append(t.Roles, trace.Role{Name: role.Name, StepLimit: s.stepLimit(), Answer: role.Answer})
		options.Roles = append(options.Roles, role.Name)
	}
	if spec.Source == nil {
		options.Script, options.Dice = script, spec.dice()
		s.sim = sim.New(options)
	}

	if t.NotApplicable == "" {
		if err := r.perform(ctx, b, s); err != nil {
			s.rec.Broke(err)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if failure.StopsRun(s.rec.Broken()) {
		return nil, s.rec.Broken()
	}
	return r.conclude(s, t), nil
}

func (s *stage) stepLimit() int { return cmp.Or(s.spec.Pattern.StepLimit, defaultStepLimit) }

func (spec Spec) dice() sim.Dice {
	return sim.Dice{Seed: spec.Seed, Scenario: spec.Key.Scenario, Repeat: spec.Repeat}
}

// perform returns only errors that are not the pattern's fault.
func (r *Runner) perform(ctx context.Context, b backend.Backend, s *stage) (err error) {
	start := s.spec.Pattern.Start
	var lease Lease
	if s.spec.Reserve != nil {
		if lease, err = s.spec.Reserve(ctx, s.script); err != nil {
			return err
		}
		defer lease.Release()
		start = lease.Start
	}
	agents, leave, err := s.seatAgents(ctx, &r.seating)
	if err != nil {
		return err
	}
	leave = sync.OnceFunc(leave)
	defer leave()
	if s.gateway, err = gateway.Open(ctx, b, s.script, s.rec, s.clock); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.gateway.Close(ctx)) }()

	var folder string
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	nb := netbox.NewClient(gateway.BaseURL, s.gateway)
	env := patterns.Env{
		Agents: agents, MCP: boundTo(r.mcp, nb), NetBox: nb, Clock: s.clock, Memory: s.spec.Pattern.Memory,
		Scratch: sync.OnceValues(func() (_ string, err error) {
			folder, err = os.MkdirTemp("", "vlanbench-")
			return folder, err
		}),
	}
	if settings := s.spec.Pattern.Validation; settings != nil {
		env.Validation = *settings
	}

	conversation, err := unpanicked(func() (patterns.Conversation, error) { return start(env) })
	if err != nil {
		return fmt.Errorf("the pattern did not start: %w", err)
	}
	if closer, ok := conversation.(io.Closer); ok {
		defer func() {
			_, closeErr := unpanicked(func() (struct{}, error) { return struct{}{}, closer.Close() })
			err = errors.Join(err, closeErr)
		}()
	}
	err = s.converse(ctx, conversation)
	if lease != nil && !failure.StopsRun(err) {
		leave()
		s.rec.EndLastTurn(lease.Watch(ctx))
	}
	return err
}

// panicError is a panic in a pattern's code.
type panicError struct{ value any }

func (e panicError) Error() string { return fmt.Sprint("panic: ", e.value) }

func unpanicked[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = panicError{value}
		}
	}()
	return f()
}

func (r *Runner) conclude(s *stage, t *trace.Trace) *played {
	p := &played{Result: Result{Trace: t, Broke: s.rec.Broken(), Record: trace.Record{
		ID: t.ID, Key: t.Key, Simulated: s.sim != nil, Ours: s.spec.Pattern.Ours, AddsOnly: s.spec.Pattern.AddsOnly,
		Judgement: r.judge.Judge(t),
	}}}
	for _, event := range t.Events {
		if event.Model != nil {
			p.Record.Usage.Add(event.Model.Usage)
		}
	}
	if s.sim != nil {
		p.Record.Choices, p.openings = s.sim.Slipped(), s.sim.Openings()
	}
	return p
}
