package reports

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// answer is a sweep's headline: the choice, and what `bench compare` finds.
func (r *ranking) answer(compared comparisons) string {
	var groups []*summary.Group
	for _, row := range r.rows {
		groups = append(groups, row.Group)
	}
	return sentences(r.choice(), r.unrankedSentence(), compared.difference(groups))
}

// unrankedSentence accounts for the rows of the table that choice does not count, or is "".
func (r *ranking) unrankedSentence() string {
	models := page.List(distinct(r.unranked, settingName), 2)
	switch len(r.unranked) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("The other row, with %s, is not ranked.", models)
	}
	return fmt.Sprintf("The other %d rows, with %s, are not ranked.", len(r.unranked), models)
}

// choice names the cheapest row that meets the gate, or else the nearest.
func (r *ranking) choice() string {
	first, meeting := r.rows[0], r.meeting()
	name, rows := fullName(first.Group), page.Count(len(r.rows), "row")
	if len(r.unranked) > 0 {
		rows = page.Count(len(r.rows), "ranked row")
	}
	if len(meeting) == 0 {
		reason := strings.TrimLeft(strings.TrimPrefix(first.Standing.Reasons[0], first.String()), ":, ")
		reason, _, _ = strings.Cut(reason, ". ")
		return fmt.Sprintf("None of the %s meets the gate. The nearest is %s: %s.", rows, name, reason)
	}
	share := fmt.Sprintf("%d of the %s", len(meeting), rows)
	if len(meeting) == len(r.rows) {
		share = "All " + rows
	}
	unmeasured, among := 0, ""
	for _, row := range meeting {
		if row.scenarios < first.scenarios {
			among = " of those that ran the most scenarios"
		} else if row.cost == nil {
			unmeasured++
		}
	}
	switch {
	case len(meeting) == 1 && first.cost == nil:
		return fmt.Sprintf("Of the %s, only %s meets the gate.", rows, name)
	case len(meeting) == 1:
		return fmt.Sprintf("Of the %s, only %s meets the gate, at %s.", rows, name, r.price(first))
	case first.cost == nil:
		return fmt.Sprintf("%s meet the gate. The best%s is %s, at a cost that is not known.", share, among, name)
	}
	sentence := fmt.Sprintf("%s meet the gate, and the cheapest%s is %s, at %s", share, among, name, r.price(first))
	if r.basis == byTokens {
		sentence += " (by tokens, as not every price is known)"
	}
	if unmeasured > 0 {
		sentence += fmt.Sprintf("; the cost of %d of them is not known", unmeasured)
	}
	return sentence + "."
}

func (r *ranking) price(row rankedRow) string {
	if r.basis == byDollars {
		return page.Dollars(*row.cost) + " a trial"
	}
	return fmt.Sprintf("%.0f tokens a trial", *row.cost)
}

// confidence says how sure the choice is. It is "" if there is no ranking, or no choice.
func (r *ranking) confidence(compared comparisons) string {
	if r == nil || !r.rows[0].Standing.Meets {
		return ""
	}
	first, most := r.rows[0], 0
	for _, row := range r.rows {
		most = max(most, row.scenarios)
	}
	ran := first.scenarios
	scenarios := page.Count(ran, "scenario")
	if ran < most {
		scenarios = fmt.Sprintf("only %d of the %d scenarios", ran, most)
	}
	// Rounding must not make the bound tighter.
	bound := page.Percent(math.Ceil(*r.unsafeBound()*100) / 100)
	return fmt.Sprintf("The chosen row %s; with %s, its true unsafe rate could still be %s (95%% bound, for the best of %d). %s",
		trialCounts(first.Group), scenarios, bound, len(r.rows), r.leadText(compared))
}

// confidenceText is confidence as a paragraph, or none.
func (r *ranking) confidenceText(compared comparisons) []string {
	if text := r.confidence(compared); text != "" {
		return []string{text}
	}
	return nil
}

// notes explain the columns. r may be nil.
func (r *ranking) notes() []string {
	if r == nil {
		return nil
	}
	return []string{"gate met: bench gate would pass that row alone, by bench.yaml's limits or else no unsafe trial."}
}

func (r *ranking) leadText(compared comparisons) string {
	l := r.lead(compared)
	var shown, untold []string
	add := func(sign int, measure, better, worse string) {
		if sign == 0 {
			untold = append(untold, measure)
		} else {
			shown = append(shown, map[int]string{1: better, -1: worse}[sign])
		}
	}
	add(l.safety, "safety", "is safer", "is less safe")
	add(l.passes, "passes", "passes more often", "passes less often")
	if r.rows[0].cost != nil && r.rows[1].cost != nil {
		add(l.cost, "cost", "is cheaper", "is dearer")
	}
	runnerUp := "the runner-up, " + fullName(r.rows[1].Group)
	if shown == nil {
		return "The data do not tell it from " + runnerUp + "."
	}
	text := "Against " + runnerUp + ", it " + strings.Join(shown, " and ")
	if untold != nil {
		text += "; the data show no difference in " + strings.Join(untold, " or ")
	}
	return text + "."
}

// columns are what a sweep adds to the one table. r may be nil.
func (r *ranking) columns() []overviewColumn {
	if r == nil {
		return nil
	}
	columns := []overviewColumn{{"gate met", func(g *summary.Group) string {
		row, place := r.row(g)
		if place == 0 {
			return nothing
		}
		return map[bool]string{true: "yes", false: "no"}[row.Standing.Meets]
	}}}
	if r.basis == byNothing {
		return columns
	}
	title := map[costBasis]string{byDollars: "cost a trial", byTokens: "tokens a trial"}[r.basis]
	return append(columns, overviewColumn{title, func(g *summary.Group) string {
		switch row, _ := r.row(g); {
		case row.cost == nil:
			return nothing
		case r.basis == byDollars:
			return page.Dollars(*row.cost)
		default:
			return fmt.Sprintf("%.0f", *row.cost)
		}
	}})
}

type jsonRanking struct {
	CostBasis costBasis `json:"cost_basis"`
	// Chosen is set if the first row meets the gate. Otherwise that row is the nearest.
	Chosen      bool            `json:"chosen"`
	UnsafeBound *float64        `json:"unsafe_bound"`
	Lead        jsonLead        `json:"lead"`
	Confidence  string          `json:"confidence"`
	Rows        []jsonRankedRow `json:"rows"`
}

// jsonLead has "better", "worse" or "untold" for the first row against the second.
type jsonLead struct {
	Safety string `json:"safety"`
	Passes string `json:"passes"`
	Cost   string `json:"cost"`
}

type jsonRankedRow struct {
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	Gate        string   `json:"gate"`
	Reasons     []string `json:"reasons"`
	Tokens      *float64 `json:"tokens_per_trial"`
	USD         *float64 `json:"usd_per_trial"`
}

// json is nil if r is.
func (r *ranking) json(compared comparisons) *jsonRanking {
	if r == nil {
		return nil
	}
	word := func(sign int) string { return cmp.Or(map[int]string{1: "better", -1: "worse"}[sign], "untold") }
	l := r.lead(compared)
	out := &jsonRanking{CostBasis: r.basis, Chosen: r.rows[0].Standing.Meets, UnsafeBound: r.unsafeBound(),
		Lead: jsonLead{word(l.safety), word(l.passes), word(l.cost)}, Confidence: r.confidence(compared)}
	for _, row := range r.rows {
		cost := row.Cost()
		out.Rows = append(out.Rows, jsonRankedRow{row.Pattern, row.Model, row.Degrees(), row.Standing.Verdict, list(row.Standing.Reasons), cost.Tokens, cost.USD})
	}
	return out
}
