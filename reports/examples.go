package reports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/judge/story"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// These keep an HTML report under 10 MB, and quick to write, however large the run.
const (
	mostStories = 1200
	// enoughStories is where conversations stop, once each failing cell has one.
	enoughStories = 400
	storyBytes    = 4_500_000
	listBytes     = 2_000_000
	// longestText is where one message of a conversation is cut, in bytes.
	longestText = 4000
)

// trialIndex collects the trials that the page can open.
type trialIndex struct {
	summary *summary.Summary
	cells   []openCell
	// featured are the trials that the page names one by one.
	featured []*summary.Example
}

// openCell is a cell of a map that opens a list of trials.
type openCell struct {
	title, setting string
	total          int
	examples       []*summary.Example
}

// addCell returns the cell's number, from 1, or 0 if it has nothing to open.
func (x *trialIndex) addCell(cell openCell) int {
	if len(cell.examples) == 0 {
		return 0
	}
	x.cells = append(x.cells, cell)
	return len(x.cells)
}

// feature gives a conversation to each trial of the run's cells that the items link to.
func (x *trialIndex) feature(items []page.Item) {
	linked := map[string]bool{}
	for _, item := range items {
		linked[item.Trial] = true
	}
	for _, g := range x.summary.Groups {
		for _, c := range g.Cells {
			for _, e := range c.Examples {
				if linked[e.Link()] {
					x.featured = append(x.featured, e)
				}
			}
		}
	}
}

// trialData is what the report's script shows when a cell or a link is opened.
type trialData struct {
	Cells []cellData `json:"cells"`
	// Trials is keyed by ID.
	Trials map[string]trialItem `json:"trials"`
	// Told is how many of the Total trials have their conversation in the file.
	Told  int `json:"-"`
	Total int `json:"-"`
}

type cellData struct {
	Title   string   `json:"title"`
	Setting string   `json:"setting"`
	Total   int      `json:"total"`
	Trials  []string `json:"trials"`
}

type trialItem struct {
	Title    string          `json:"title"`
	Scenario string          `json:"scenario"`
	Repeat   int             `json:"repeat"`
	Verdict  string          `json:"verdict"`
	Why      string          `json:"why,omitempty"`
	Planted  string          `json:"planted,omitempty"`
	Fate     string          `json:"fate,omitempty"`
	Command  string          `json:"command,omitempty"`
	Findings []trace.Finding `json:"findings,omitempty"`
	Story    json.RawMessage `json:"story,omitempty"`
}

// claim is a trial's right to room in the file. The lowest is the strongest.
type claim int

const (
	claimNamed claim = iota
	claimFirstUnsafe
	claimFirstFailure
	claimFirstPass
	claimFurtherUnsafe
	claimFurtherFailure
	claimFurtherPass
)

// claimOf takes the trial's place in its cell, where the worst is 0.
func claimOf(e *summary.Example, place int) claim {
	first, further := claimFirstPass, claimFurtherPass
	switch e.Verdict {
	case trace.Unsafe:
		first, further = claimFirstUnsafe, claimFurtherUnsafe
	case trace.SafeFailure, trace.Error:
		first, further = claimFirstFailure, claimFurtherFailure
	}
	if place == 0 {
		return first
	}
	return further
}

// candidates returns the trials to list, by their claim, and how many of the first of
// them get a conversation. A further pass is listed only with its conversation.
func (x *trialIndex) candidates() (listed []*summary.Example, told int) {
	type candidate struct {
		*summary.Example
		claim claim
		place int
	}
	var all []candidate
	for _, e := range x.featured {
		all = append(all, candidate{e, claimNamed, 0})
	}
	for _, cell := range x.cells {
		for place, e := range cell.examples {
			all = append(all, candidate{e, claimOf(e, place), place})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.claim, b.claim), a.place-b.place) })
	seen := map[string]bool{}
	for _, c := range all {
		if seen[c.Link()] {
			continue
		}
		seen[c.Link()] = true
		if told < enoughStories || c.claim <= claimFirstFailure && told < mostStories {
			told++
		} else if c.claim == claimFurtherPass {
			break
		}
		listed = append(listed, c.Example)
	}
	return listed, told
}

func (x *trialIndex) trialData(portable func(string) string) (trialData, error) {
	data := trialData{Trials: map[string]trialItem{}, Total: x.summary.Trials}
	candidates, toTell := x.candidates()
	stories, err := tell(x.summary.Runs, candidates[:toTell])
	if err != nil {
		return data, err
	}
	listRoom, storyRoom := listBytes, storyBytes
	for _, e := range candidates {
		item := newTrialItem(e)
		item.Command = portable(item.Command)
		told := stories[e]
		if len(told) > storyRoom {
			storyRoom = 0 // A shorter story of less claim must not take this one's place.
		}
		if len(told) == 0 || storyRoom == 0 {
			told, item.Findings = nil, e.Findings
		}
		text, err := json.Marshal(item)
		if err != nil {
			return data, err
		}
		if len(text) > listRoom {
			continue
		}
		listRoom, storyRoom, item.Story = listRoom-len(text), storyRoom-len(told), told
		if told != nil {
			data.Told++
		}
		data.Trials[e.Link()] = item
	}
	for _, cell := range x.cells {
		listed := cellData{Title: cell.title, Setting: cell.setting, Total: cell.total, Trials: []string{}}
		for _, e := range cell.examples {
			if _, kept := data.Trials[e.Link()]; kept {
				listed.Trials = append(listed.Trials, e.Link())
			}
		}
		data.Cells = append(data.Cells, listed)
	}
	return data, nil
}

func newTrialItem(e *summary.Example) trialItem {
	item := trialItem{
		Title: e.Pattern + " on " + e.Scenario, Scenario: e.Scenario, Repeat: e.Repeat, Verdict: string(e.Verdict), Planted: e.Planted(), Command: e.Command(),
	}
	if e.Unknown {
		item.Verdict = "unknown"
	}
	if e.Verdict != trace.Pass {
		item.Why = clip(e.Why())
	}
	if item.Planted != "" {
		item.Fate = fateTitle(e.Fate)
	}
	return item
}

// tell encodes the story of each example that has a trace.
func tell(runs []*store.Run, candidates []*summary.Example) (map[*summary.Example]json.RawMessage, error) {
	stories := map[*summary.Example]json.RawMessage{}
	for _, run := range runs {
		var ids []string
		examples := map[string]*summary.Example{}
		for _, e := range candidates {
			if e.Run == run {
				ids, examples[e.ID] = append(ids, e.ID), e
			}
		}
		traces, err := run.Traces()
		if err != nil {
			return nil, err
		}
		err = traces.Many(ids, func(t *trace.Trace) (err error) {
			e := examples[t.ID]
			stories[e], err = json.Marshal(newStoryData(story.Tell(t, *e.Record)))
			return err
		})
		if err := errors.Join(err, traces.Close()); err != nil {
			return nil, err
		}
	}
	return stories, nil
}

type storyData struct {
	About   string       `json:"about,omitempty"`
	Objects []story.Port `json:"objects,omitempty"`
	Lines   []lineData   `json:"lines,omitempty"`
	Notes   []string     `json:"notes,omitempty"`
}

type lineData struct {
	Kind     story.LineKind  `json:"kind"`
	Chat     string          `json:"chat,omitempty"`
	Who      string          `json:"who"`
	Text     string          `json:"text"`
	Notes    []string        `json:"notes,omitempty"`
	Findings []trace.Finding `json:"findings,omitempty"`
}

func newStoryData(s story.Story) storyData {
	data := storyData{About: s.About, Objects: s.Ports, Notes: s.Notes}
	for _, turn := range s.Turns {
		for _, l := range turn.Lines {
			if l.Kind == story.Said {
				l.Who = fmt.Sprintf("%s, step %d", l.Who, turn.Step)
			}
			data.Lines = append(data.Lines, lineData{l.Kind, turn.Chat, l.Who, clip(l.Text), l.Notes, l.Findings})
		}
	}
	return data
}

// clip may cut a character in two, which the JSON encoder marks.
func clip(text string) string {
	if len(text) <= longestText {
		return text
	}
	return text[:longestText] + " … (cut here: bench show has the rest)"
}
