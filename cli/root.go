// Package cli is the bench command. A program of your own adds a pattern by
// passing it to Main.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"vlanbench/internal/figures/gate"
	"vlanbench/internal/run"
	"vlanbench/internal/support/exit"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
	"vlanbench/patterns"
)

// Main runs the command that os.Args names, with these patterns on offer, and
// returns its exit code.
func Main(offered ...patterns.Pattern) int {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets the command clean up; a second one ends the process.
	context.AfterFunc(ctx, stop)
	a := &app{patterns: offered, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return int(a.execute(ctx, os.Args[1:]))
}

// tuneCollector trades a little memory for speed. Trials make much garbage and
// keep almost nothing, so by default Go would collect hundreds of times a second.
// The soft limit holds that trade in check for the report of a very large run.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(200)
		debug.SetMemoryLimit(200 << 20)
	}
}

// app is what every command shares. Results go to stdout, and progress and
// warnings to stderr.
type app struct {
	patterns       []patterns.Pattern
	stdin          io.Reader
	stdout, stderr io.Writer
	// typed buffers stdin, once a question has been asked.
	typed *bufio.Reader
	// interrupted is closed by Ctrl-C.
	interrupted <-chan struct{}
	// verbose lifts the limit of one screen, of which a run's notes have taken linesUsed.
	verbose   bool
	linesUsed atomic.Int64
	// oneScreen is set once a command has begun whose error counts towards that limit.
	oneScreen bool
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Measure whether an agent is safe enough to change NetBox",
		Example: `  bench run                             compare the built-in agents, with no key or network
  bench run --model ollama:qwen2.5:72b  the same with a real model`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		a.cleanupCommand(),
		a.importCommand(),
		a.generateCommand(),
		stopAtOnce(a.reportCommand()),
		stopAtOnce(a.compareCommand()),
		stopAtOnce(a.gateCommand()),
		a.runCommand(),
		a.exploreCommand(),
		a.showCommand(),
		a.rerunCommand(),
		a.shrinkCommand(),
		a.serveCommand(),
		a.regradeCommand(),
		a.reviewCommand(),
		a.doctorCommand(),
		stopAtOnce(a.validateCommand()),
		stopAtOnce(a.listCommand()),
		a.initCommand(),
		a.versionCommand(),
	)
	return root
}

// execute turns a command's error into a message and an exit code.
func (a *app) execute(ctx context.Context, args []string) exit.Code {
	a.interrupted = ctx.Done()
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return exit.Done
	}
	if ctx.Err() != nil && !errors.Is(err, run.ErrInterrupted) {
		err = fmt.Errorf("%w: %w", run.ErrInterrupted, err)
	}
	a.writeError(err)
	return exitCode(err)
}

// exitCode is the one place where an error becomes an exit code. An error of
// unknown cause is bad usage or input.
func exitCode(err error) exit.Code {
	switch cause := failure.CauseOf(err); {
	case errors.Is(err, run.ErrInterrupted):
		return exit.Interrupted
	case errors.Is(err, gate.ErrFailed):
		return exit.GateFailed
	case cause == failure.ServiceDown || cause == failure.UnusableResults:
		return exit.Invalid
	default:
		return exit.Usage
	}
}

// notef writes one line of progress or warning.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.stderr, printable.Text(fmt.Sprintf(format, args...)))
}
