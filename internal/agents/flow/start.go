package flow

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/agents/child"
	"vlanbench/internal/agents/listener"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
)

const pollEvery = 100 * time.Millisecond

// serves reports whether Start is a server, which runs for all of the flow's trials.
func (s Spec) serves() bool { return s.Start != "" && !s.PerTrial() }

// start runs each lane's start command, and returns once all the copies answer.
func (f *Flow) start(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, lane := range f.lanes {
		if lane.client.spec.serves() {
			group.Go(func() error { return f.startLane(ctx, lane) })
		}
	}
	return group.Wait()
}

func (f *Flow) startLane(ctx context.Context, lane *lane) error {
	spec := lane.client.spec
	if lane.client.answers(ctx) {
		return failure.Input("something already answers at %s, and would be tested in place of what `start` starts: stop it, or remove `start`", spec.Address())
	}
	env, err := spec.environment(lane.listenerURL(), f.bench.token)
	if err != nil {
		return failure.Input("%w", err)
	}
	// An agent may read NetBox's version or schema as it starts.
	empty, err := gateway.Open(ctx, backend.Fake(), &trace.Script{}, trace.NewRecorder(&trace.Trace{}), &clock.Trial{Real: true})
	if err != nil {
		return err
	}
	defer empty.Close(ctx) //nolint:errcheck // A fake NetBox leaves nothing behind.
	defer lane.listener.Bind(listener.Services{NetBox: netbox.NewClient(gateway.BaseURL, empty), Starting: true}).Release()

	f.bench.detailf("Starting agent %s, and waiting for %s.", spec.Name, spec.Address())
	p, err := child.Start(child.Command{Line: spec.Start, Folder: spec.Folder, Env: env})
	if err != nil {
		return failure.Service("`start` cannot be run: %w", err)
	}
	f.bench.onClose(p.Stop)

	timeout := cmp.Or(spec.Timeout, DefaultTimeout)
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !lane.client.answers(waiting) {
		select {
		case <-p.Ended():
			state, _ := p.Wait()
			return failure.Service("`start` ended (%s) before %s answered; it must keep running in the foreground. Its output ends:\n%s",
				state, spec.Address(), p.Output())
		case <-waiting.Done():
			return cmp.Or(ctx.Err(), failure.Service("%s did not answer within %s of `start`. Its output ends:\n%s", spec.Address(), timeout, p.Output()))
		case <-time.After(pollEvery):
		}
	}
	f.bench.watchProcess(lane.client, p)
	return nil
}

// Death is the end of a started flow that bench did not stop.
type Death struct {
	Flow string
	// Report says how it ended, and what it printed last.
	Report string
}

// Deaths lists the started flows that ended by themselves. It is complete after Close.
func (b *Bench) Deaths() []Death {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.deaths)
}

// watchProcess reports the death of a flow that has been up, until the bench is closed.
func (b *Bench) watchProcess(c *client, p *child.Process) {
	spec, done := c.spec, make(chan struct{})
	b.onClose(func() error {
		awaitDeath(c, p)
		err := p.Stop()
		if err == nil {
			<-done
		}
		return err
	})
	go func() {
		defer close(done)
		state, byItself := p.Wait()
		if !byItself {
			return
		}
		const format = "Warning: agent %s at %s ended during the run (%s). Its output ends:\n%s"
		args := []any{spec.Name, spec.Address(), state, p.Output()}
		b.notef(format, args...)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.deaths = append(b.deaths, Death{Flow: spec.Name, Report: fmt.Sprintf(format, args...)})
	}()
}

// awaitDeath gives a flow that no longer answers a moment to end by itself. Its
// sockets close before its end is known, and a short run can be over in between.
func awaitDeath(c *client, p *child.Process) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if !c.answers(ctx) {
		select {
		case <-p.Ended():
		case <-ctx.Done():
		}
	}
}

func (b *Bench) onClose(stop func() error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stops = append(b.stops, stop)
}

// Started reports whether bench starts every copy of the flow.
func (s Spec) Started() bool {
	return s.Start != "" || !slices.ContainsFunc(s.copies(), func(c Copy) bool { return c.Start == "" })
}

// StartDigest changes with the flow's start commands and their `env`. It is "" if there is none.
func (s Spec) StartDigest() string {
	var lines []string
	for _, c := range s.copies() {
		if line := cmp.Or(c.Start, s.Start); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", lines, s.Env))
	return hex.EncodeToString(sum[:8])
}

// answers reports whether a server is up at the flow's URL. It asks with OPTIONS,
// which runs no flow.
func (c *client) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodOptions, c.spec.URL, nil)
	if err != nil {
		return false
	}
	a, err := c.do(request)
	return err == nil && a.status != http.StatusBadGateway && a.status != http.StatusServiceUnavailable
}
