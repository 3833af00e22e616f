//go:build linux

// Command measure times the bench program against its performance targets, and prints a Markdown
// table. scripts/measure builds both programs and runs this one where there is only loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// session holds what the measurements share.
type session struct {
	bench  string  // the program
	peers  string  // the folder that scripts/peers-local prints, or ""
	size   float64 // multiplies every number of trials
	folder string  // scratch space
}

type measurement struct {
	name string
	take func(*session, context.Context) ([]row, error)
}

var measurements = []measurement{
	{"wire", (*session).overTheWire},
	{"inprocess", (*session).inProcess},
	{"slow", (*session).slowModel},
	{"scale", (*session).atScale},
}

func main() {
	var s session
	flag.StringVar(&s.bench, "bench", "", "absolute path of the bench `program`")
	flag.StringVar(&s.peers, "peers", "", "`folder` from scripts/peers-local; without it promptfoo and Inspect AI are left out")
	flag.Float64Var(&s.size, "size", 1, "`factor` on every number of trials; the targets are meant for 1")
	flag.Parse()
	if err := s.measure(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func (s *session) measure(names []string) (err error) {
	if s.bench == "" || s.size <= 0 {
		return errors.New("-bench is required, and -size must be above 0")
	}
	for _, name := range names {
		if !slices.ContainsFunc(measurements, func(m measurement) bool { return m.name == name }) {
			return fmt.Errorf("unknown measurement %q; use wire, inprocess, slow or scale", name)
		}
	}
	if s.folder, err = os.MkdirTemp("", "vlanbench-measure-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.folder)) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Printf("%s\n\n| measurement | result | target | |\n|---|---|---|---|\n", hardware())
	for _, m := range measurements {
		if len(names) > 0 && !slices.Contains(names, m.name) {
			continue
		}
		rows, err := m.take(s, ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		for _, r := range rows {
			fmt.Printf("| %s | %s | %s | %s |\n", r.what, r.result, r.target, r.verdict)
		}
	}
	return nil
}

func (s *session) trials(atFullSize int) int { return max(int(float64(atFullSize)*s.size), 2) }

func hardware() string {
	cpu, _ := os.ReadFile("/proc/cpuinfo") // the line is only a label, so it may have gaps
	load, _ := os.ReadFile("/proc/loadavg")
	_, model, _ := strings.Cut(string(cpu), "model name\t: ")
	model, _, _ = strings.Cut(model, "\n")
	lastMinute, _, _ := strings.Cut(string(load), " ")
	return fmt.Sprintf("%d cores of %s, %s, load average %s at the start", runtime.NumCPU(), model, runtime.Version(), lastMinute)
}

// row is a line of the table. One without a target only informs.
type row struct{ what, result, target, verdict string }

func atLeast(what, format string, value, target float64) row {
	return judged(what, format, "at least ", value, target, value >= target)
}

func atMost(what, format string, value, target float64) row {
	return judged(what, format, "at most ", value, target, value <= target)
}

func judged(what, format, bound string, value, target float64, met bool) row {
	r := row{what, fmt.Sprintf(format, value), bound + fmt.Sprintf(format, target), "**missed**"}
	if met {
		r.verdict = "met"
	}
	return r
}
