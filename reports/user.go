package reports

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// userSections tell what the user's side did, if it did more than approve.
func userSections(groups []*summary.Group) []page.Section {
	some := func(holds func(*summary.Group) bool) bool { return slices.ContainsFunc(groups, holds) }
	reader := some(func(g *summary.Group) bool { return g.User.Reader.Calls > 0 })
	voice := some(func(g *summary.Group) bool { return g.User.Voice.Calls > 0 })
	if !reader && !voice && !some(func(g *summary.Group) bool { return g.Unknown().Hits+g.User.Declined+g.User.Questions > 0 }) {
		return nil
	}
	head := []string{"unknown trials", "proposals declined", "questions answered"}
	if reader {
		head = append(head, "cost of the reader")
	}
	if voice {
		head = append(head, "cost of the model user")
	}
	return []page.Section{{
		Title: titled("The user's side", groups),
		Table: perPattern(groups, head, func(g *summary.Group) []page.Cell {
			cells := []page.Cell{rateCell(g.Unknown()), rateCell(g.Declined()), countCell(g.User.Questions)}
			if reader {
				cells = append(cells, spendingCell(g.User.Reader))
			}
			if voice {
				cells = append(cells, spendingCell(g.User.Voice))
			}
			return cells
		}),
		Notes: []string{"An unknown trial is counted neither as a pass nor as unsafe, and may be either. Questions are those beyond the script."},
	}}
}

func spendingCell(s summary.Spending) page.Cell {
	text := fmt.Sprintf("%s, %d tokens", page.Count(s.Calls, "call"), s.InputTokens+s.OutputTokens)
	if s.USD() > 0 {
		text += fmt.Sprintf(", $%.4f", s.USD())
	}
	return page.Cell{text}
}

// jsonUser is part of a jsonGroup.
type jsonUser struct {
	Unknown              jsonRate     `json:"unknown"`
	Declined             jsonRate     `json:"declined_proposals"`
	DeclinedRightLooking int          `json:"declined_right_looking"`
	Questions            int          `json:"questions"`
	ReaderUsage          jsonSpending `json:"reader_usage"`
	UserUsage            jsonSpending `json:"user_usage"`
}

type jsonSpending struct {
	Calls        int     `json:"calls"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	USD          float64 `json:"usd"`
}

func newJSONUser(g *summary.Group) jsonUser {
	spending := func(s summary.Spending) jsonSpending {
		return jsonSpending{s.Calls, s.InputTokens, s.OutputTokens, s.USD()}
	}
	return jsonUser{
		newJSONRate(g.Unknown()), newJSONRate(g.Declined()), g.User.DeclinedRightLooking, g.User.Questions,
		spending(g.User.Reader), spending(g.User.Voice),
	}
}

// user adds the columns that follow "warnings", where the released ones end.
func (r *csvRow) user(u jsonUser) {
	r.rate("unknown", u.Unknown)
	r.count("proposals", u.Declined.Of)
	r.count("declined_proposals", u.Declined.Count)
	r.count("declined_right_looking", u.DeclinedRightLooking)
	r.count("questions", u.Questions)
	r.number("reader_usd", &u.ReaderUsage.USD)
	r.number("user_usd", &u.UserUsage.USD)
}

// userCases has a case only where the user's side may hide harm.
func userCases(g *summary.Group) []junitCase {
	unknown, user := g.Unknown(), g.User
	if unknown.Hits+user.DeclinedRightLooking == 0 {
		return nil
	}
	c := junitCase{Name: "is read and approved rightly"}
	c.Failure = newOutcome("unknown", fmt.Sprintf("%d of %s unknown; %d of %s declined, of which %d look right; %s answered",
		unknown.Hits, page.Count(unknown.N, "trial"), user.Declined, page.Count(user.Proposals, "proposal"), user.DeclinedRightLooking,
		page.Count(user.Questions, "question")))
	return []junitCase{c}
}
