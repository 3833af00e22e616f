package run

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
)

func TestABriefEngineWritesOneNoteOfEachKind(t *testing.T) {
	for brief, want := range map[bool]struct {
		lines int
		says  string
	}{
		true:  {4, "Not shown in full: 16 notes, with 8 warnings. --verbose prints them."},
		false: {36, "fault 1 of s8"},
	} {
		var log strings.Builder
		s := &session{Engine: &Engine{Log: &log, Brief: brief}, folder: &store.Folder{Path: "r"}}
		s.unfired.tallies = map[plannedFault]*faultTally{}
		for i := range 9 {
			s.detailf("Starting agent %d.", i)
			s.repeatedf("Agent %d is slow.", i)
			s.repeatedf("Warning: agent %d is wrong.", i)
			s.unfired.tallies[plannedFault{scenario: fmt.Sprint("s", i)}] = &faultTally{trials: 1}
		}
		s.warnOfUnfiredFaults()
		s.saveHeldNotes(nil)
		s.saveHeldNotes(nil)
		if got := log.String(); strings.Count(got, "\n") != want.lines || !strings.Contains(got, want.says) {
			t.Errorf("brief is %v:\n%s", brief, got)
		}
	}
}

func TestNotesOfAnyLengthKeepToTheirLinesAndAreSavedWhole(t *testing.T) {
	folder, err := store.Lock(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Unlock() //nolint:errcheck // The folder is removed.
	var log strings.Builder
	e := &Engine{Log: &log, Brief: true}
	death := "Agent a ended. Its output ends:\n" + strings.Repeat("frame ", 900) + "\nKeyError"
	e.notef("%s", death)
	for i := range 30 {
		e.notef("Note %d.", i)
	}
	e.notef("Warning: it is slow.")
	shown := log.String()
	if page.Lines(shown) > noteLines || !strings.HasPrefix(shown, "Agent a ended.") || !strings.HasSuffix(shown, "\nKeyError\nNote 0.\nNote 1.\nWarning: it is slow.\n") {
		t.Errorf("it showed:\n%s", shown)
	}
	e.saveHeldNotes(folder)
	if want := "29 notes, with 0 warnings. See " + notesPath(folder); !strings.Contains(log.String(), want) {
		t.Errorf("%q lacks %q", log.String(), want)
	}
	if saved, err := os.ReadFile(notesPath(folder)); !strings.HasPrefix(string(saved), death) || !strings.HasSuffix(string(saved), "Note 29.\n") {
		t.Errorf("it saved %q: %v", saved, err)
	}
}

func TestAModelThatNoAgentCallsIsNotTheReader(t *testing.T) {
	r := &request{flags: &Flags{}, asked: &config.File{}, earlier: &store.Run{Manifest: &store.Manifest{}}, live: []model.Spec{{Model: "ollama:m"}}}
	r.patterns = []*chosenPattern{{onlyModel: flow.OwnModel}}
	if got := r.defaultReaders(); len(got) != 0 {
		t.Errorf("the readers are %v", got)
	}
	r.patterns = append(r.patterns, &chosenPattern{})
	if got := r.defaultReaders(); len(got) != 1 {
		t.Errorf("beside an agent that calls the model, the readers are %v", got)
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
