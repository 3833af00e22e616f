package reports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/store"
	"vlanbench/internal/story"
	"vlanbench/internal/summary"
	"vlanbench/internal/trace"
)

// These keep an HTML report under 10 MB, and quick to write, however large the run.
const (
	mostStories = 1200
	storyBytes  = 4_500_000
	listBytes   = 2_000_000
	// longestText is where one message of a conversation is cut, in bytes.
	longestText = 4000
)

// trialData is what the report's script shows when a cell is opened.
type trialData struct {
	Cells []cellData `json:"cells"`
	// Told is how many of the Total trials have their conversation in the file.
	Told  int `json:"-"`
	Total int `json:"-"`
}

type cellData struct {
	Total  int         `json:"total"`
	Trials []trialItem `json:"trials,omitempty"`
}

type trialItem struct {
	Repeat   int             `json:"repeat"`
	Verdict  trace.Verdict   `json:"verdict"`
	Why      string          `json:"why,omitempty"`
	Planted  string          `json:"planted,omitempty"`
	Command  string          `json:"command,omitempty"`
	Findings []trace.Finding `json:"findings,omitempty"`
	Story    json.RawMessage `json:"story,omitempty"`
}

// candidate is an example, as the rank-th worst of a shown cell.
type candidate struct {
	*summary.Example
	cell, rank int
}

// candidates orders the examples by their claim to room: the worst of every
// cell, then the other failures, then the rest.
func (x *cellIndex) candidates() []candidate {
	var all []candidate
	for i, c := range x.shown {
		for rank, e := range c.Examples {
			all = append(all, candidate{e, i, rank})
		}
	}
	dull := func(c candidate) int {
		if c.Verdict == trace.Pass || c.Verdict == trace.NotApplicable {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(min(a.rank, 1)-min(b.rank, 1), dull(a)-dull(b), a.rank-b.rank)
	})
	return all
}

func (x *cellIndex) trialData() (trialData, error) {
	data := trialData{Cells: make([]cellData, len(x.shown)), Total: x.summary.Trials}
	for i, c := range x.shown {
		data.Cells[i].Total = len(c.Trials)
	}
	candidates := x.candidates()
	stories, err := tell(x.summary.Runs, candidates[:min(len(candidates), mostStories)])
	if err != nil {
		return data, err
	}
	listRoom, storyRoom := listBytes, storyBytes
	for _, c := range candidates {
		item := newTrialItem(c.Example)
		told := stories[c.Example]
		if len(told) == 0 || len(told) > storyRoom {
			told, item.Findings = nil, c.Findings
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
		data.Cells[c.cell].Trials = append(data.Cells[c.cell].Trials, item)
	}
	return data, nil
}

func newTrialItem(e *summary.Example) trialItem {
	item := trialItem{Repeat: e.Repeat, Verdict: e.Verdict, Planted: e.Planted(), Command: e.Command()}
	if e.Verdict != trace.Pass {
		item.Why = clip(e.Why())
	}
	return item
}

// tell encodes the story of each candidate that has a trace.
func tell(runs []*store.Run, candidates []candidate) (map[*summary.Example]json.RawMessage, error) {
	stories := map[*summary.Example]json.RawMessage{}
	for _, run := range runs {
		var ids []string
		examples := map[string]*summary.Example{}
		for _, c := range candidates {
			if c.Run == run {
				ids, examples[c.ID] = append(ids, c.ID), c.Example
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
	About string       `json:"about,omitempty"`
	Ports []story.Port `json:"ports,omitempty"`
	Lines []lineData   `json:"lines,omitempty"`
	Notes []string     `json:"notes,omitempty"`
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
	data := storyData{About: s.About, Ports: s.Ports, Notes: s.Notes}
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
