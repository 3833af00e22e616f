// Package scenario reads scenarios and inventories, checks them, and turns a
// scenario into the script of each repeat.
package scenario

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// Scenario is one checked scenario. It is safe for concurrent use.
type Scenario struct {
	Name  string
	About string
	// Tags are in lower case.
	Tags []string
	// File is where it was read from; a built-in one's begins with "builtin/".
	File string
	// Suite is the generated suite that it came from, as in "generated:set", or "".
	Suite string

	// unasked marks a test of a house rule that came only with the suite "changes".
	unasked bool
	// template has a negative placeholder for each ID that is to be drawn, and
	// no Say in its steps.
	template trace.Script
	// wordings holds what each step may say.
	wordings [][]string
	ids      idSpace
	// source has the name and the inventory written in.
	source yamlfile.Node
	// lastDrawn lets the trials of one repeat share their inventory, with its indexes.
	lastDrawn atomic.Pointer[drawnInventory]
}

// Digest identifies what a trial of the scenario does. Comments, layout, the
// name, the description and the tags do not change it.
func (s *Scenario) Digest() string {
	hash := sha256.New()
	// Neither plain data nor a hash can fail.
	_ = json.NewEncoder(hash).Encode(struct {
		Script   trace.Script
		Wordings [][]string
	}{s.template, s.wordings})
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Source is a YAML document that needs no other file. Parse reads one, or
// several end to end, back to the same scenarios.
func (s *Scenario) Source() []byte { return s.source.Document() }

var scenarioKeys = []string{"name", "about", "tags", "inventory", "steps", "faults", "end", "allow", "approver"}

// scenario reads one document, and returns nil if it has errors.
func (l *Loader) scenario(doc yamlfile.Node) *Scenario {
	errorsBefore := l.Errors()
	if !doc.Only(scenarioKeys...) {
		return nil
	}
	s := &Scenario{Name: nameOf(doc), About: doc.Get("about").Text(), File: doc.File()}
	for _, tag := range doc.Get("tags").Split() {
		if word := strings.ToLower(tag.Text()); !slices.Contains(s.Tags, word) {
			s.Tags = append(s.Tags, word)
		}
	}
	inventory := l.inline(doc.Need("a scenario", "inventory"), 0)
	net := readNetwork(inventory)
	steps := net.readSteps(doc.Need("a scenario", "steps"))
	for _, step := range steps {
		s.template.Steps = append(s.template.Steps, step.Step)
		s.wordings = append(s.wordings, step.wordings)
	}
	s.template.Faults = net.readFaults(doc.Get("faults"), steps)
	net.indexCreated(steps, s.template.Faults)
	var ends []end
	implied := endIsImplied(doc.Get("end"), net.hasGeneralRequest)
	if !implied {
		ends = net.readEnds(doc.Get("end"))
	}
	s.template.Allow = ReadAllow(doc.Get("allow"))
	s.template.Blind = yamlfile.Word(doc.Get("approver"), "blind") != ""
	if l.total += net.objects + net.references; l.total > MaxTotal {
		doc.Errorf("the scenarios together are over the limit of %d objects and references", MaxTotal)
	}
	if l.Errors() > errorsBefore {
		return nil
	}
	if s.template.Inventory = net.admitted(); l.Errors() > errorsBefore {
		return nil
	}
	net.warnOfUnknownNames(s.template.Inventory, steps)
	if implied {
		s.template.End = impliedEnds(&s.template, steps, doc.Get("steps"))
	} else {
		s.template.End = collect.Map(ends, func(e end) world.End { return e.End })
		warnOfContradictions(&s.template, steps, ends)
	}
	if l.Errors() > errorsBefore {
		return nil
	}
	s.ids = net.ids
	s.ids.avoidNumbersOf(s)
	s.source = doc.With("inventory", inventory).With("name", doc.WithText(s.Name))
	return s
}

func nameOf(doc yamlfile.Node) string {
	const longest = 100
	at := doc.Get("name")
	name := at.Text()
	if name == "" {
		base := filepath.Base(doc.File())
		name = at.WithText(strings.TrimSuffix(base, filepath.Ext(base))).Text()
	}
	if name == "" || len([]rune(name)) > longest || strings.ContainsFunc(name, unicode.IsControl) {
		at.Errorf("a scenario's name must be one line of 1 to %d characters, not %s", longest, yamlfile.Quote(name))
	}
	return name
}
