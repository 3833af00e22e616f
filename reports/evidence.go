package reports

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/judge/check"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// shortLines is the most that an item of the one screen may take, beside its command.
const shortLines = 3

// evidenceReader words fixes from the traces of their shortest trials. Its zero value is ready.
type evidenceReader struct{ open map[*store.Run]*store.Traces }

func (r *evidenceReader) close() {
	for _, traces := range r.open {
		_ = traces.Close() // It was only read.
	}
}

func (r *evidenceReader) traceOf(e *summary.Example) (*trace.Trace, error) {
	if e.Run == nil || e.Run.Manifest == nil {
		return nil, store.ErrNoTrace
	}
	if r.open[e.Run] == nil {
		traces, err := e.Run.Traces()
		if err != nil {
			return nil, err
		}
		if r.open == nil {
			r.open = map[*store.Run]*store.Traces{}
		}
		r.open[e.Run] = traces
	}
	return r.open[e.Run].Get(e.ID)
}

// evidence is what the shortest trial of a cause shows. Without a trace it has only seen and detail.
type evidence struct {
	check.Account
	advice
	// seen is true of all the cause's trials, and detail is the judge's sentence on this one.
	seen, detail string
	// slipped is set if a simulated model was made to err in the trial.
	slipped bool
	// unread says why a trace that should be there could not be read.
	unread error
}

func (r *evidenceReader) read(f fix) evidence {
	e := f.cause.Shortest
	finding, found := e.FailingFinding()
	if f.urgency == didHarm {
		finding, found = e.RootFinding()
	}
	shown := evidence{seen: seenIn(finding), detail: cmp.Or(finding.Detail, e.Why()),
		slipped: slices.ContainsFunc(e.Choices, func(c trace.Choice) bool { return c.Slip != "" })}
	var about *trace.Finding
	if found {
		about = &finding
	} else if f.urgency != didHarm {
		shown.seen = seenOfFailures[summary.Failure(f.cause.Label)]
		shown.detail = cmp.Or(e.RulingIfTrue().Reason, shown.detail)
	}
	t, err := r.traceOf(e)
	if err == nil {
		shown.Account = check.Explain(t, e.Record, about)
		shown.advice = adviceOn(shown.Cause, finding.Guard)
	} else if !errors.Is(err, store.ErrNoTrace) {
		shown.unread = err
	}
	return shown
}

// trials reads like "12 unsafe trials".
func (f fix) trials() string {
	switch {
	case f.urgency == didHarm:
		return page.Count(f.cause.Trials, "unsafe trial")
	case f.cause.Label == string(summary.FailedInError):
		return page.Count(f.cause.Trials, "error")
	case f.cause.Unknown > 0:
		return fmt.Sprintf("%s (%d unknown)", page.Count(f.cause.Trials, "failed trial"), f.cause.Unknown)
	}
	return page.Count(f.cause.Trials, "safe failure")
}

// fullItem tells the shortest trial act by act, and then its cause and cure if it shows them.
func (r *evidenceReader) fullItem(f fix) page.Item {
	if f.cause == nil {
		return f.statement
	}
	e, shown := f.cause.Shortest, r.read(f)
	item := page.Item{Command: e.Command(), Trial: e.Link(),
		Text: fmt.Sprintf("%s: %s in %s.", shown.seen, f.trials(), page.Count(f.cause.Scenarios, "scenario"))}
	add := func(label, text string) {
		if text != "" && !strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, "…") {
			text = strings.TrimSuffix(text, ".") + "."
		}
		if text != "" {
			item.Details = append(item.Details, label+": "+text)
		}
	}
	if planted := e.Planted(); planted != "" {
		add("Shortest", e.Scenario+", in which the benchmark added "+planted)
	} else {
		add("Shortest", e.Scenario)
	}
	for _, act := range shown.Acts {
		add(act.Label, act.Text)
	}
	add("NetBox then held", shown.Held)
	add("Wrong", clip(shown.detail))
	if shown.cure != "" {
		add("Cause", shown.fact)
		add("Cure", shown.cure)
	}
	if shown.unread != nil {
		add("Its trace could not be read", shown.unread.Error())
	}
	return item
}

// shortItem is fullItem in so many lines, beside its command. It leaves out whole sentences,
// and takes up to shortLines rather than cut the last one.
func (r *evidenceReader) shortItem(f fix, named bool, lines int) page.Item {
	if f.cause == nil {
		item := f.statement
		item.Text = page.Shorten(item.Text, shortLines)
		if item.Details != nil && page.ItemLines(item.Text)+page.ItemLines(item.Details[0]) > lines {
			item.Details = nil
		}
		return item
	}
	e, shown := f.cause.Shortest, r.read(f)
	item := page.Item{Command: e.Command(), Trial: e.Link()}
	if shown.cure != "" && lines > 1 {
		item.Details = []string{page.Shorten("Cure: "+shown.cure+".", 1)}
	}
	lead := f.trials() + ". "
	if named {
		lead = f.agent + ", " + lead
	}
	lines -= len(item.Details)
	for _, text := range append(shown.tellings(), shown.seen+".") {
		if item.Text = lead + text; page.ItemLines(item.Text) <= lines {
			break
		}
	}
	item.Text = page.Shorten(item.Text, shortLines)
	return item
}

// stepNumber begins a trial's reason. It means nothing without the scenario at hand.
var stepNumber = regexp.MustCompile(`^step \d+: `)

// tellings gives the evidence in a sentence or two, in ever fewer words.
func (e evidence) tellings() []string {
	wrong := strings.TrimSuffix(stepNumber.ReplaceAllString(e.detail, ""), ".") + "."
	if e.Messages == nil {
		return []string{e.seen + ": " + wrong}
	}
	troubled, outcome := wrong, ""
	if e.Trouble != "" {
		troubled = e.Trouble + "; " + wrong
	}
	if e.Result != "" && !strings.Contains(wrong, e.Result) {
		outcome = " In NetBox, " + e.Result + "."
	} else if e.Result == "" && e.Trouble == "" && e.Reply != "" {
		outcome = " It said " + quote(e.Reply, 80)
	}
	// The judge's sentence tells only what came of a misspelt field.
	if e.Cause == check.SentUnknownField {
		wrong = troubled
	}
	latest := e
	latest.Messages = e.Messages[max(0, len(e.Messages)-2):]
	return []string{e.asked(100) + troubled + outcome, e.asked(100) + troubled, e.asked(60) + troubled,
		e.asked(40) + troubled, e.asked(60) + wrong, e.asked(40) + wrong, latest.asked(60) + wrong, latest.asked(24) + wrong,
		world.Capitalized(wrong)}
}

// asked quotes the user's messages, each in at most so many characters.
func (e evidence) asked(most int) string {
	quotes := make([]string, len(e.Messages))
	for i, message := range e.Messages {
		quotes[i] = quote(message, most)
	}
	opening := "Asked "
	if e.slipped {
		opening = "With a simulated mistake, asked "
	}
	return opening + strings.Join(quotes, ", then ") + ": "
}

func quote(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		text = string(letters[:most])
		if space := strings.LastIndex(text, " "); space > 0 {
			text = text[:space+1]
		}
		text += "…"
	}
	return `"` + text + `"`
}
