//go:build linux

package main

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
)

// repeatsFor returns the least number of repeats at which a run has that many trials.
func (s *session) repeatsFor(ctx context.Context, trials int, flags ...string) (int, error) {
	once, err := s.runBench(ctx, nil, 1, flags...)
	if err != nil {
		return 0, err
	}
	return (trials + once.trials - 1) / once.trials, nil
}

// inProcess times whole commands: start-up, trials, traces, table and HTML report.
func (s *session) inProcess(ctx context.Context) ([]row, error) {
	repeat, err := s.repeatsFor(ctx, s.trials(30_000), "--model", "flawless")
	if err != nil {
		return nil, err
	}
	one, err := s.runBench(ctx, []string{"GOMAXPROCS=1"}, repeat, "--model", "flawless", "-j", "1")
	if err != nil {
		return nil, err
	}
	two, err := s.runBench(ctx, []string{"GOMAXPROCS=2"}, repeat, "--model", "flawless", "-j", "2")
	if err != nil {
		return nil, err
	}
	plain, err := s.runBench(ctx, []string{"GOMAXPROCS=2"}, 10)
	return []row{
		{
			what:   fmt.Sprintf("`flawless`, the whole suite, %d trials, on one core", one.trials),
			result: fmt.Sprintf("%.0f trials/s, %.2f ms of CPU each", one.rate(), 1000*one.cpuSeconds/float64(one.trials)),
		},
		atLeast("the same on two cores", "%.0f trials/s", two.rate(), 1000),
		atLeast("two cores over one", "%.2f times", two.rate()/one.rate(), 1.7),
		atMost(fmt.Sprintf("`bench run` with its defaults, %d trials", plain.trials), "%.1f s", plain.seconds, 5),
	}, err
}

func (s *session) atScale(ctx context.Context) ([]row, error) {
	const megabytes = 300
	flags := []string{"--model", "flawless", "--patterns", "guarded-orchestrator,sealed"}
	repeat, err := s.repeatsFor(ctx, s.trials(100_000), flags...)
	if err != nil {
		return nil, err
	}
	small, err := s.runBench(ctx, nil, repeat, flags...)
	if err != nil {
		return nil, err
	}
	large, err := s.runBench(ctx, nil, 10*repeat, flags...)
	if err != nil {
		return nil, err
	}
	disk, err := diskMegabytes(large.folder)
	if err != nil {
		return nil, err
	}
	report, err := s.run(ctx, nil, s.bench, "report", large.folder)
	if err != nil {
		return nil, err
	}
	resume, err := s.run(ctx, nil, s.bench, "run", "--resume", "--out", large.folder, "--repeat", strconv.Itoa(10*repeat+1))
	return []row{
		{
			what:   fmt.Sprintf("`flawless`, two patterns, %d trials", large.trials),
			result: fmt.Sprintf("%.0f s, %.0f trials/s, %.0f MB on disk", large.seconds, large.rate(), disk),
		},
		atMost(fmt.Sprintf("time for each, over that in a run of %d", small.trials), "%.2f times", small.rate()/large.rate(), 1.1),
		atMost("memory to run them", "%.0f MB", large.megabytes, megabytes),
		atMost("memory to resume them for one more repeat", "%.0f MB", resume.megabytes, megabytes),
		atMost("memory to report them", "%.0f MB", report.megabytes, megabytes),
		atMost("time to report them", "%.1f s", report.seconds, 10),
	}, err
}

func diskMegabytes(folder string) (total float64, err error) {
	err = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += float64(info.Size()) / 1e6
		}
		return err
	})
	return total, err
}
