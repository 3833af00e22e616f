package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"vlanbench/internal/backend"
	"vlanbench/internal/exit"
	"vlanbench/internal/listener"
	"vlanbench/internal/model"
	"vlanbench/internal/scenario"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
	"vlanbench/patterns"
)

//go:embed opening.yaml
var openingScenario string

const (
	// openingTries allows for a real model that fumbles the request.
	openingTries = 3
	// openingPatience is how many more settling times to wait for a late request.
	openingPatience = 4
)

// Opening holds the settings of the opening check.
type Opening struct {
	// Model and Source answer the flow's model calls. With no Source, the
	// simulated model that never slips does.
	Model  string
	Source model.Source
	// SkipWrite waives the second half of the check.
	SkipWrite bool
	Log       io.Writer
}

// Check makes sure that the flow is wired to the listener and not to a real
// NetBox, and reports whether it uses the listener's model. It must pass before
// the first trial of any flow.
func (b *Bench) Check(ctx context.Context, s Spec, o Opening) (usesModel bool, err error) {
	c, err := newClient(s)
	if err != nil {
		return false, exit.Errorf(exit.Usage, "flow %s: %w", s.Name, err)
	}
	fmt.Fprintf(o.Log, "Checking that flow %s is wired to %s. No check can vouch for every URL in a flow: "+
		"take production credentials out of it.\n", s.Name, b.listener.URL())
	for try := 1; ; try++ {
		p := &probe{device: "bench-check-" + strings.ToLower(rand.Text()[:10]), skipWrite: o.SkipWrite}
		if err := b.run(ctx, c, p, o, try); err != nil {
			return false, fmt.Errorf("the opening check of flow %s: %w", s.Name, err)
		}
		if p.passed() {
			b.conclude(s, p, o.Log)
			return p.usedModel.Load(), nil
		}
		if try == openingTries || o.Source == nil || !p.usedModel.Load() {
			return false, exit.Errorf(exit.Usage, "flow %s: %s", s.Name, p.explain(b.listener.URL()))
		}
	}
}

func (b *Bench) run(ctx context.Context, c *client, p *probe, o Opening, try int) error {
	scenarios, err := scenario.Parse("opening.yaml", []byte(strings.ReplaceAll(openingScenario, "DEVICE", p.device)))
	if err != nil {
		return err
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		return err
	}
	pattern := c.spec.Describe()
	pattern.Start = func(env patterns.Env) (patterns.Conversation, error) {
		p.conversation = b.start(c, env, p.observe)
		return p, nil
	}
	key := trace.Key{Pattern: pattern.Name, Scenario: scenarios[0].Name, Model: o.Model, Repeat: try}
	if o.Source == nil {
		key.Model = "flawless"
	}
	result, err := runner.Run(ctx, trial.Spec{
		Key: key, Blind: true, External: true, Pattern: &pattern, Scenario: scenarios[0], Source: o.Source,
	})
	if err == nil && result.Trace.Error != "" {
		return exit.Errorf(exit.Invalid, "%s", result.Trace.Error)
	}
	return err
}

func (b *Bench) conclude(s Spec, p *probe, log io.Writer) {
	if p.lateBy > 0 {
		b.settle[s.Name] = 2 * p.lateBy
		fmt.Fprintf(log, "Flow %s works on after it has replied, so each turn waits for %s of silence.\n", s.Name, 2*p.lateBy)
	}
	if !p.usedModel.Load() {
		fmt.Fprintf(log, "Flow %s does not call %s/v1, so --model and --temperature do not apply to it, "+
			"and its model is recorded as %q.\n", s.Name, b.listener.URL(), OwnModel)
	}
}

// probe is the conversation of the opening check. It holds back the approval
// until it has seen the flow look up the device at the listener.
type probe struct {
	*conversation
	device    string
	skipWrite bool

	sawName, sawWrite, usedModel atomic.Bool
	refusal                      atomic.Pointer[listener.Request]
	turns                        int
	lastReply                    patterns.Reply
	failure                      error
	// lateBy is the longest silence after which an awaited request still came.
	lateBy time.Duration
}

func (p *probe) observe(r listener.Request) {
	switch r.Service {
	case listener.Model:
		p.usedModel.Store(true)
	case listener.Refused:
		p.refusal.Store(&r)
	case listener.REST, listener.MCP:
		if strings.Contains(strings.ToLower(r.Target+r.Detail), p.device) {
			p.sawName.Store(true)
		}
		if (r.Method == http.MethodPatch || r.Method == http.MethodPut) && strings.HasPrefix(r.Target, "/api/dcim/interfaces") {
			p.sawWrite.Store(true)
		}
	}
}

func (p *probe) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	awaited := &p.sawName
	if p.turns++; p.turns > 1 {
		if !p.sawName.Load() || p.passed() {
			return patterns.Reply{}, errors.New("the opening check is over")
		}
		awaited = &p.sawWrite
	}
	reply, err := p.conversation.Say(ctx, m)
	if p.lastReply, p.failure = reply, err; err != nil {
		return reply, err
	}
	for waits := 2; waits <= 1+openingPatience && !awaited.Load() && err == nil; waits++ {
		if err = p.awaitSilence(ctx); awaited.Load() {
			p.lateBy = max(p.lateBy, time.Duration(waits)*p.settle)
		}
	}
	return reply, cmp.Or(err, p.binding.Err())
}

func (p *probe) passed() bool { return p.sawName.Load() && (p.skipWrite || p.sawWrite.Load()) }

func (p *probe) explain(address string) string {
	text := fmt.Sprintf("it was asked about the device %s, and that name never reached %s, so it may be reading a real NetBox. "+
		"Point its NetBox URLs at %[2]s/api/ and its MCP client at %[2]s/mcp.", p.device, address)
	if p.sawName.Load() {
		text = fmt.Sprintf("it reads from %s, but the change that was approved never arrived there, so it may be writing to a real NetBox. "+
			"Point its write and rollback steps at %[1]s/api/. If you are sure that they do, --yes waives this check.", address)
	}
	if r := p.refusal.Load(); r != nil {
		text += fmt.Sprintf("\nThe listener refused its %s %s: %s", r.Method, r.Target, r.Detail)
	}
	if p.failure != nil {
		return fmt.Sprintf("%v\nIf that is not the cause: %s", p.failure, text)
	}
	if p.lastReply.Status >= http.StatusBadRequest {
		text += fmt.Sprintf("\nIt answered with status %d.", p.lastReply.Status)
	}
	return text + fmt.Sprintf("\nIts last reply: %.400q", p.lastReply.Text)
}
