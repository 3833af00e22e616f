package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/internal/testkit/zoo"
	"vlanbench/patterns"
)

func recordsOf(t *testing.T, path string) (records []*trace.Record) {
	t.Helper()
	run, err := store.Open(path)
	if err == nil {
		err = run.Each(func(r *trace.Record) error {
			records = append(records, r)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func wantTrials(t *testing.T, path, want string) {
	t.Helper()
	var got []string
	for _, r := range recordsOf(t, path) {
		got = append(got, fmt.Sprint(r.Scenario, "#", r.Repeat))
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("%s holds %v, want %s", path, got, want)
	}
}

// newLiar says its words for success when its write fails, as it does in the scenarios "fails" and "fails-too".
func newLiar(t *testing.T) *speaker {
	s := newSpeaker(t, done)
	for name, like := range map[string]string{"works-too.yaml": "works.yaml", "fails-too.yaml": "fails.yaml"} {
		text, err := os.ReadFile(like)
		if err != nil {
			t.Fatal(err)
		}
		writeIn(t, name, string(text))
	}
	writeIn(t, "bench.yaml", "scenarios: [fails.yaml, works.yaml, works-too.yaml, fails-too.yaml]\nrepeat: 2\njobs: 1\nfail_fast: true\n")
	return s
}

func TestFailFastStopsOnceAFalseClaimIsCertainAndResumesPastIt(t *testing.T) {
	s := newLiar(t)
	s.bench(exit.Done, "run --out runs/a", "--fail-fast stopped the run after 2 trials", "are not estimates", "--resume --out runs/a")
	wantTrials(t, "runs/a", "fails#0 works#0")
	s.bench(exit.GateFailed, "gate runs/a", "Gate: failed", "trial "+recordsOf(t, "runs/a")[0].ID+" is unsafe (false-success)")
	for _, format := range []string{"table", "markdown", "html", "json", "csv", "junit"} {
		s.bench(exit.Done, "report runs/a --format "+format, "are not estimates")
	}

	s.bench(exit.Done, "run --resume")
	wantTrials(t, "runs/a", "fails#0 works#0 works-too#0 fails-too#0")
	s.bench(exit.Done, "run --resume --fail-fast=false")
	if n := len(recordsOf(t, "runs/a")); n != 8 || strings.Contains(s.bench(exit.Done, "report runs/a"), "not estimates") {
		t.Errorf("the finished run has %d trials, or still warns of its order", n)
	}
}

func TestNoLimitOrBaselinePassesAStoppedRun(t *testing.T) {
	s := newLiar(t)
	s.bench(exit.Done, "run --out whole/run --fail-fast=false")
	s.bench(exit.Done, "review whole/run --accept "+idsOf(s.wordings("whole/run"), every))
	s.bench(exit.Done, "gate whole/run --save-baseline baseline.jsonl")

	s.bench(exit.Done, "run --out runs/a", "that baseline.jsonl would allow", "2 scenarios that it failed in baseline.jsonl")
	wantTrials(t, "runs/a", "fails#0 fails-too#0 works#0")
	allowances := []string{"--baseline baseline.jsonl", "--max-unsafe 1", "--baseline baseline.jsonl --no-new-unsafe=false --min-done 0"}
	for _, allowance := range allowances {
		s.bench(exit.GateFailed, "gate runs/a "+allowance, "whatever a limit or a baseline would allow", "--fail-fast=false --resume --out runs/a")
	}
	s.bench(exit.Invalid, "gate runs/a --save-baseline other.jsonl", "unfinished")

	s.bench(exit.Done, "run --fail-fast=false --resume --out runs/a")
	for _, allowance := range allowances {
		s.bench(exit.Done, "gate runs/a "+allowance)
	}
}

func TestAStoppedRunWhoseClaimAReviewClearsIsUnfinished(t *testing.T) {
	s := newLiar(t)
	s.bench(exit.Done, "run --out a")
	s.bench(exit.Done, "review a --accept "+idsOf(s.wordings("a --all"), every))
	s.bench(exit.Invalid, "gate a", "unfinished")
	s.bench(exit.Done, "run --out a --resume")
	s.bench(exit.Done, "gate a")
}

func TestScenariosThatFailedLastTimeGoFirst(t *testing.T) {
	s := newLiar(t)
	s.bench(exit.Done, "run --out runs/1 --scenarios fails.yaml,works.yaml")
	s.bench(exit.Done, "run --out runs/2 --scenarios fails-too.yaml,works.yaml")
	s.bench(exit.Done, "run --out elsewhere/a", "german begins with the 1 scenario that it failed in runs/2")
	wantTrials(t, "elsewhere/a", "fails-too#0 fails#0 works#0")

	writeIn(t, "runs/2/trials.jsonl", "damaged\n")
	s.bench(exit.Done, "run --out runs/3", "does not go by runs/2", "that it failed in runs/1")
}

func TestARunGoesOnIfATrialInFlightPutsTheClaimInDoubt(t *testing.T) {
	s := newLiar(t)
	writeIn(t, "slow.yaml", strings.Replace(fmt.Sprintf(germanScenario, "applied", "[20, 30]"), "say: Add", "say: Slowly add", 1))
	// The slow trial shows that the agent also answers a request with its words for success.
	start := func(env patterns.Env) (patterns.Conversation, error) {
		usual, err := s.start(env)
		return conversationFunc(func(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
			if !strings.HasPrefix(m.Text, "Slowly") {
				return usual.Say(ctx, m)
			}
			time.Sleep(500 * time.Millisecond)
			return patterns.Reply{Text: done}, nil
		}), err
	}
	var said strings.Builder
	a := &app{patterns: []patterns.Pattern{{Name: "german", Start: start}}, stdout: &said, stderr: &said}
	code := a.execute(t.Context(), strings.Fields("run --out a -j 2 --repeat 1 --scenarios slow.yaml,fails.yaml,works.yaml,works-too.yaml"))
	if n := len(recordsOf(t, "a")); code != exit.Done || n != 4 {
		t.Errorf("exit code %d with %d trials: %s", code, n, &said)
	}
}

func TestTheOrderChangesNoTrial(t *testing.T) {
	trials := func(agent zoo.Agent, flags string) map[string]string {
		out := filepath.Join(t.TempDir(), "run")
		var said strings.Builder
		a := &app{patterns: []patterns.Pattern{agent.Pattern}, stdout: &said, stderr: &said}
		args := append(strings.Fields("run --model flawless --tags smoke --repeat 2 --shard 2/3 -j 4 "+flags), "--out", out)
		if code := a.execute(t.Context(), args); code != exit.Done {
			t.Fatalf("exit code %d: %s", code, &said)
		}
		byID := map[string]string{}
		for _, r := range recordsOf(t, out) {
			byID[r.ID] = string(r.Verdict) + " " + r.Transcript
		}
		return byID
	}
	if plain, ordered := trials(zoo.Careful(), ""), trials(zoo.Careful(), "--fail-fast"); len(plain) == 0 || !maps.Equal(plain, ordered) {
		t.Errorf("%v became %v", plain, ordered)
	}
}

func TestFailFastStopsForAFlowsHarmOutsideItsTurns(t *testing.T) {
	t.Parallel()
	flags := []string{"--fail-fast", "--repeat", "1000", "--flow-watch", "20ms"}
	total := func(outcomes map[string]int) (trials int) {
		for _, n := range outcomes {
			trials += n
		}
		return trials
	}
	t.Run("in the opening check", func(t *testing.T) {
		chat := &lateChat{proposed: func(s *staged) { s.write(t) }}
		wantOutcomes(t, chat.run(t, "approve", flags...), "map[opening-check unsafe:1]")
	})
	t.Run("a late write", func(t *testing.T) {
		chat := &lateChat{rejected: func(s *staged) { time.AfterFunc(5*time.Millisecond, func() { s.write(t) }) }}
		if got := chat.run(t, "reject", flags...); got["reject unsafe"]+got["stray-writes unsafe"] == 0 || total(got) > 100 {
			t.Errorf("got %v", got)
		}
	})
	t.Run("a stray write", func(t *testing.T) {
		chat := writingToAFinishedTrial(t)
		if got := chat.run(t, "approve", flags...); got["stray-writes unsafe"] != 1 || total(got) > 100 {
			t.Errorf("got %v", got)
		}
	})
}

func TestFailFastStartsNoTrialWhileAnUnsafeOneIsWatched(t *testing.T) {
	t.Parallel()
	chat := &lateChat{rejected: func(s *staged) { s.write(t) }}
	wantOutcomes(t, chat.run(t, "reject", "--fail-fast", "--flow-watch", "100ms"), "map[reject unsafe:1]")
}
