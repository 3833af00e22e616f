package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

// process is a bench command that runs in the background.
type process struct {
	*exec.Cmd
	output bytes.Buffer
	ended  chan struct{}
}

func start(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), "bench", args...), ended: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = dir, &p.output, &p.output
	p.Env = append(os.Environ(), "OPENAI_API_KEY=")
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // The tests look at the exit code.
		close(p.ended)
	}()
	return p
}

func (p *process) mustExit(t *testing.T, code int) string {
	t.Helper()
	if <-p.ended; p.ProcessState.ExitCode() != code {
		t.Fatalf("%v: exit code %d, want %d\n%s", p.Args, p.ProcessState.ExitCode(), code, &p.output)
	}
	return p.output.String()
}

// tripwire lets a test act at a given request to a model's server, and holds
// that request until it has.
type tripwire struct {
	left           atomic.Int64
	tripped, acted chan struct{}
}

func newTripwire() *tripwire {
	return &tripwire{tripped: make(chan struct{}), acted: make(chan struct{})}
}

func (w *tripwire) observe() {
	if w.left.Add(-1) == 0 {
		w.tripped <- struct{}{}
		<-w.acted
	}
}

func (w *tripwire) await(t *testing.T, p *process, act func()) {
	t.Helper()
	select {
	case <-w.tripped:
		act()
		w.acted <- struct{}{}
	case <-p.ended:
		t.Fatalf("the run ended too soon:\n%s", &p.output)
	}
}

func (p *process) kill() {
	_ = p.Process.Kill() // It may have ended already.
	<-p.ended
}

func sweepArgs(baseURL string, more ...string) []string {
	return append([]string{"run", "--patterns", "plain-orchestrator,guarded-orchestrator", "--scenarios", "add-vlan",
		"--model", "openai:mock", "--base-url", baseURL, "--temperature", "0,0.7", "--repeat", "20", "-j", "3"}, more...)
}

func wantSameRecords(t *testing.T, whole string, parts ...string) {
	t.Helper()
	if diff, err := diffRecords(whole, parts...); diff != "" || err != nil {
		t.Errorf("the records are not those of an unbroken run: %v\n%s", err, diff)
	}
}

// savedTrials returns the ID and the usage in each whole line of a run's records. The usage holds
// the trial's time, so a trial that was run again has another.
func savedTrials(t *testing.T, run string) (trials []string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(run, "trials.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(data), "\n")
	for _, line := range lines[:len(lines)-1] {
		if gjson.Get(line, "usage.seconds").Num == 0 {
			t.Fatalf("a record has no time: %s", line)
		}
		trials = append(trials, gjson.Get(line, "[id,usage]").Raw)
	}
	return trials
}

func TestARunKilledAtRandomPointsResumesToTheSameRecords(t *testing.T) {
	dir, wire := t.TempDir(), newTripwire()
	server := newModelServer(wire.observe)
	defer server.Close()
	start(t, dir, sweepArgs(server.URL, "--out", "whole")...).mustExit(t, 0)

	broken, args := filepath.Join(dir, "broken"), sweepArgs(server.URL, "--out", "broken", "--resume")
	random := rand.New(rand.NewPCG(7, 11))
	var saved []string
	for round := range int64(6) {
		// The later rounds outlast three trials, so some trial is surely saved before a kill.
		wire.left.Store(1 + 6*round + random.Int64N(12))
		p := start(t, dir, args...)
		wire.await(t, p, p.kill)
		saved = append(saved, savedTrials(t, broken)...)
	}
	start(t, dir, args...).mustExit(t, 0)

	wantSameRecords(t, filepath.Join(dir, "whole"), broken)
	final := savedTrials(t, broken)
	if len(saved) == 0 || slices.ContainsFunc(saved, func(line string) bool { return !slices.Contains(final, line) }) {
		t.Errorf("of %d trials that were saved before a kill, some were lost or run again", len(saved))
	}
	if output := start(t, dir, "regrade", "broken").mustExit(t, 0); !strings.Contains(output, "Regraded 80 trials: 0 verdicts changed") {
		t.Errorf("not every trial has its own trace: %s", output)
	}
}

func TestASecondWriterIsRefusedAndCtrlCExits130(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	dir, wire := t.TempDir(), newTripwire()
	server := newModelServer(wire.observe)
	defer server.Close()
	args := sweepArgs(server.URL, "--out", "run", "--resume")
	wire.left.Store(20)
	first := start(t, dir, args...)
	var refusal string
	wire.await(t, first, func() {
		second := start(t, dir, args...)
		<-second.ended
		refusal = second.output.String()
		_ = first.Process.Signal(os.Interrupt) // The exit code shows whether it arrived.
		<-first.ended
	})
	if !strings.Contains(refusal, "another process is writing") {
		t.Errorf("the second writer said %q", refusal)
	}
	if output := first.mustExit(t, 130); !strings.Contains(output, "--resume --out run") {
		t.Errorf("an interrupted run said %q", output)
	}
	if lines := strings.Join(savedTrials(t, filepath.Join(dir, "run")), "\n"); strings.Contains(lines, `"verdict":"error"`) {
		t.Errorf("an interrupted trial was recorded:\n%s", lines)
	}
}

func TestFourShardsSurviveTheDeathOfAShardAndOfAServer(t *testing.T) {
	dir, shardWire, serverWire := t.TempDir(), newTripwire(), newTripwire()
	lasting, dying := newModelServer(shardWire.observe), newModelServer(serverWire.observe)
	defer lasting.Close()
	defer dying.Close()
	start(t, dir, sweepArgs(lasting.URL, "--out", "whole")...).mustExit(t, 0)
	shard := func(i int) *process {
		return start(t, dir, sweepArgs(lasting.URL+","+dying.URL, "--shard", fmt.Sprint(i, "/4"), "--out", fmt.Sprint("shard-", i), "--resume")...)
	}

	// The first shard runs alone until its trip, so that the held request is surely its own.
	shardWire.left.Store(8)
	victim := shard(1)
	var others []*process
	shardWire.await(t, victim, func() {
		serverWire.left.Store(30)
		others = []*process{shard(2), shard(3), shard(4)}
		victim.kill()
	})
	<-serverWire.tripped
	_ = dying.Listener.Close() // Close would wait for the held request.
	dying.CloseClientConnections()
	serverWire.acted <- struct{}{}
	for _, p := range others {
		p.mustExit(t, 0)
	}

	var parts []string
	for i := 1; i <= 4; i++ {
		parts = append(parts, filepath.Join(dir, fmt.Sprint("shard-", i)))
	}
	if output := start(t, dir, append([]string{"gate", "--max-unsafe", "1"}, parts...)...).mustExit(t, 3); !strings.Contains(output, "shard 1/4") {
		t.Errorf("the gate does not name the unfinished shard: %s", output)
	}
	shard(1).mustExit(t, 0)
	wantSameRecords(t, filepath.Join(dir, "whole"), parts...)
}
