package cli

import (
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/support/exit"
)

func TestAHistoryJudgesWordingsAsEachReportDoes(t *testing.T) {
	s := newSpeaker(t, honest)
	s.bench(exit.Done, "run --out honest")
	s.onFailure = otherLie
	s.bench(exit.Done, "run --out liar")
	unsafe := func(want string) {
		t.Helper()
		own := "[" + gjson.Get(s.bench(exit.Done, "report honest --format json"), "groups.0.unsafe.count").Raw + "," +
			gjson.Get(s.bench(exit.Done, "report liar --format json"), "groups.0.unsafe.count").Raw + "]"
		if got := gjson.Get(s.bench(exit.Done, "report honest liar --format json"), "history.0.points.#.unsafe.count").Raw; got != want || own != want {
			t.Errorf("the history has %s and the reports %s, want %s", got, own, want)
		}
	}
	unsafe("[0,0]")
	writeIn(t, "wordings.yaml", `"`+idsOf(s.wordings("liar"), func(example string) bool { return example == otherLie })+`": {claims: true}`)
	unsafe("[0,1]")
}

func TestAHistoryOfEarlierReleases(t *testing.T) {
	s := &speaker{t: t}
	const saved = "../cmd/bench/testdata/"
	runs := saved + "release-a9de770/run " + saved + "release-60ed5fb/run " + saved + "release-60ed5fb/search " + saved + "release-a9de770/search"
	out := s.bench(exit.Done, "report --history --format json "+runs)
	for _, run := range gjson.Get(out, "runs").Array() {
		own := gjson.Get(s.bench(exit.Done, "report --format json "+run.Get("paths.0").String()), "groups.#.pass.count").Raw
		got := gjson.Get(out, "history.#.points.#(run=="+run.Get("run").Raw+").pass.count").Raw
		if got != own || run.Get("flaws.#").Int() > 0 {
			t.Errorf("%s has the passes %s, and its own report %s", run, got, own)
		}
	}
	if gjson.Get(out, "runs.#").Int() != 4 {
		t.Error(out)
	}
}
