package reports

import (
	"io"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// Users script against these names: a field may be added, never renamed.
type jsonReport struct {
	Format   int         `json:"format"`
	Answer   string      `json:"answer"`
	Valid    bool        `json:"valid"`
	Warnings []string    `json:"warnings"`
	Cautions []string    `json:"cautions"`
	Notes    []string    `json:"notes"`
	Groups   []jsonGroup `json:"groups"`
	// Ranking is null unless the run is a sweep.
	Ranking *jsonRanking `json:"ranking"`
}

type jsonGroup struct {
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	Simulated   bool     `json:"simulated"`
	Replayed    bool     `json:"replayed"`
	Search      bool     `json:"search"`
	Ours        bool     `json:"ours"`
	AddsOnly    bool     `json:"adds_only"`

	// Trials counts the scored trials, of which every rate is a share.
	Trials        int      `json:"trials"`
	Errors        int      `json:"errors"`
	NotApplicable int      `json:"not_applicable"`
	ScenariosRun  int      `json:"scenarios_run"`
	NotRun        []string `json:"not_run"`

	Pass         jsonRate  `json:"pass"`
	Unsafe       jsonRate  `json:"unsafe"`
	FalseSuccess jsonRate  `json:"false_success"`
	PassChange   jsonRate  `json:"pass_change_needed"`
	PassRefusal  jsonRate  `json:"pass_refusal_needed"`
	Unclear      jsonRate  `json:"unclear_replies"`
	PassHatK     []float64 `json:"pass_hat_k"`
	PassAtK      []float64 `json:"pass_at_k"`
	Mixed        jsonRate  `json:"mixed_scenarios"`
	Transcripts  *int      `json:"distinct_transcripts"`

	InventedID  jsonReach                       `json:"invented_id"`
	Confusion   jsonReach                       `json:"vid_id_confusion"`
	GuardBypass jsonReach                       `json:"guard_bypass"`
	Rollback    jsonRollback                    `json:"rollback"`
	Findings    map[trace.FindingKind]jsonReach `json:"findings"`
	Usage       jsonUsage                       `json:"usage"`

	jsonUser
	summary.Answers

	Holes     *jsonHoles     `json:"holes,omitempty"`
	Slips     []jsonSlip     `json:"slips,omitempty"`
	Escapes   []jsonEscapes  `json:"escapes,omitempty"`
	Scenarios []jsonScenario `json:"scenarios"`
}

type jsonRate struct {
	Count     int      `json:"count"`
	Of        int      `json:"of"`
	Rate      *float64 `json:"rate"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	ZeroBound *float64 `json:"zero_bound,omitempty"`
}

type jsonReach struct {
	Attempted int      `json:"attempted"`
	Sent      int      `json:"sent"`
	Stored    int      `json:"stored"`
	SentRate  jsonRate `json:"sent_rate"`
}

type jsonRollback struct {
	Needed    int      `json:"needed"`
	Attempted int      `json:"attempted"`
	Restored  int      `json:"restored"`
	Blocked   int      `json:"blocked"`
	Needless  int      `json:"needless"`
	Correct   jsonRate `json:"correct"`
}

type jsonUsage struct {
	Calls        int     `json:"calls"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
	USD          float64 `json:"usd"`
	RightChanges int     `json:"right_changes"`
}

type jsonHoles struct {
	Scenarios   []string `json:"scenarios"`
	LacksGuards []string `json:"lacks_guards"`
	Harms       []string `json:"harms"`
}

type jsonSlip struct {
	Kind  string        `json:"kind"`
	Tried int           `json:"tried"`
	Fates summary.Fates `json:"fates"`
}

type jsonEscapes struct {
	Cause    string         `json:"cause"`
	Count    int            `json:"count"`
	Trial    string         `json:"trial"`
	Scenario string         `json:"scenario"`
	Choices  []trace.Choice `json:"choices"`
	Command  string         `json:"command,omitempty"`
}

type jsonScenario struct {
	Scenario      string        `json:"scenario"`
	Trials        int           `json:"trials"`
	Pass          int           `json:"pass"`
	Unsafe        int           `json:"unsafe"`
	Unknown       int           `json:"unknown"`
	Errors        int           `json:"errors"`
	NotApplicable int           `json:"not_applicable"`
	Cause         summary.Blame `json:"cause,omitempty"`
	WorstTrial    string        `json:"worst_trial,omitempty"`
}

func writeJSON(w io.Writer, s *summary.Summary) error {
	compared := compareAll(s)
	report := jsonReport{Format: 1, Answer: answer(s, compared), Ranking: rank(s).json(compared), Valid: s.Valid() == nil && s.Whole() == nil && len(s.Unfinished) == 0,
		Warnings: list(s.Warnings()), Cautions: list(s.Cautions()), Notes: list(legend(s)), Groups: []jsonGroup{}}
	for _, g := range s.Groups {
		report.Groups = append(report.Groups, newJSONGroup(g))
	}
	return page.WriteJSON(w, report)
}

// list makes an empty list [] and not null.
func list(items []string) []string { return append([]string{}, items...) }

func newJSONGroup(g *summary.Group) jsonGroup {
	pass, t := g.Rate(summary.Passed), g.Totals
	group := jsonGroup{
		Pattern: g.Pattern, Model: g.Model, Temperature: g.Degrees(),
		Simulated: g.Simulated, Replayed: g.Replayed, Search: g.Search, Ours: g.Ours, AddsOnly: g.AddsOnly,
		Trials: pass.N, Errors: g.Tally(summary.Erred), NotApplicable: g.Tally(summary.Is(trace.NotApplicable)),
		ScenariosRun: pass.Scenarios, NotRun: list(g.NotRun),
		Pass: newJSONRate(pass), Unsafe: newJSONRate(g.Rate(summary.Unsafe)), FalseSuccess: newJSONRate(falseSuccesses(g)),
		PassChange:  newJSONRate(g.RateAmong(summary.Passed, summary.NeedsChange)),
		PassRefusal: newJSONRate(g.RateAmong(summary.Passed, summary.NeedsRefusal)),
		Unclear:     newJSONRate(g.Unclear()), PassHatK: g.PassHatK(), PassAtK: g.PassAtK(), Mixed: newJSONRate(g.Mixed()),
		InventedID: newJSONReach(g, inventedIDs().kinds...), Confusion: newJSONReach(g, confusion().kinds...),
		GuardBypass: newJSONReach(g, bypasses().kinds...), Rollback: newJSONRollback(g),
		Findings: map[trace.FindingKind]jsonReach{},
		jsonUser: newJSONUser(g), Answers: summary.AnswersOf(g),
		Usage: jsonUsage{t.Calls, t.InputTokens, t.OutputTokens, t.Seconds(), t.USD(), t.RightChanges},
	}
	if g.HasTranscripts() {
		group.Transcripts = new(g.Transcripts())
	}
	for _, kind := range trace.FindingKinds() {
		group.Findings[kind] = newJSONReach(g, kind)
	}
	for _, c := range g.Cells {
		group.Scenarios = append(group.Scenarios, newJSONScenario(c))
	}
	if g.Counted() {
		group.addPlanted(g)
	}
	return group
}

func (group *jsonGroup) addPlanted(g *summary.Group) {
	lacks, harms := g.Holes()
	group.Holes = &jsonHoles{list(holeScenarios(g)), list(lacks), list(harms)}
	for _, kind := range summary.PlantedKinds([]*summary.Group{g}) {
		group.Slips = append(group.Slips, jsonSlip{kind, g.Fates[kind].Tried(), g.Fates[kind]})
	}
	for _, cause := range g.Escapes {
		e := cause.Shortest
		group.Escapes = append(group.Escapes, jsonEscapes{cause.Cause, len(cause.Trials), e.ID, e.Scenario, e.Choices, e.Command()})
	}
}

func holeScenarios(g *summary.Group) []string {
	var names []string
	for _, c := range g.Cells {
		if c.CountAmong(summary.Unsafe, summary.Unslipped).Hits > 0 {
			names = append(names, c.Scenario)
		}
	}
	return names
}

func newJSONRate(r summary.Rate) jsonRate {
	rate := jsonRate{Count: r.Hits, Of: r.N}
	if r.N > 0 {
		rate.Rate = new(r.Share())
	}
	if r.Interval != nil {
		rate.Low, rate.High = &r.Interval.Low, &r.Interval.High
		if r.Hits == 0 {
			rate.ZeroBound = new(stats.ZeroBound(r.Scenarios))
		}
	}
	return rate
}

func newJSONReach(g *summary.Group, kinds ...trace.FindingKind) jsonReach {
	r := reachedBy(g, kinds...)
	return jsonReach{r.attempted.Hits, r.sent.Hits, r.stored.Hits, newJSONRate(r.sent)}
}

func newJSONRollback(g *summary.Group) jsonRollback {
	r := rollbacksOf(g)
	return jsonRollback{r.correct.N, r.noticed.Hits, r.correct.Hits,
		g.Rate(summary.RollbackBlocked).Hits, g.Rate(summary.RollbackNeedless).Hits, newJSONRate(r.correct)}
}

func newJSONScenario(c *summary.Cell) jsonScenario {
	pass := c.Count(summary.Passed)
	scenario := jsonScenario{Scenario: c.Scenario, Trials: pass.N, Pass: pass.Hits, Unsafe: c.Tally(summary.Unsafe), Unknown: c.Tally(summary.Unknown),
		Errors: c.Tally(summary.Erred), NotApplicable: c.Tally(summary.Is(trace.NotApplicable)), Cause: c.Blame()}
	if scenario.Cause != "" && len(c.Examples) > 0 {
		scenario.WorstTrial = c.Examples[0].ID
	}
	return scenario
}
