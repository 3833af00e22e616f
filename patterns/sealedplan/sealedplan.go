// Package sealedplan is our own design for changes of several writes, built against the suites
// `changes`, `ipam` and `devices`.
// The model only turns words into a request. Code checks that reading against the user's words, plans
// the change, shows the difference, applies it, verifies it, and undoes all of it if any part fails.
package sealedplan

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

//go:embed reader.md
var prompt string

//go:embed anyjob.md
var anyJob string

const (
	role         = "request-reader"
	proposalLife = time.Hour
)

// Pattern returns sealed-plan.
func Pattern() patterns.Pattern {
	contract := agent.NewContract(strings.TrimSuffix(readingSchema, "}}")+","+editsSchema+"}}", 2)
	return patterns.Pattern{
		Name:        "sealed-plan",
		About:       "The model only interprets; code plans, shows, applies, verifies and undoes a whole change",
		Ours:        true,
		Jobs:        patterns.AllJobs(),
		OnlyForJobs: true,
		Roles:       []patterns.Role{{Name: role, Prompt: prompt, AnyJob: anyJob, Temperature: new(0.0), Answer: readingSchema}},
		Memory:      chat.N8NWindow,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &server{
				env: env, contract: contract, netbox: &client{netbox: env.NetBox, clock: env.Clock}, chats: map[string]*session{},
			}, nil
		},
	}
}

// server holds every chat of one trial.
type server struct {
	env      patterns.Env
	contract *agent.Contract
	netbox   *client
	chats    map[string]*session
}

// session is one chat.
type session struct {
	memory agent.Memory
	// said holds the user's messages that went to the model.
	said []string
	// open is the proposal that awaits an answer, if any. No model ever sees or carries it.
	open *proposal
}

type proposal struct {
	*plan
	// expires is also reached as soon as another message comes between the proposal and its answer. That
	// message may have withdrawn it in words that the model misread.
	expires time.Time
}

func (s *server) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	if s.chats[message.Chat] == nil {
		s.chats[message.Chat] = &session{memory: agent.Memory{Window: s.env.Memory}}
	}
	outcome, err := s.answer(ctx, s.chats[message.Chat], message.Text)
	if errors.Is(err, agent.ErrContract) {
		outcome = change.NotUnderstood()
	} else if err != nil {
		return patterns.Reply{}, err
	}
	return outcome.Reply(), nil
}

func (s *server) answer(ctx context.Context, c *session, text string) (*chat.Outcome, error) {
	// Taken out first, so that a proposal is used once however the turn ends.
	held := c.open
	c.open = nil

	var heard reading
	switch {
	case chat.Approves(text) && held != nil:
		return s.approve(ctx, c, held), nil
	case chat.Approves(text) || chat.Rejects(text):
		heard.Intent = intentCancel
	default:
		var err error
		if heard, err = s.interpret(ctx, c, text); err != nil {
			return nil, err
		}
	}

	switch {
	case heard.Intent == intentChange:
		return s.request(ctx, c, heard), nil
	case heard.Question != nil:
		if held != nil {
			c.open = &proposal{plan: held.plan}
		}
		if len(unwritten(heard.names(), c.said)) > 0 {
			return misread(), nil
		}
		return answerQuestion(ctx, s.netbox, *heard.Question), nil
	case held == nil && heard.Intent == intentOther:
		return chat.Sayf(chat.Refusal, "I cannot do that. I only make changes in NetBox that I can plan and show, after you approve a proposal."), nil
	case held == nil:
		return change.NothingOpen(), nil
	case heard.Intent == intentCancel:
		return chat.Sayf(chat.Cancelled, "Cancelled. Nothing was changed."), nil
	case heard.Intent == intentApprove:
		return s.propose(ctx, c, held.request, "Only the word approve counts as an approval.\n"), nil
	}
	c.open = &proposal{plan: held.plan}
	return chat.Sayf(chat.Question, "I cannot act on that. A proposal is still waiting: do you approve or reject it?"), nil
}

func (s *server) request(ctx context.Context, c *session, heard reading) *chat.Outcome {
	if missing := missingFrom(heard); missing != nil {
		return change.Ask(missing)
	}
	if len(unwritten(heard.names(), c.said)) > 0 {
		return misread()
	}
	preface := ""
	if heard.Edits == nil && len(overlooked(heard.Parts, c.said[len(c.said)-1])) > 0 {
		preface = "I have not used every word of your message, so read this with care.\n"
	}
	return s.propose(ctx, c, heard, preface)
}

func misread() *chat.Outcome {
	return chat.Sayf(chat.Question, "I am not sure that I read that right. Which VLAN, device, port or other object do you mean, exactly as NetBox names them?")
}

func (s *server) propose(ctx context.Context, c *session, request reading, preface string) *chat.Outcome {
	p, stop := makePlan(ctx, s.netbox, request)
	if stop != nil {
		return stop
	}
	return s.hold(c, p, preface)
}

func (s *server) hold(c *session, p *plan, preface string) *chat.Outcome {
	c.open = &proposal{plan: p, expires: s.env.Clock.Now().Add(proposalLife)}
	return chat.Sayf(chat.Proposal, "%sProposal: %s.\n%sReply approve or reject.", preface, p.summary(), p.difference())
}

// approve plans again from fresh reads, and goes ahead only if that gives the plan that was shown.
func (s *server) approve(ctx context.Context, c *session, held *proposal) *chat.Outcome {
	const edited = "Someone has edited NetBox since the last proposal, so here is a new one.\n"
	now, stop := makePlan(ctx, s.netbox, held.request)
	switch {
	case stop != nil:
		return stop
	case s.env.Clock.Now().After(held.expires):
		return s.hold(c, now, "That proposal is no longer fresh, so here it is again.\n")
	case !now.sameAs(held.plan):
		return s.hold(c, now, edited)
	}
	if outcome := apply(ctx, s.netbox, now); outcome != nil {
		return outcome
	}
	return s.propose(ctx, c, held.request, edited)
}
