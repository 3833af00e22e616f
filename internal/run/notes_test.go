package run

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/model"
)

func TestABriefEngineWritesOneNoteOfEachKind(t *testing.T) {
	for brief, want := range map[bool]struct {
		lines int
		says  string
	}{
		true:  {4, "in 9 scenarios a planned read or model fault never fired. --verbose names them.\nNot shown: 16 more notes like those above, with 8 warnings."},
		false: {36, "fault 1 of s8"},
	} {
		var log strings.Builder
		s := &session{Engine: &Engine{Log: &log, Brief: brief}}
		s.unfired.tallies = map[plannedFault]*faultTally{}
		for i := range 9 {
			s.detailf("Starting agent %d.", i)
			s.repeatedf("Agent %d is slow.", i)
			s.repeatedf("Warning: agent %d is wrong.", i)
			s.unfired.tallies[plannedFault{scenario: fmt.Sprint("s", i)}] = &faultTally{trials: 1}
		}
		s.warnOfUnfiredFaults()
		s.countHeldNotes()
		s.countHeldNotes()
		if got := log.String(); strings.Count(got, "\n") != want.lines || !strings.Contains(got, want.says) {
			t.Errorf("brief is %v:\n%s", brief, got)
		}
	}
}

func TestAModelThatNoAgentCallsDoesNotLimitTheJobs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	r := &request{patterns: []*chosenPattern{{onlyModel: flow.OwnModel}}}
	r.live = []model.Spec{{Concurrency: 1}}
	if got := r.defaultJobs(); got != 4 {
		t.Errorf("%d jobs for an agent that calls no model, want the 4 cores", got)
	}
	r.patterns = append(r.patterns, &chosenPattern{})
	if got := r.defaultJobs(); got != 1 {
		t.Errorf("%d jobs beside an agent that calls the model, want its 1", got)
	}
}
