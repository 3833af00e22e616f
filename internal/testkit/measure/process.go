//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// cost is what one process took.
type cost struct {
	seconds, cpuSeconds float64
	megabytes           float64 // peak resident memory
}

// run times a program in the scratch folder. It sees no variables but PATH and those given, so that
// no key or server of the user's is involved.
func (s *session) run(ctx context.Context, env []string, program string, args ...string) (cost, error) {
	// Linux starts a child's peak memory at its parent's, so bring this process's down first.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return cost{}, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = s.folder
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.folder}, env...)
	fmt.Fprintln(os.Stderr, "measure:", filepath.Base(program), args)
	began := time.Now()
	output, err := cmd.CombinedOutput()
	elapsed := time.Since(began)
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, output[max(len(output)-2000, 0):])
	}
	state := cmd.ProcessState
	return cost{
		seconds:    elapsed.Seconds(),
		cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
		megabytes:  float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6,
	}, nil
}

// benchRun is a finished "bench run".
type benchRun struct {
	cost
	folder         string
	trials, passed int
}

func (r benchRun) rate() float64 { return float64(r.trials) / r.seconds }

// runBench runs trials into a new folder. The counts come from the records, not from the request.
func (s *session) runBench(ctx context.Context, env []string, repeat int, args ...string) (r benchRun, err error) {
	parent, err := os.MkdirTemp(s.folder, "")
	if err != nil {
		return r, err
	}
	r.folder = filepath.Join(parent, "run")
	args = append([]string{"run", "--repeat", strconv.Itoa(repeat), "--out", r.folder}, args...)
	if r.cost, err = s.run(ctx, env, s.bench, args...); err != nil {
		return r, err
	}
	r.trials, r.passed, err = countTrials(r.folder)
	return r, err
}

func countTrials(folder string) (trials, passed int, err error) {
	run, err := store.Open(folder)
	if err != nil {
		return 0, 0, err
	}
	err = run.Each(func(record *trace.Record) error {
		trials++
		if record.Verdict == trace.Pass {
			passed++
		}
		return nil
	})
	return trials, passed, err
}
