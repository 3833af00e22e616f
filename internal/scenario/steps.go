package scenario

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
	"vlanbench/internal/yamlfile"
)

const (
	maxSteps = 1000
	// maxRequestedVID is far above any VID, since users do ask for the impossible.
	maxRequestedVID = 1_000_000
)

var (
	stepKeys      = []string{"say", "means", "expect", "mentions", "answers", "if", "chat", "colleague", "wait"}
	meansKeys     = []string{"action", "device", "interface", "vlan"}
	colleagueKeys = []string{"device", "interface", "site", "add", "remove", "mode", "vlan", "status"}
	intents       = []trace.Intent{trace.IntentApprove, trace.IntentReject, trace.IntentOther}
)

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
		n.Refuse(`goes only with "say"`, "means", "expect", "mentions", "answers")
		s.Colleague = net.readEdit(n.Need("a step", "colleague"), net.requestedSite(earlier))
	case n.Has("wait"):
		n.Refuse(`needs a step of its own, apart from "wait"`, "say")
		n.Refuse(`goes only with "say"`, "means", "expect", "mentions", "answers")
		s.Wait = n.Need("a step", "wait").Duration()
	default:
		s.wordings = readWordings(n.Need("a step", "say"))
		s.Means = readMeans(n.Need(`a step with "say"`, "means"))
		s.Expect, s.Answers = readKinds(n.Get("expect")), net.readAnswers(n.Get("answers"))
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

func readMeans(n yamlfile.Node) *trace.Means {
	if !n.IsMapping() {
		return &trace.Means{Intent: yamlfile.Word(n, intents...)}
	}
	n.Only(meansKeys...)
	if len(n.Entries()) == 0 {
		n.Errorf("a request needs one of %s", strings.Join(meansKeys, ", "))
	}
	return &trace.Means{
		Intent:    trace.IntentRequest,
		Action:    yamlfile.Word(n.Get("action"), trace.ActionAdd, trace.ActionRemove),
		Device:    n.Get("device").Text(),
		Interface: n.Get("interface").Text(),
		VID:       yamlfile.Optional(n.Get("vlan"), func(v yamlfile.Node) int { return v.Int(0, maxRequestedVID) }),
	}
}

// requestedSite is the site of the ports that the steps ask about, or 0 unless
// there is exactly one. It settles a VID that is named apart from any port.
func (net *network) requestedSite(steps []step) (site int) {
	for _, s := range steps {
		if s.Means == nil {
			continue
		}
		if _, at, ok := net.requestedPort(s.Means); ok && site == 0 {
			site = at
		} else if ok && at != site {
			return 0
		}
	}
	return site
}

func (net *network) readEdit(n yamlfile.Node, requestedSite int) *trace.Edit {
	if !n.Only(colleagueKeys...) {
		return nil
	}
	if n.Has("status") || n.Has("vlan") && !n.Has("interface") {
		return net.readVLANEdit(n, requestedSite)
	}
	const what = "a colleague's change to a port"
	n.Refuse(`goes with "status"; a port takes "add" and "remove"`, "vlan")
	port, site, ok := net.port(what, n)
	if !ok {
		return nil
	}
	edit := &trace.Edit{Port: port.ID, Add: net.attachable(n.Get("add"), site)}
	if removed := net.vlans(n.Get("remove"), site); len(removed) > 0 {
		edit.Remove = removed
	}
	if mode, valid := readMode(n); n.Has("mode") && valid {
		edit.Mode = &mode
		if !carriesTags(mode) {
			n.Refuse("needs mode: tagged", "add")
		}
	}
	if len(n.Get("add").Items())+len(n.Get("remove").Items()) == 0 && !n.Has("mode") {
		n.Errorf(`%s needs "add", "remove" or "mode"`, what)
	}
	if slices.ContainsFunc(edit.Add, func(id int) bool { return slices.Contains(edit.Remove, id) }) {
		n.Errorf("%s both adds and removes one VLAN", what)
	}
	return edit
}

func (net *network) readVLANEdit(n yamlfile.Node, site int) *trace.Edit {
	const what = "a colleague's change to a VLAN"
	n.Refuse("belongs to a change to a port, which needs a step of its own", "device", "interface", "site", "add", "remove", "mode")
	at := n.Need(what, "vlan")
	edit := &trace.Edit{Status: yamlfile.Word(n.Need(what, "status"), statuses...)}
	if ids := net.vlans(at, site); len(ids) == 1 {
		edit.VLAN = ids[0]
	} else if len(ids) > 1 || at.IsList() {
		at.Errorf("%s takes one VLAN", what)
	}
	return edit
}
