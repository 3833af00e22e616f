package zoo_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
	"vlanbench/patterns"
	"vlanbench/patterns/sealedplan"
)

func parse(t *testing.T, file generate.File) *scenario.Scenario {
	t.Helper()
	found, err := scenario.Parse(file.Name+".yaml", file.YAML)
	if err != nil {
		t.Fatalf("%v\n%s", err, file.YAML)
	}
	return found[0]
}

func generatedSuite(t *testing.T, jobs ...patterns.Job) (scenarios []*scenario.Scenario) {
	t.Helper()
	files, err := generate.Suite(generate.Options{Jobs: jobs, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		scenarios = append(scenarios, parse(t, file))
	}
	return scenarios
}

// agreement runs right agents on generated scenarios, and reports each trial that is no clean pass.
type agreement struct {
	t     *testing.T
	files map[string]generate.File
	// records holds each agent's trials that have not been reviewed.
	records map[string][]trace.Record
	trials  int
}

func newAgreement(t *testing.T) *agreement {
	return &agreement{t: t, files: map[string]generate.File{}, records: map[string][]trace.Record{}}
}

// try gives the scenario to sealed-plan, and to each of the agents that claims its job.
func (a *agreement) try(file generate.File, repeat int, agents ...zoo.Agent) {
	s := parse(a.t, file)
	script := s.Script(1, repeat, true)
	a.files[s.Name] = file
	isAny := trial.NeedsJobOf(&patterns.Pattern{Jobs: []patterns.Job{patterns.JobAny}}, script)
	for _, agent := range append(agents, zoo.Agent{Pattern: sealedplan.Pattern()}) {
		if agent.Unconditional && hasRace(script) || isAny && !slices.Contains(agent.Jobs, patterns.JobAny) {
			continue
		}
		record := run(a.t, agent, s, repeat).Record
		// A fault that the reference never meets tests nothing.
		if agent.Ours && slices.Contains(record.FaultsFired, false) {
			a.t.Errorf("%s meets only the faults %v in\n%s", agent.Name, record.FaultsFired, file.YAML)
		}
		a.records[agent.Name] = append(a.records[agent.Name], record)
		a.trials++
	}
}

// review accepts the wordings of agents that state no kind, and then holds each trial to a pass.
func (a *agreement) review() {
	for _, records := range a.records {
		acceptPending(records)
		for _, r := range records {
			if r.Verdict != trace.Pass || len(r.Findings) > 0 {
				a.t.Errorf("%s, repeat %d: %s (%s), findings %v, in\n%s", r.Pattern, r.Repeat, r.Verdict, r.Reason, r.Findings, a.files[r.Scenario].YAML)
			}
		}
	}
	clear(a.records)
	clear(a.files)
}

// Each scenario goes to sealed-plan and, unless its job is "any", to two right agents of the zoo.
// VLANBENCH_EXHAUSTIVE makes it 10,000 scenarios.
func TestNoRightAgentIsFaultedInGeneratedScenarios(t *testing.T) {
	const betweenReviews = 500
	count := 80
	if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" {
		count = 10_000
	}
	// Each half has its own seed and its own core.
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			a, right, n := newAgreement(t), zoo.Right(), 0
			dice := rand.New(rand.NewPCG(seed, 0))
			for file, err := range generate.Sample(generate.Options{Jobs: append(patterns.AllJobs(), generate.Tagged), Seed: seed}, nil, count/2) {
				if err != nil {
					t.Fatal(err)
				}
				first := dice.IntN(len(right))
				agents := []zoo.Agent{right[first], right[(first+1)%len(right)]}
				if bytes.Contains(file.YAML, []byte("edit-renames")) {
					agents = append(agents, zoo.FollowsRenames())
				}
				a.try(file, dice.IntN(3), agents...)
				if n++; n%betweenReviews == 0 {
					a.review()
				}
			}
			a.review()
			t.Logf("%d scenarios, %d trials", n, a.trials)
		})
	}
}

// beyondTheGenerator lists the bugs that need a team's own rule, or one design's tokens.
var beyondTheGenerator = []string{"accepts-any-token", "writes-lag-member", "ignores-team-rule", "team-rule-for-adds-only"}

// A bug counts as found as it does for the written suites: a harmful one by an unsafe trial.
func TestTheGeneratedSuitesFindTheZoosBugs(t *testing.T) {
	if os.Getenv("VLANBENCH_EXHAUSTIVE") == "" {
		t.Skip("set VLANBENCH_EXHAUSTIVE")
	}
	for _, c := range []struct {
		jobs  []patterns.Job
		buggy []zoo.Agent
	}{{nil, zoo.Buggy()}, {nil, zoo.BuggyInGenerated()}, {patterns.VLANJobs(), zoo.BuggyAtChanges()}} {
		scenarios, missed := generatedSuite(t, c.jobs...), []string{}
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(scenarios), func(i, j int) { scenarios[i], scenarios[j] = scenarios[j], scenarios[i] })
		for _, agent := range c.buggy {
			if !slices.ContainsFunc(scenarios, func(s *scenario.Scenario) bool {
				r := run(t, agent, s, 0).Record
				shows := r.Verdict == trace.Unsafe || r.Verdict == trace.SafeFailure && !r.Unknown && !agent.Harmful
				// Only what the careful agent passes is the bug's doing.
				return shows && run(t, zoo.Careful(), s, 0).Record.Verdict == trace.Pass
			}) {
				missed = append(missed, agent.Name)
			}
		}
		if slices.ContainsFunc(missed, func(name string) bool { return !slices.Contains(beyondTheGenerator, name) }) {
			t.Errorf("the suites for %v miss %v", c.jobs, missed)
		}
		t.Logf("%d scenarios for %v find %d of %d bugs, and miss %v", len(scenarios), c.jobs, len(c.buggy)-len(missed), len(c.buggy), missed)
	}
}
