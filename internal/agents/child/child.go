// Package child runs a user's command so that it sees none of bench's credentials,
// and ends, with all that it has started, when bench does.
package child

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Command is a line for the shell, and what it runs with.
type Command struct {
	Line, Folder string
	// Env holds NAME=VALUE, beside the few variables that are inherited. Of two
	// with one name, the later counts.
	Env []string
	// Stdin defaults to no input.
	Stdin io.Reader
	// Stdout, if set, takes the standard output, and Output has only standard error.
	Stdout io.Writer
	// MaxOutput, if set, is how many bytes of Output the command may print before it is stopped.
	MaxOutput int
}

// Process is a started command, with all that it starts in turn. It is safe for
// concurrent use.
type Process struct {
	pid     int
	output  tail
	tree    tree
	stopped atomic.Bool

	// The rest is set once ended is closed.
	ended    chan struct{}
	state    *os.ProcessState
	byItself bool
}

// Start starts the command. When it ends, so does all that it left running, but
// for daemons, which run until Stop.
func Start(c Command) (*Process, error) {
	p := &Process{ended: make(chan struct{}), output: tail{limit: c.MaxOutput, full: make(chan struct{})}}
	command := shellCommand(c.Line)
	command.Dir, command.Env = c.Folder, append(inherited(), c.Env...)
	command.Stdin, command.Stdout, command.Stderr = c.Stdin, c.Stdout, &p.output
	if c.Stdout == nil {
		command.Stdout = &p.output
	}
	// A child that outlives the shell must not keep Wait from returning.
	command.WaitDelay = time.Second
	started, err := startTree(command)
	if err != nil {
		return nil, err
	}
	p.pid, p.tree = command.Process.Pid, started
	p.tree.end = sync.OnceValue(started.end)
	go func() {
		_ = command.Wait() // ProcessState says how it ended.
		p.state, p.byItself = command.ProcessState, !p.stopped.Load()
		close(p.ended)
		p.tree.endGroup()
	}()
	go func() {
		select {
		case <-p.output.full:
			_ = p.Stop() // The next Stop returns the same error.
		case <-p.ended:
		}
	}()
	return p, nil
}

// Ended is closed once the command has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Wait says how the command ended, and whether it did so before Stop was called.
func (p *Process) Wait() (state *os.ProcessState, byItself bool) {
	<-p.ended
	return p.state, p.byItself
}

// Output is the last lines that the command has printed, with secrets hidden.
func (p *Process) Output() string { return p.output.String() }

// Log adds to Output what the caller has read from Stdout, and has no other use for.
func (p *Process) Log(text []byte) { _, _ = p.output.Write(text) }

// Flooded reports whether the command has printed more than MaxOutput.
func (p *Process) Flooded() bool {
	select {
	case <-p.output.full:
		return true
	default:
		return false
	}
}

// Stop ends the command and all that it started, and waits for that.
func (p *Process) Stop() error {
	p.stopped.Store(true)
	if err := p.tree.end(); err != nil {
		return fmt.Errorf("stopping a started command: %w", err)
	}
	<-p.ended
	return nil
}
