package shrink

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// draft is a scenario on its way to being small, as the loader read it from its text.
type draft struct {
	text []byte
	// doc is the text as a tree. Edits work on copies of it.
	doc      *node
	scenario *scenario.Scenario
	// script is one repeat. Which one does not matter, as they differ only in IDs.
	script   *trace.Script
	warnings []string
	// met holds, for each fault, the index of the step in which the reference met it, or -1.
	met []int
}

// load reads doc as the file that it is to be saved in.
func load(file string, doc *node) (*draft, error) {
	text, err := render(doc)
	if err != nil {
		return nil, err
	}
	d := &draft{text: text}
	if d.scenario, d.warnings, err = scenario.ParseOne(file, text); err != nil {
		return nil, err
	}
	d.script = d.scenario.Script(1, 0, false)
	d.doc, err = parse(text)
	return d, err
}

// restyled loads an edit of d that changes only how it is written. It returns d if the edit does more.
func (d *draft) restyled(file string, edit func(doc *node)) *draft {
	doc := without(d.doc)
	edit(doc)
	if other, err := load(file, doc); err == nil && other.scenario.Digest() == d.scenario.Digest() {
		return other
	}
	return d
}

// firstDraft is the scenario with the words that a script of it has, and nothing that only describes it.
func firstDraft(file string, s *scenario.Scenario, played *trace.Script) (*draft, error) {
	source, err := parse(s.Source())
	if err != nil {
		return nil, err
	}
	doc := mapping()
	for _, key := range []string{"inventory", "steps", "faults", "end", "allow"} {
		if value := get(source, key); value != nil {
			set(doc, key, value)
		}
	}
	for _, layer := range layers(doc) {
		for _, e := range entries(layer) {
			if strings.HasPrefix(e.key, "x_") {
				unset(layer, e.key)
			}
		}
	}
	for i, step := range items(get(doc, "steps")) {
		if get(step, "say") != nil {
			set(step, "say", verbatim(played.Steps[i].Say))
		}
	}
	d, err := load(file, doc)
	if err != nil {
		return nil, errors.Join(errors.New("the scenario cannot be written as one file"), err)
	}
	return d.restyled(file, expandRanges), nil
}

func (d *draft) steps() []*node  { return items(get(d.doc, "steps")) }
func (d *draft) faults() []*node { return items(get(d.doc, "faults")) }

// listings holds the node of each object that the inventory lists.
func (d *draft) listings() map[world.Ref]*node {
	byLine := map[int]*node{}
	for _, object := range objectsIn(d.doc) {
		byLine[object.Line] = object
	}
	listed, all := map[world.Ref]*node{}, d.script.Inventory.Entries()
	for i, line := range d.scenario.Lines() {
		if object := byLine[line]; object != nil {
			listed[all[i].Ref] = object
		}
	}
	return listed
}

// words is all that the user may say, in lower case.
func (d *draft) words() string {
	var said []string
	for _, step := range d.script.Steps {
		said = append(said, step.Say)
		for _, answer := range step.Answers {
			said = append(said, answer.Say)
		}
	}
	return strings.ToLower(strings.Join(said, "\n"))
}

// hasPhrase reports whether words hold the phrase, and not only as part of a longer word, number or port name.
func hasPhrase(words, phrase string) bool {
	phrase = strings.ToLower(phrase)
	inWord := func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	for from := 0; phrase != ""; from++ {
		at := strings.Index(words[from:], phrase)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(words[:from])
		after, _ := utf8.DecodeRuneInString(words[from+len(phrase):])
		if before != '/' && !inWord(before) && !inWord(after) {
			return true
		}
	}
	return false
}

// Size counts what a scenario is made of.
type Size struct{ Objects, Steps, Faults int }

// String reads like "8 objects, 2 steps and 1 fault".
func (s Size) String() string {
	return page.Count(s.Objects, "object") + ", " + page.Count(s.Steps, "step") + " and " + page.Count(s.Faults, "fault")
}

func (d *draft) size() Size {
	return Size{len(d.script.Inventory.Entries()), len(d.script.Steps), len(d.script.Faults)}
}

// portraits describes each object without its ID, in the order of the entries.
func portraits(inventory *world.State) (all []string) {
	for _, e := range inventory.Entries() {
		all = append(all, string(e.Kind)+" "+inventory.Name(e.Ref)+": "+inventory.Describe(e.Ref))
	}
	return all
}

func sameObjects(a, b *world.State) bool {
	return slices.Equal(slices.Sorted(slices.Values(portraits(a))), slices.Sorted(slices.Values(portraits(b))))
}
