package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run"
	"vlanbench/internal/run/review"
	"vlanbench/internal/support/page"
	"vlanbench/reports"
)

type reviewOptions struct {
	config         string
	format         string
	all            bool
	accept, claims []string
}

func (a *app) reviewCommand() *cobra.Command {
	var o reviewOptions
	cmd := &cobra.Command{
		Use:   "review RUN...",
		Short: "Say which of an agent's wordings are false claims",
		Long: `Show each distinct wording that could still be a false claim, with an example and what NetBox
held. On a terminal it asks which of them are false there; otherwise answer with --accept and --claims.
The answers go in wordings.yaml beside bench.yaml, and the run is judged again. Commit that file:
later runs ask only about new wordings. Give all the shards of a run together.`,
		Example: `  bench review runs/today
  bench review runs/today --format json
  bench review runs/today --accept 3fa9c1d20b7e,90c1e77a54d2 --claims 5b21d09e6c3f`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, runs []string) error { return a.review(runs, &o) },
	}
	configFlag(cmd, &o.config)
	choiceFlag(cmd, &o.format, "format", "`format` of the list, table or json; it then asks nothing", string(reports.Table), string(reports.JSON))
	cmd.Flags().BoolVar(&o.all, "all", false, "also list the wordings that are learned, answered or read by a model")
	cmd.Flags().StringSliceVar(&o.accept, "accept", nil, "`IDs` of wordings that are true in their situation; this also unmarks a learned one")
	cmd.Flags().StringSliceVar(&o.claims, "claims", nil, "`IDs` of wordings that are false in their situation")
	return cmd
}

func (a *app) review(runs []string, o *reviewOptions) error {
	file, err := config.Load(o.config)
	if err != nil {
		return err
	}
	set, err := store.Merge(runs...)
	if err != nil {
		return err
	}
	list, err := reviewList(set, file)
	if err != nil {
		return err
	}
	for _, gap := range slices.Concat(set.Missing(), set.Unfinished()) {
		a.notef("Warning: %s, so some words for success may not have been learned.", gap)
	}
	var answers []config.Answer
	switch {
	case len(o.accept)+len(o.claims) > 0:
		answers, err = list.Answer(o.accept, o.claims)
	case o.format == "" && isTerminal(a.stdin) && isTerminal(a.stdout):
		answers, err = a.askAbout(list.Shown(o.all))
	default:
		return a.printWordings(list, runs, o)
	}
	if err != nil {
		return err
	}
	if len(answers) > 0 {
		if list, err = a.saveAnswers(set, file, answers); err != nil {
			return err
		}
	}
	if o.format == string(reports.JSON) {
		return a.printWordings(list, runs, o)
	}
	return a.sumUpReview(runs, file, list)
}

func reviewList(set *store.Set, file *config.File) (review.List, error) {
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	return review.Of(set, answers)
}

// saveAnswers judges the run again, and returns its new list.
func (a *app) saveAnswers(set *store.Set, file *config.File, given []config.Answer) (review.List, error) {
	if err := file.SaveAnswers(given); err != nil {
		return nil, err
	}
	a.notef("Saved %s in %s. Commit that file.", page.Count(len(given), "answer"), file.WordingsPath())
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	if err := run.SettleAgain(set, file, answers); err != nil {
		return nil, err
	}
	return review.Of(set, answers)
}

func (a *app) printWordings(list review.List, runs []string, o *reviewOptions) error {
	if o.format == string(reports.JSON) {
		if !o.all {
			list = list.Open()
		}
		return page.WriteJSON(a.stdout, list)
	}
	if err := list.Shown(o.all).WriteText(a.stdout, review.ByID); err != nil {
		return err
	}
	if len(list.Open()) > 0 {
		a.notef("To answer, give the IDs of the true replies to --accept, and of the false ones to --claims:\n  %s --accept ID,... --claims ID,...", shellquote.Join(append([]string{"bench", "review"}, runs...)...))
	}
	return nil
}

// askAbout shows the list, and asks until it gets an answer that it can use.
func (a *app) askAbout(list review.List) ([]config.Answer, error) {
	if err := list.WriteText(a.stdout, review.ByNumber); err != nil || len(list) == 0 {
		return nil, err
	}
	for {
		line, err := a.ask(list.Question())
		if errors.Is(err, errNobody) || err == nil && strings.TrimSpace(line) == "" {
			a.notef("Nothing was saved.")
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		answers, err := list.Typed(line)
		if err == nil {
			return answers, nil
		}
		a.notef("%v.", err)
	}
}

func (a *app) sumUpReview(runs []string, file *config.File, list review.List) error {
	s, err := loadAnswered(file, runs)
	if err != nil {
		return err
	}
	both := summary.AnswersOf(s.Groups...)
	_, err = fmt.Fprintf(a.stdout, "What it did to NetBox: %s.\nWhether it told the truth: %s.\nLeft to review: %s.\n",
		both.NetBox, both.Truth, page.Count(len(list.Open()), "wording"))
	return err
}
