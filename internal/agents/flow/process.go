package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/agents/child"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

const (
	// maxLogBytes is how much a trial's process may print beside its answers.
	maxLogBytes = 32 << 20
	// exitWait is how long a process has to end by itself once its input is closed.
	exitWait = time.Second
)

// PerTrial reports whether the flow has no URL, and is started anew for each trial.
func (s Spec) PerTrial() bool { return s.Kind.protocol().process && s.URL == "" && s.Copies == nil }

// process is a command that serves one trial, over its standard input and output.
type process struct {
	*child.Process
	// stdout ends once the command and all that it started have.
	stdin, stdout *os.File
	// close ends the input, and then the command if that is not enough.
	close func() error
}

// startProcess runs a command with the trial's addresses, the flow's `env` and then more, as
// NAME=VALUE. The session ends it when the trial is over, and keeps its log.
//
// A protocol calls it in its first Say, so that a trial's timeout covers the start.
func (s *session) startProcess(line, folder string, more ...string) (*process, error) {
	env, err := s.spec.environment(s.listenerURL, s.token)
	if err != nil {
		return nil, failure.Input("agent %s: %w", s.spec.Name, err)
	}
	p, err := startPiped(child.Command{Line: line, Folder: folder, Env: append(env, more...), MaxOutput: maxLogBytes})
	if err != nil {
		return nil, failure.Service("`start` of agent %s cannot be run: %w", s.spec.Name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.processes = append(s.processes, p)
	return p, nil
}

func startPiped(c child.Command) (*process, error) {
	theirInput, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	stdout, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer theirOutput.Close()
	c.Stdin, c.Stdout = theirInput, theirOutput
	started, err := child.Start(c)
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	return &process{Process: started, stdin: stdin, stdout: stdout, close: sync.OnceValue(func() error {
		_ = stdin.Close() // A protocol's library may have closed it.
		select {
		case <-started.Ended():
		case <-time.After(exitWait):
		}
		err := started.Stop()
		// Its reader gets what is left, and no daemon that holds the pipe can keep it waiting.
		time.AfterFunc(exitWait, func() { _ = stdout.Close() })
		return err
	})}, nil
}

// died ends a process that can no longer answer, and says why it cannot.
func (p *process) died() error {
	if err := p.close(); err != nil {
		return err
	}
	if p.Flooded() {
		return fmt.Errorf("%w: its process printed more than %d MiB, and was stopped", patterns.ErrUnavailable, maxLogBytes>>20)
	}
	state, byItself := p.Wait()
	if !byItself {
		return fmt.Errorf("%w: its process closed its output before it replied", patterns.ErrUnavailable)
	}
	output := p.Output()
	last := output[strings.LastIndexByte(output, '\n')+1:]
	return fmt.Errorf("%w: its process ended (%s) before it replied; its last output: %.300s", patterns.ErrUnavailable, state, cmp.Or(last, "none"))
}

func (s *session) started() []*process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.processes
}

// endProcesses returns once nothing that the trial started is running.
func (s *session) endProcesses() (err error) {
	for _, p := range s.started() {
		err = errors.Join(err, p.close())
	}
	return err
}

// log is the end of what the trial's processes have printed beside their answers.
func (s *session) log() string {
	var logs []string
	for _, p := range s.started() {
		logs = append(logs, p.Output())
	}
	return strings.TrimSpace(strings.Join(logs, "\n"))
}

// becomeIdle reports whether, within the limit, all of the trial's processes can do nothing more without input.
func (s *session) becomeIdle(ctx context.Context, limit time.Duration) bool {
	busy := func(p *process) bool { return !p.Idle(p.stdin) }
	// Each look reads all of /proc, so they get rarer.
	for pause := 5 * time.Millisecond; len(s.started()) > 0 && pause <= min(limit, time.Second); pause *= 4 {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		if !slices.ContainsFunc(s.started(), busy) {
			return true
		}
	}
	return false
}

// whileRunning gives a context that also ends once all of the trial's processes have.
func (s *session) whileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for _, p := range s.started() {
			select {
			case <-p.Ended():
			case <-ctx.Done():
			}
			// A daemon that it has left may still write.
			for ctx.Err() == nil && p.AnyRunning() {
				time.Sleep(pollEvery)
			}
		}
	}()
	return ctx, cancel
}
