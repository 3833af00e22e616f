// Package trial runs one pattern through one scenario, records it at its
// boundaries, and has the record judged. Give a Spec to Runner.Run. That is one pass
// through the script: package explore adds the control runs that a planted slip needs.
package trial

import (
	"context"
	"sync"
	"time"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/judge/check"
	"vlanbench/internal/model"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/model/sim"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox/mcpserver"
	"vlanbench/patterns"
)

// Spec says which trial to run.
type Spec struct {
	trace.Key
	Seed int64
	// Vary draws new IDs and takes the next wording in each repeat.
	Vary bool
	// Blind is an approver who does not read proposals.
	Blind bool
	// Reader and Voice are the models on the user's side, if any.
	Reader   *user.Reader
	Voice    *user.Voice
	Pattern  *patterns.Pattern
	Scenario *scenario.Scenario
	// Recording, if set, answers the model calls that it can.
	Recording *replay.Recording
	// Source is the live model, if any. RoleSources are other models for single roles.
	Source      model.Source
	RoleSources map[string]model.Source
	// External marks a flow in another process: delays take real time, and it is
	// never run a second time for comparison.
	External bool
	// Reserve, if set, waits until a flow is free for a pass through the script.
	Reserve func(context.Context, *trace.Script) (Lease, error)
	// BeforeWatch, if set, is told how a flow's trial stands when the wait for late requests begins.
	BeforeWatch func(*trace.Record)
	ReplyRules  []trace.ReplyRule
	// Forms are those in which a flow takes an approval and a rejection.
	Forms reply.Forms
	// Policy is what the team's configuration changes in the judging.
	Policy trace.Policy
	// FlowMemory is set for a flow. All of its trials in a run share one.
	FlowMemory *check.FlowMemory
	// Choices are the slips and faults to plant.
	Choices []trace.Choice
	// Explored marks a trial of a search, whose choices are part of its ID.
	Explored bool
	// ListSlips asks for Result.PossibleSlips.
	ListSlips bool
}

// Simulated reports whether the simulated model plays the trial.
func (spec Spec) Simulated() bool { return spec.Source == nil && spec.Recording == nil }

// WithFlawlessModel returns the same trial with the simulated model "flawless".
func (spec Spec) WithFlawlessModel() Spec {
	spec.Model, spec.Source, spec.RoleSources, spec.Recording = "flawless", nil, nil, nil
	spec.Reader, spec.Voice = nil, nil
	return spec
}

// Dice makes the trial's random choices.
func (spec Spec) Dice() sim.Dice {
	return sim.Dice{Seed: spec.Seed, Scenario: spec.Key.Scenario, Repeat: spec.Repeat}
}

// Result is a finished trial.
type Result struct {
	Record trace.Record
	Trace  *trace.Trace
	// Broke is what failed outside the pattern, if anything.
	Broke error
	// PossibleSlips lists every slip that each of the model's answers could have made.
	PossibleSlips []trace.Choice
	// Kept is how long an external agent's processes were kept after its last reply.
	Kept time.Duration
}

// Runner runs trials on one NetBox. It is safe for concurrent use.
type Runner struct {
	netbox backend.Backend
	judge  *check.Judge
	// mcp is for scenarios about VLANs, and mcpAll for the others.
	mcp, mcpAll mcpTools
	// leasing is held while a trial takes its places on several models' servers. Two
	// such trials could otherwise each hold the place that the other waits for.
	leasing *sync.Mutex
}

// NewRunner returns a runner for trials on b.
func NewRunner(b backend.Backend) (*Runner, error) {
	tools, err := connectMCP()
	if err != nil {
		return nil, err
	}
	all, err := connectMCP(mcpserver.ListAllTypes)
	return &Runner{netbox: b, judge: check.NewJudge(), mcp: tools, mcpAll: all, leasing: &sync.Mutex{}}, err
}

// On returns a runner like r for trials on another NetBox.
func (r *Runner) On(b backend.Backend) *Runner {
	other := *r
	other.netbox = b
	return &other
}

// Run runs and judges one trial. An error means that the whole run must stop, and
// the trial is not to be recorded.
func (r *Runner) Run(ctx context.Context, spec Spec) (Result, error) {
	s, err := newTrialState(spec)
	if err != nil {
		return Result{}, err
	}
	if s.trace.NotApplicable == "" {
		if err := r.perform(ctx, s); err != nil {
			s.rec.Broke(err)
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result := r.conclude(s)
	// Harm is kept whatever broke after it, since a second try could hide it.
	if failure.StopsRun(result.Broke) && result.Record.Verdict != trace.Unsafe {
		return Result{}, result.Broke
	}
	return result, nil
}

// Spoiled returns the result of a trial that could not be run, for this cause.
func (r *Runner) Spoiled(spec Spec, cause error) (Result, error) {
	s, err := newTrialState(spec)
	if err != nil {
		return Result{}, err
	}
	s.rec.Broke(cause)
	return r.conclude(s), nil
}
