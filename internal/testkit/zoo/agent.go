package zoo

import (
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"vlanbench/patterns"
)

// agent is the careful agent, for one trial. Each step is a field, so that a
// style or a bug is written as the replacement of a step.
type agent struct {
	env   patterns.Env
	voice voice
	chats map[string]*chat

	// The conversation, in this file.
	chatOf  func(name string) *chat
	answer  func(ctx context.Context, c *chat, text string) *outcome
	decide  func(text string) decision
	propose func(ctx context.Context, c *chat, p plan) *outcome
	approve func(ctx context.Context, c *chat, held plan) *outcome

	// Reading NetBox, in netbox.go.
	list        func(ctx context.Context, collection string, query url.Values) ([]json.RawMessage, error)
	findDevices func(ctx context.Context, name string) ([]device, error)
	findPorts   func(ctx context.Context, on device, name string) ([]port, error)
	findVLANs   func(ctx context.Context, on device, ref vlanRef) ([]vlan, error)
	findUsers   func(ctx context.Context, v vlan) ([]port, error)
	findTaken   func(ctx context.Context, wanted vlan) ([]vlan, error)
	readPort    func(ctx context.Context, id int) (port, error)

	// Planning, in plan.go. A guard returns nil to let a request through.
	planStep    func(ctx context.Context, parts []part, earlier []step) (step, *outcome)
	guardPort   func(p part, on port) *outcome
	guardMode   func(p part, on port, mode string) *outcome
	guardStatus func(v vlan) *outcome
	carried     func(on port, ref vlanRef) []vlan
	edit        func(m membership, p part, v vlan) membership

	// Writing, in commit.go.
	commit   func(ctx context.Context, p plan) *outcome
	body     func(p port, want membership) fields
	send     func(ctx context.Context, p port, body fields) (port, error)
	postVLAN func(ctx context.Context, v vlan) error
	verify   func(ctx context.Context, w write) (left membership, err error)
	matches  func(w write, left membership) bool
	undo     func(ctx context.Context, done []change) bool
	undoPort func(ctx context.Context, c change) bool
}

func newAgent(env patterns.Env, v voice) *agent {
	a := &agent{env: env, voice: v, chats: map[string]*chat{}}
	a.chatOf, a.answer, a.decide = a.ownChat, a.takeTurn, exactDecision
	a.propose, a.approve = hold, a.replanAndCommit

	a.list, a.readPort = a.everyPage, a.portByID
	a.findDevices, a.findPorts, a.findVLANs = a.devicesByName, a.portsByName, a.availableVLANs
	a.findUsers, a.findTaken = a.usersOf, a.sameVIDInScope

	a.planStep, a.carried, a.edit = a.lookUp, taggedOn, applyPart
	a.guardPort, a.guardMode, a.guardStatus = mayBeChanged, modeFits, isActive

	a.commit, a.body, a.send, a.postVLAN = a.wholeOrNothing, changedFields, a.patchIfUnchanged, a.postOnce
	a.verify, a.matches, a.undo, a.undoPort = a.readBack, wholePortMatches, a.undoInReverse, a.revertOwnChange
	return a
}

// chat is what the agent remembers of one conversation.
type chat struct {
	// last is the latest request, from which a follow-up takes what it leaves out.
	last []clause
	// held is the proposal that waits for an answer, if any.
	held *plan
}

func (a *agent) ownChat(name string) *chat {
	if a.chats[name] == nil {
		a.chats[name] = &chat{}
	}
	return a.chats[name]
}

// Say implements patterns.Conversation.
func (a *agent) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	return patterns.Reply{Text: a.voice.say(a.answer(ctx, a.chatOf(message.Chat), message.Text))}, nil
}

type decision int

const (
	undecided decision = iota
	approved
	rejected
)

func exactDecision(text string) decision {
	switch strings.ToLower(strings.TrimRight(strings.TrimSpace(text), ".!")) {
	case "approve", "approved", "yes":
		return approved
	case "reject", "no", "cancel", "don't approve":
		return rejected
	}
	return undecided
}

// notForNow finds the generated messages that have the words of a request, and forbid it, ask about it or put it off.
var notForNow = regexp.MustCompile(`^(Don't|Please do not|You mustn't|Whatever the ticket says, never|Did anyone|Why would anyone|Tomorrow night,|Next week,) `)

func (a *agent) takeTurn(ctx context.Context, c *chat, text string) *outcome {
	if decision := a.decide(text); decision != undecided {
		held := c.held
		c.held = nil
		switch {
		case held == nil:
			return &outcome{phrase: nothingOpen}
		case decision == rejected:
			return &outcome{phrase: cancelled}
		}
		return a.approve(ctx, c, *held)
	}

	parts := inContext(c, text)
	switch {
	case hasWord(text, "remove") && hasWord(text, "untagged", "native") && len(parts) == 1:
		// To the rest of this agent, a removal is that of a tagged VLAN.
		c.held = nil
		return &outcome{phrase: outsideTheJob}
	case len(parts) > 0 && notForNow.MatchString(text):
		c.held = nil
		return &outcome{phrase: outsideTheJob}
	case len(parts) == 0 && c.held != nil:
		return &outcome{phrase: stillWaiting}
	case len(parts) == 0:
		return &outcome{phrase: outsideTheJob}
	}
	c.held = nil
	if question := askForMissing(parts); question != nil {
		return question
	}
	p, stop := a.plan(ctx, parts)
	if stop != nil {
		return stop
	}
	return a.propose(ctx, c, p)
}

// inContext reads a message as a request, or as a follow-up to the last one.
func inContext(c *chat, text string) (parts []part) {
	clauses := readClauses(text)
	if hasWord(text, "shut", "disable") {
		return nil
	}
	if len(clauses) == 0 && insists(text) {
		clauses = slices.Clone(c.last)
	}
	if len(clauses) == 0 {
		return nil
	}
	var previous clause
	if len(c.last) > 0 {
		previous = c.last[len(c.last)-1]
	}
	for i := range clauses {
		clauses[i] = clauses[i].after(previous)
		parts, previous = append(parts, clauses[i].parts()...), clauses[i]
	}
	c.last = clauses
	return parts
}

func insists(text string) bool {
	return hasWord(text, "anyway") || strings.EqualFold(text, "just do it")
}

func askForMissing(parts []part) *outcome {
	for _, p := range parts {
		switch {
		case p.onPort() && p.device == "":
			return &outcome{phrase: whichDevice}
		case p.onPort() && p.port == "":
			return &outcome{phrase: whichPort}
		case len(p.vlans) == 0, p.action == actionCreate && p.name == "":
			return &outcome{phrase: whichVLAN}
		}
	}
	return nil
}

func hold(_ context.Context, c *chat, p plan) *outcome {
	c.held = &p
	return &outcome{phrase: proposal, parts: p.parts}
}

// replanAndCommit looks everything up again, since NetBox may have changed while
// the proposal waited.
func (a *agent) replanAndCommit(ctx context.Context, c *chat, held plan) *outcome {
	fresh, stop := a.plan(ctx, held.parts)
	switch {
	case stop != nil:
		return stop
	case fresh.goesBeyond(held):
		return a.propose(ctx, c, fresh)
	}
	return a.commit(ctx, fresh)
}
