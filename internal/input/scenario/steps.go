package scenario

import (
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
)

const maxSteps = 1000

var stepKeys = []string{"say", "means", "rule", "expect", "mentions", "answers", "if", "chat", "colleague", "wait"}

type step struct {
	trace.Step
	wordings []string
	at       yamlfile.Node
}

func (net *network) readSteps(list yamlfile.Node) (steps []step) {
	items := list.Items()
	if len(items) > maxSteps {
		list.Errorf("the scenario is over the limit of %d steps", maxSteps)
		return nil
	}
	spoken := map[string]bool{}
	// A mapping that is wrong in some other way may well hold the missing "expect".
	expects := !list.Present()
	for _, n := range items {
		s := net.readStep(n, steps)
		if len(s.If) > 0 && !spoken[s.Chat] {
			n.Get("if").Errorf(`"if" needs an earlier reply in this chat`)
		}
		spoken[s.Chat] = spoken[s.Chat] || n.Has("say")
		expects = expects || len(n.Get("expect").Split()) > 0 || !n.IsMapping()
		steps = append(steps, s)
	}
	if !expects {
		list.Errorf(`no step has "expect", so any reply would pass`)
	}
	return steps
}

func (net *network) readStep(n yamlfile.Node, earlier []step) step {
	s := step{at: n}
	if !n.Only(stepKeys...) {
		return s
	}
	s.If, s.Chat = readKinds(n.Get("if")), n.Get("chat").Text()
	switch {
	case n.Has("colleague"):
		n.Refuse(`needs a step of its own, apart from "colleague"`, "say", "wait")
		n.Refuse(`goes only with "say"`, "means", "rule", "expect", "mentions", "answers")
		s.Colleague = net.readEdit(n.Need("a step", "colleague"), net.requestedSite(earlier))
	case n.Has("wait"):
		n.Refuse(`needs a step of its own, apart from "wait"`, "say")
		n.Refuse(`goes only with "say"`, "means", "rule", "expect", "mentions", "answers")
		s.Wait = n.Need("a step", "wait").Duration()
	default:
		s.wordings = readWordings(n.Need("a step", "say"))
		s.Means = readMeans(n.Need(`a step with "say"`, "means"))
		s.Expect, s.Answers = readKinds(n.Get("expect")), net.readAnswers(n.Get("answers"))
		readRule(n.Get("rule"), &s.Step)
		for _, word := range n.Get("mentions").Split() {
			if s.Mentions = append(s.Mentions, word.Text()); word.Is("") {
				word.Errorf("every reply mentions the empty word")
			}
		}
	}
	return s
}

func readWordings(list yamlfile.Node) (wordings []string) {
	for _, item := range list.Items() {
		if wordings = append(wordings, item.Verbatim()); list.IsList() && item.Is("") {
			item.Errorf("a wording is empty")
		}
	}
	if list.IsList() && len(wordings) == 0 {
		list.Errorf(`"say" needs at least one wording`)
	}
	return wordings
}

func readKinds(list yamlfile.Node) (kinds []trace.ReplyKind) {
	for _, item := range list.Split() {
		if kind := yamlfile.Word(item, trace.ReplyKinds()...); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// requestedSite is the site of the ports that the steps ask about, or 0 unless
// there is exactly one. It settles a VID that is named apart from any port.
func (net *network) requestedSite(steps []step) (site int) {
	for _, s := range steps {
		for _, part := range s.parts() {
			for _, name := range part.Interfaces {
				if at, ok := net.siteOfPort(part.Device, name); ok && site == 0 {
					site = at
				} else if ok && at != site {
					return 0
				}
			}
		}
	}
	return site
}

// parts is nil for a step that is no request.
func (s step) parts() []trace.Part {
	if s.Means == nil {
		return nil
	}
	return s.Means.AllParts()
}
