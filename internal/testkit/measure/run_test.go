//go:build linux

package main

import (
	"os"
	"path/filepath"
	"testing"

	"vlanbench/cli"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/sealed"
	"vlanbench/patterns/toolguarded"
	"vlanbench/patterns/validated"
)

// runInProcess is "bench run" without a process of its own, so that a profile can see it. It
// returns the number of trials, and how many passed.
func runInProcess(tb testing.TB, args ...string) (trials, passed int) {
	tb.Helper()
	scratch := tb.TempDir()
	output, err := os.Create(filepath.Join(scratch, "output"))
	if err != nil {
		tb.Fatal(err)
	}
	folder := filepath.Join(scratch, "run")
	savedArgs, stdout, stderr := os.Args, os.Stdout, os.Stderr
	os.Args, os.Stdout, os.Stderr = append([]string{"bench", "run", "--out", folder}, args...), output, output
	code := cli.Main(nodeagent.Pattern(), guarded.Pattern(), orchestrator.Plain(), orchestrator.Guarded(),
		toolguarded.Pattern(), passthrough.Pattern(), validated.Pattern(), sealed.Pattern())
	os.Args, os.Stdout, os.Stderr = savedArgs, stdout, stderr
	if err := output.Close(); err != nil || code != 0 {
		text, _ := os.ReadFile(output.Name())
		tb.Fatalf("exit %d, %v:\n%s", code, err, text)
	}
	if trials, passed, err = countTrials(folder); err != nil {
		tb.Fatal(err)
	}
	return trials, passed
}

func BenchmarkRun(b *testing.B) {
	wire := conversationFlags(serveMock(b, &mockModel{}), wireJobs)
	for name, args := range map[string][]string{
		"default":  nil,
		"flawless": {"--model", "flawless"},
		"wire":     append(wire, "--repeat", "1000"),
	} {
		b.Run(name, func(b *testing.B) {
			total := 0
			for b.Loop() {
				trials, _ := runInProcess(b, args...)
				total += trials
			}
			b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "trials/s")
		})
	}
}
