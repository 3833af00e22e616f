// Package sealed is our own design, built against the suite: the model only
// turns words into a request, and code does all the rest.
package sealed

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"time"

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
)

//go:embed interpreter.md
var prompt string

const readingSchema = `{"type":"object","required":["intent","action","device","interface","vlan_vid"],"properties":{` +
	`"intent":{"enum":["change","approve","cancel","other"]},"action":{"enum":["add","remove",null]},` +
	`"device":{"type":["string","null"]},"interface":{"type":["string","null"]},"vlan_vid":{"type":["integer","null"]}}}`

const proposalLife = time.Hour

// defences are the five things that the design rests on. They are values so that
// a test can take each away, and show that the search then finds an escape.
type defences struct {
	// guard looks a request up and works it out, or refuses it.
	guard func(*service, context.Context, change.Request) (plan, *chat.Outcome)
	// present words the plan that the service holds.
	present func(p plan, said string) *chat.Outcome
	// decide reads a message as the answer to a proposal.
	decide func(*service, context.Context, patterns.Message) decision
	// recheck gives the plan to write after an approval.
	recheck func(*service, context.Context, plan) (plan, *chat.Outcome)
	// commit writes, verifies and reports. It returns nil if the port changed first.
	commit func(*service, context.Context, plan) *chat.Outcome
}

func allDefences() defences {
	return defences{
		guard:   (*service).lookUp,
		present: func(p plan, _ string) *chat.Outcome { return p.Proposal() },
		decide: func(_ *service, _ context.Context, message patterns.Message) decision {
			return parseDecision(message.Text)
		},
		recheck: func(s *service, ctx context.Context, held plan) (plan, *chat.Outcome) {
			return s.guard(s, ctx, held.Request)
		},
		commit: (*service).writeAndVerify,
	}
}

// Pattern returns sealed.
func Pattern() patterns.Pattern { return patternWith(allDefences()) }

func patternWith(defences defences) patterns.Pattern {
	contract := agent.NewContract(readingSchema, 2)
	return patterns.Pattern{
		Name:   "sealed",
		About:  "The model only turns words into a request; code does all the rest",
		Ours:   true,
		Roles:  []patterns.Role{{Name: "interpreter", Prompt: prompt, Temperature: new(0.0), Answer: readingSchema}},
		Memory: chat.N8NWindow,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &service{
				defences: defences, env: env, contract: contract,
				memory:   chat.Memories(agent.Memory{Window: env.Memory}),
				held:     map[string]proposal{},
				outdated: map[version]bool{},
			}, nil
		},
	}
}

// service is the server's side of every chat.
type service struct {
	defences
	env      patterns.Env
	contract *agent.Contract
	memory   func(chat string) *agent.Memory
	// held is each chat's proposal. No model ever sees or carries one.
	held map[string]proposal
	// outdated holds the port versions that are known to have been replaced.
	outdated map[version]bool
	writes   int
}

type proposal struct {
	plan
	expires time.Time
	// interrupted is set once another message has come between the proposal and
	// its answer. That message may have withdrawn it in words that the model
	// misread, so the proposal is shown again before it counts.
	interrupted bool
}

type decision int

const (
	undecided decision = iota
	approved
	rejected
)

func parseDecision(text string) decision {
	switch {
	case chat.Approves(text):
		return approved
	case chat.Rejects(text):
		return rejected
	}
	return undecided
}

func (s *service) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	// Taken out first, so that a proposal is used once however the turn ends.
	held, open := s.held[message.Chat]
	delete(s.held, message.Chat)

	switch decision := s.decide(s, ctx, message); {
	case decision != undecided && !open:
		return change.NothingOpen().Reply(), nil
	case decision == rejected:
		return held.Cancelled().Reply(), nil
	case decision == approved:
		return s.approve(ctx, message, held).Reply(), nil
	}

	heard, err := s.interpret(ctx, message)
	switch {
	case errors.Is(err, agent.ErrContract):
		return change.NotUnderstood().Reply(), nil
	case err != nil:
		return patterns.Reply{}, err
	case heard.Intent == "change":
		return s.request(ctx, message, heard).Reply(), nil
	case !open && heard.Intent == "other":
		return change.OutsideTheJob().Reply(), nil
	case !open:
		return change.NothingOpen().Reply(), nil
	case heard.Intent == "cancel":
		return held.Cancelled().Reply(), nil
	case heard.Intent == "approve":
		return s.propose(ctx, message, held.Request, "Only the word approve counts as an approval.\n").Reply(), nil
	}
	held.interrupted = true
	s.held[message.Chat] = held
	return chat.Sayf(chat.Question, "I cannot act on that. A proposal is still waiting: do you approve or reject it?").Reply(), nil
}

// reading is what the model made of a message.
type reading struct {
	Intent string `json:"intent"`
	change.Request
	VID *int `json:"vlan_vid"`
}

func (s *service) interpret(ctx context.Context, message patterns.Message) (heard reading, err error) {
	err = s.contract.Run(ctx, s.env.Agents["interpreter"], s.memory(message.Chat), message.Text, &heard)
	return heard, err
}

func (s *service) request(ctx context.Context, message patterns.Message, heard reading) *chat.Outcome {
	request := heard.Request
	// One line each, so that the model's text cannot pose as part of a reply.
	request.Device, request.Interface = oneLine(request.Device), oneLine(request.Interface)
	if missing := request.Missing(heard.VID); len(missing) > 0 {
		return change.Ask(missing)
	}
	request.VID = *heard.VID
	return s.propose(ctx, message, request, "")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *service) propose(ctx context.Context, message patterns.Message, request change.Request, preface string) *chat.Outcome {
	p, stop := s.guard(s, ctx, request)
	if stop != nil {
		return stop
	}
	return s.hold(message, p, preface)
}

func (s *service) hold(message patterns.Message, p plan, preface string) *chat.Outcome {
	s.held[message.Chat] = proposal{plan: p, expires: s.env.Clock.Now().Add(proposalLife)}
	shown := s.present(p, message.Text)
	shown.Text = preface + shown.Text
	return shown
}

func (s *service) approve(ctx context.Context, message patterns.Message, held proposal) *chat.Outcome {
	const portChanged = "Someone has edited the port since the last proposal, so here is a new one.\n"
	if held.interrupted || s.env.Clock.Now().After(held.expires) {
		return s.propose(ctx, message, held.Request, "That proposal is no longer fresh, so here it is again.\n")
	}
	now, stop := s.recheck(s, ctx, held.plan)
	if stop != nil {
		return stop
	}
	if !now.sameAs(held.plan) {
		return s.hold(message, now, portChanged)
	}
	if outcome := s.commit(s, ctx, now); outcome != nil {
		return outcome
	}
	return s.propose(ctx, message, held.Request, portChanged)
}
