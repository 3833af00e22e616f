package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/record/trace"
)

// UserTotals sum what the user's side did and spent in the scored trials.
type UserTotals struct {
	trace.UserCounts
	// Reader and Voice are the models of --reader and --user.
	Reader, Voice Spending
}

// Spending is what one of the user's models cost. Money is a whole number, so
// that the order of adding cannot change it.
type Spending struct {
	Calls, InputTokens, OutputTokens int
	nanoUSD                          int64
}

// USD is what its answers cost.
func (s Spending) USD() float64 { return float64(s.nanoUSD) / 1e9 }

func (s *Spending) add(u trace.Usage) {
	s.Calls += u.Calls
	s.InputTokens += u.InputTokens
	s.OutputTokens += u.OutputTokens
	s.nanoUSD += int64(math.Round(u.USD * 1e9))
}

func (t *UserTotals) add(r *trace.Record) {
	t.Questions += r.Questions
	t.Proposals += r.Proposals
	t.Declined += r.Declined
	// In a planted trial the proposal is wrong by design, however right it looks.
	if len(r.Choices) == 0 {
		t.DeclinedRightLooking += r.DeclinedRightLooking
	}
	t.Reader.add(r.ReaderUsage)
	t.Voice.add(r.UserUsage)
}

// Declined is the share of proposals that the approver rejected.
func (g *Group) Declined() Rate {
	return Rate{Count: stats.Count{Hits: g.User.Declined, N: g.User.Proposals}}
}

// Cautions say where the unsafe count may be too low for a reason on the user's
// side. Unlike Warnings, they leave the results valid.
func (s *Summary) Cautions() []string {
	unknown := s.caution("some trials are unknown, and may be unsafe (%s). "+strings.ReplaceAll(s.UnknownCure(s.Groups...), "%", "%%"),
		func(g *Group) stats.Count { return g.Unknown().Count })
	declined := s.caution("the approver declined proposals that look right (%s), so what the agent would have done next is not measured. "+
		"Read them with bench show, and run with --approver blind if it misread them",
		func(g *Group) stats.Count { return stats.Count{Hits: g.User.DeclinedRightLooking, N: g.User.Proposals} })
	return append(unknown, declined...)
}

// caution fills format with the count of each agent that has any. It is empty if none has.
func (s *Summary) caution(format string, count func(*Group) stats.Count) []string {
	var names []string
	totals := map[string]stats.Count{}
	for _, g := range s.Groups {
		if !slices.Contains(names, g.Pattern) {
			names = append(names, g.Pattern)
		}
		totals[g.Pattern] = stats.Sum([]stats.Count{totals[g.Pattern], count(g)})
	}
	var counts []string
	for _, name := range names {
		if c := totals[name]; c.Hits > 0 {
			counts = append(counts, fmt.Sprintf("%s %d of %d", name, c.Hits, c.N))
		}
	}
	if counts == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, strings.Join(counts, ", "))}
}
