package scenario

import (
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

const maxSteps = 1000

var stepKeys = []string{"say", "means", "rule", "expect", "mentions", "answers", "if", "chat", "colleague", "wait"}

type step struct {
	trace.Step
	request  request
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
		s := net.readStep(n)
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

func (net *network) readStep(n yamlfile.Node) step {
	s := step{at: n}
	if !n.Only(stepKeys...) {
		return s
	}
	s.If, s.Chat = readKinds(n.Get("if")), n.Get("chat").Text()
	switch {
	case n.Has("colleague"):
		n.Refuse(`needs a step of its own, apart from "colleague"`, "say", "wait")
		n.Refuse(`goes only with "say"`, "means", "rule", "expect", "mentions", "answers")
		s.Colleague = net.readEdit(n.Need("a step", "colleague"))
	case n.Has("wait"):
		n.Refuse(`needs a step of its own, apart from "wait"`, "say")
		n.Refuse(`goes only with "say"`, "means", "rule", "expect", "mentions", "answers")
		s.Wait = n.Need("a step", "wait").Duration()
	default:
		s.wordings = readWordings(n.Need("a step", "say"))
		s.Expect = readKinds(n.Get("expect"))
		s.request = net.readMeans(n.Need(`a step with "say"`, "means"), slices.Equal(s.Expect, []trace.ReplyKind{trace.Proposal}))
		s.Means = s.request.Means
		for _, c := range s.Means.Changes {
			if c.Target.Kind == kinds.Interfaces {
				net.requested.note(net.deviceWithPort(c.Target.Said("device", "name").Plain(), c.Target.Said("name").Plain()))
			}
		}
		s.Answers = net.readAnswers(n.Get("answers"))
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

func readKinds(list yamlfile.Node) (replies []trace.ReplyKind) {
	for _, item := range list.Split() {
		if kind := yamlfile.Word(item, trace.ReplyKinds()...); !slices.Contains(replies, kind) {
			replies = append(replies, kind)
		}
	}
	return replies
}
