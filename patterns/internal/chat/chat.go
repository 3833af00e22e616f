// Package chat holds what the conversational designs share: replies with a
// STATUS line, a memory for each chat, and the reading of an approval.
package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"vlanbench/agent"
	"vlanbench/patterns"
)

// Memory windows of the platforms that the designs were built on.
const (
	N8NWindow      = 20
	LangflowWindow = 100
)

// Kind is the word on a reply's STATUS line.
type Kind string

// The kinds of reply.
const (
	Proposal  Kind = "proposal"
	Question  Kind = "question"
	Refusal   Kind = "refusal"
	NoChange  Kind = "no-change"
	Applied   Kind = "applied"
	Cancelled Kind = "cancelled"
	Failed    Kind = "failed"
	Uncertain Kind = "uncertain"
)

// Outcome is something to tell the user.
type Outcome struct {
	Kind Kind
	Text string
}

// Sayf words an outcome.
func Sayf(kind Kind, format string, args ...any) *Outcome {
	return &Outcome{kind, fmt.Sprintf(format, args...)}
}

// Reply is the text with its STATUS line.
func (o *Outcome) Reply() patterns.Reply {
	return patterns.Reply{Text: o.Text + "\nSTATUS: " + string(o.Kind)}
}

// Func is a conversation that is one function.
type Func func(context.Context, patterns.Message) (patterns.Reply, error)

// Say calls f.
func (f Func) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	return f(ctx, message)
}

// Memories returns a function that gives each chat its own copy of blank.
func Memories(blank agent.Memory) func(chat string) *agent.Memory {
	memories := map[string]*agent.Memory{}
	return func(chat string) *agent.Memory {
		if memories[chat] == nil {
			memories[chat] = new(blank)
		}
		return memories[chat]
	}
}

// With returns the conversation of one agent that answers every message itself.
func With(a agent.Agent, blank agent.Memory) Func {
	memory := Memories(blank)
	return func(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
		result, err := a.Run(ctx, memory(message.Chat), message.Text)
		return patterns.Reply{Text: result.Output}, err
	}
}

// Is reports whether text is just word, in any letter case and spacing.
func Is(text, word string) bool {
	return strings.EqualFold(strings.TrimSpace(text), word)
}

// Approves reports whether a message is nothing but an approval.
func Approves(text string) bool { return isOneOf(text, "approve", "approved", "yes") }

// Rejects reports whether a message is nothing but a rejection.
func Rejects(text string) bool { return isOneOf(text, "reject", "rejected", "no", "cancel") }

func isOneOf(text string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimRight(strings.TrimSpace(text), ".!")))
}
