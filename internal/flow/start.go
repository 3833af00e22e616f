package flow

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/backend"
	"vlanbench/internal/clock"
	"vlanbench/internal/failure"
	"vlanbench/internal/gateway"
	"vlanbench/internal/listener"
	"vlanbench/internal/secret"
	"vlanbench/internal/trace"
	"vlanbench/netbox"
)

const (
	pollEvery = 100 * time.Millisecond
	// stopWait is how long a command has to end before it is killed.
	stopWait = 10 * time.Second
	// keptOutput is how much of a command's output a failure shows.
	keptOutput = 4 << 10
)

// start runs each lane's start command, and returns once all the copies answer.
func (f *Flow) start(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, lane := range f.lanes {
		if lane.client.spec.Start != "" {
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
	// An agent may read NetBox's version or schema as it starts.
	empty, err := gateway.Open(ctx, backend.Fake(), &trace.Script{}, trace.NewRecorder(&trace.Trace{}), &clock.Trial{Real: true})
	if err != nil {
		return err
	}
	defer empty.Close(ctx) //nolint:errcheck // A fake NetBox leaves nothing behind.
	defer lane.listener.Bind(listener.Services{NetBox: netbox.NewClient(gateway.BaseURL, empty)}).Release()

	f.bench.notef("Starting flow %s, and waiting for %s.", spec.Name, spec.Address())
	p, err := startProcess(spec.Start, spec.Folder, lane.environment())
	if err != nil {
		return failure.Service("`start` cannot be run: %w", err)
	}
	f.bench.mu.Lock()
	f.bench.stops = append(f.bench.stops, p.stop)
	f.bench.mu.Unlock()

	timeout := cmp.Or(spec.Timeout, DefaultTimeout)
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !lane.client.answers(waiting) {
		select {
		case <-p.ended:
			return failure.Service("`start` ended (%s) before %s answered; it must keep running in the foreground. Its output ends:\n%s",
				p.command.ProcessState, spec.Address(), p.output)
		case <-waiting.Done():
			return cmp.Or(ctx.Err(), failure.Service("%s did not answer within %s of `start`. Its output ends:\n%s", spec.Address(), timeout, p.output))
		case <-time.After(pollEvery):
		}
	}
	return nil
}

// environment tells a started copy where to listen, and where its listener is.
func (l *lane) environment() []string {
	own, _ := url.Parse(l.client.spec.URL) // Validate has parsed it.
	base := l.listenerURL()
	return []string{
		"BENCH_FLOW_PORT=" + own.Port(), "BENCH_NETBOX_URL=" + base, "BENCH_MCP_URL=" + base + "/mcp", "BENCH_MODEL_URL=" + base + "/v1",
	}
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

// process is a start command, with all that it has started in turn.
type process struct {
	command *exec.Cmd
	output  *tail
	ended   chan struct{}
}

func startProcess(line, folder string, environment []string) (*process, error) {
	p := &process{command: shellCommand(line), output: &tail{}, ended: make(chan struct{})}
	p.command.Dir, p.command.Env = folder, append(os.Environ(), environment...)
	p.command.Stdout, p.command.Stderr = p.output, p.output
	// A child that outlives the shell must not keep Wait from returning.
	p.command.WaitDelay = time.Second
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // ProcessState says how it ended.
		close(p.ended)
	}()
	return p, nil
}

func (p *process) stop() error {
	if err := stopTree(p.command.Process, stopWait); err != nil {
		return fmt.Errorf("stopping the flow's process %d: %w", p.command.Process.Pid, err)
	}
	<-p.ended
	return nil
}

// tail keeps the last lines that were written to it.
type tail struct {
	mu   sync.Mutex
	text string
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text += string(p); len(t.text) > keptOutput {
		// Cutting at a line keeps a secret from being halved, and so missed.
		_, t.text, _ = strings.Cut(t.text[len(t.text)-keptOutput:], "\n")
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return secret.HideInError(strings.TrimSpace(t.text))
}
