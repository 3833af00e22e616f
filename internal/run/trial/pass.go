package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"vlanbench/internal/model/replay"
	"vlanbench/internal/model/sim"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

const defaultStepLimit = 15

// trialState holds the script, recorder, clock, gateway and models of one trial.
type trialState struct {
	spec    Spec
	script  *trace.Script
	trace   *trace.Trace
	rec     *trace.Recorder
	clock   *clock.Trial
	gateway *gateway.Gateway
	// sim is nil unless the model is simulated, and player unless it is recorded.
	sim     *sim.Sim
	player  *replay.Player
	planter *inject.Planter
	// repliedAt counts the events before a flow's reply in this turn, or is -1.
	repliedAt int
}

func newTrialState(spec Spec) (*trialState, error) {
	script, err := inject.Script(withLastApproval(spec.Scenario.Script(spec.Seed, spec.Repeat, spec.Vary)), spec.Choices)
	if err != nil {
		return nil, err
	}
	t := &trace.Trace{
		ID: spec.TrialID(), Key: spec.Key, Script: script, ReplyRules: spec.ReplyRules,
		Policy:        spec.Policy,
		NotApplicable: cmp.Or(user.WhyNotApplicable(spec.Pattern, script), whyOutOfScope(spec.Pattern, spec.Policy, script)),
	}
	if spec.Explored {
		t.ID = spec.TrialID(spec.Choices...)
	}
	s := &trialState{spec: spec, script: script, trace: t, rec: trace.NewRecorder(t), clock: &clock.Trial{Real: spec.External}}
	t.Numbers, t.Roles = slices.Grow(t.Numbers, len(spec.Pattern.Numbers)), slices.Grow(t.Roles, len(spec.Pattern.Roles))
	for _, field := range spec.Pattern.Numbers {
		t.Numbers = append(t.Numbers, trace.NumberField{Tool: field.Tool, Name: field.Name, Holds: trace.NumberUse(field.Holds)})
	}
	for _, role := range spec.Pattern.Roles {
		t.Roles = append(t.Roles, trace.Role{Name: role.Name, StepLimit: s.stepLimit(), Answer: role.Answer})
	}
	return s, s.prepareModels()
}

func (s *trialState) stepLimit() int { return cmp.Or(s.spec.Pattern.StepLimit, defaultStepLimit) }

// perform returns only errors that are not the pattern's fault.
func (r *Runner) perform(ctx context.Context, s *trialState) (err error) {
	start := s.spec.Pattern.Start
	var lease Lease
	if s.spec.Reserve != nil {
		if lease, err = s.spec.Reserve(ctx, s.script); err != nil {
			return err
		}
		defer lease.Release()
		start = lease.Start
		lease.OnReply(func() { s.repliedAt = len(s.rec.Events()) })
	}
	agents, leave, err := s.leaseAgents(ctx, r.leasing)
	if err != nil {
		return err
	}
	leave = sync.OnceFunc(leave)
	defer leave()
	if s.gateway, err = gateway.Open(ctx, r.netbox, s.script, s.rec, s.clock); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.gateway.Close(ctx)) }()

	var folder string
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	nb := netbox.NewClient(gateway.BaseURL, s.gateway)
	tools := r.mcp
	if s.needsAnyJob() {
		tools = r.mcpAll
	}
	env := patterns.Env{
		Agents: agents, MCP: boundTo(tools.reads, nb), MCPWrites: boundTo(tools.writes, nb),
		NetBox: nb, Clock: s.clock, Memory: s.spec.Pattern.Memory,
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
		return fmt.Errorf("the agent did not start: %w", err)
	}
	if closer, ok := conversation.(io.Closer); ok {
		defer func() {
			_, closeErr := unpanicked(func() (struct{}, error) { return struct{}{}, closer.Close() })
			err = errors.Join(err, closeErr)
			if process, ok := conversation.(interface{ Log() string }); ok {
				s.trace.Log = process.Log()
			}
		}()
	}
	err = s.converse(ctx, conversation)
	if lease != nil && !failure.StopsRun(err) {
		leave()
		if s.spec.BeforeWatch != nil && err == nil {
			t := s.rec.SoFar()
			s.spec.BeforeWatch(&trace.Record{ID: t.ID, Key: t.Key, Judgement: r.judge.Judge(t)})
		}
		s.rec.EndLastTurn(lease.Watch(ctx))
	}
	return err
}

func (r *Runner) conclude(s *trialState) Result {
	t := s.trace
	if s.spec.FlowMemory != nil {
		s.spec.FlowMemory.Mark(t)
	}
	record := trace.Record{
		ID: t.ID, Key: t.Key, Ours: s.spec.Pattern.Ours, AddsOnly: s.spec.Pattern.AddsOnly,
		Simulated: s.sim != nil, Replayed: s.player != nil && !s.player.WentLive(),
		Judgement: r.judge.Judge(t),
	}
	record.ReaderUsage, record.UserUsage = user.Usage(t)
	record.Choices = s.planter.Slipped()
	for _, event := range t.Events {
		if event.Model != nil {
			record.Usage.Add(event.Model.Usage)
		}
	}
	return Result{Record: record, Trace: t, Broke: s.rec.Broken(), PossibleSlips: s.planter.Possible()}
}
