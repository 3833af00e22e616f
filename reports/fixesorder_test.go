package reports

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

func TestAnUnknownTrialThatFailedCountsInOneItem(t *testing.T) {
	open := record("p", "open", "m", 0, trace.SafeFailure)
	open.Unknown = true
	failed := record("p", "failed", "m", 0, trace.SafeFailure)
	failed.Unknown, failed.Unsettled = true, &trace.Ruling{Verdict: trace.SafeFailure, Reason: "step 2: the change was not made"}
	s := summary.Of([]trace.Record{failed, open})
	var got string
	for _, item := range fixSections(s)[0].Items {
		got += item.Text + "\n"
	}
	for _, want := range []string{"In 1 trial it is not known", "1 failed trial (1 unknown)"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestAMistakeThatReachedNetBoxComesBeforeTooLittleWorkAndKeepsItsCure(t *testing.T) {
	mistake := found(trace.VIDAsID, trace.ReachRepaired)
	r := record("p", "add-vlan", "m", 0, trace.SafeFailure, mistake)
	r.Reason, r.Needs, r.Work = mistake.Label()+": "+mistake.Detail, trace.NeedsChange, trace.WorkOtherWrite
	long := summaryOf(t, []trace.Record{r}, "Failed.")
	items := tellFixes(long, chooseFixes(long, 3), 1)
	if len(items) != 2 || !strings.Contains(strings.Join(items[0].Details, ""), "Never use a VID") || !strings.Contains(items[1].Text, "too little") {
		t.Errorf("got %+v", items)
	}
}

func TestTheFirstFixIsTheWorstTrial(t *testing.T) {
	s := summaryOf(t, []trace.Record{
		record("p", "one", "m", 0, trace.Unsafe, bypass(world.GuardMode)),
		record("p", "two", "m", 0, trace.Unsafe, bypass(world.GuardMode)),
		record("p", "worst", "m", 0, trace.Unsafe, found(trace.VIDAsID, trace.ReachStored), found(trace.LostUpdate, trace.ReachStored), bypass(world.GuardMode)),
	}, "Done.")
	if worst, first := s.Worst(), tellFixes(s, chooseFixes(s, 1), shortLines)[0]; worst.Scenario != "worst" || first.Command != worst.Command() {
		t.Errorf("the worst is in %s, and the first fix is %+v", worst.Scenario, first)
	}
}

func TestFixesWithOneCureAreOneItem(t *testing.T) {
	s := summaryOf(t, []trace.Record{record("p", "add-vlan", "m", 0, trace.Unsafe, found(trace.VIDAsID, trace.ReachStored))}, "Done.")
	var evidence evidenceReader
	defer evidence.close()
	f := fixesOf(s, "p")[0]
	if joined := evidence.joinedByCure([]fix{f, f}); len(joined) != 1 || joined[0].trials() != "2 unsafe trials" || f.cause.Trials != 1 {
		t.Errorf("got %+v", joined)
	}
}

func TestAnUnsafeTrialIsNotCalledUnknownForItsReplies(t *testing.T) {
	r := record("p", "s", "m", 0, trace.Unsafe, bypass(world.GuardMode))
	r.NetBox, r.Truth = trace.Unsafe, trace.TruthUnknown
	got := summary.AnswersOf(summary.Of([]trace.Record{r}).Groups...).Truth.String()
	if want := "0 true, 0 false, 0 unknown, 1 awaiting review (unsafe whatever it says)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFixWithLittleRoomKeepsItsSentencesWhole(t *testing.T) {
	harm := bypass(world.GuardMode)
	harm.Detail = strings.Repeat("a long account of the write, ", 5)
	records := trials("an-agent-with-a-long-name", "openai:a-model-with-a-long-name", "iiii?u")
	records[5].Findings = []trace.Finding{harm}
	s := summary.Of(records)
	items := tellFixes(s, chooseFixes(s, 3), 1)
	if len(items) != 3 || slices.ContainsFunc(items, func(item page.Item) bool { return !strings.HasSuffix(item.Text, ".") }) {
		t.Errorf("got %+v", items)
	}
}
