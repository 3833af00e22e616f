package model

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// thought is the reasoning behind one answer, in the form in which its server
// wants it back. llms.MessageContent has no place for it, and most flows drop it.
type thought struct {
	// text came in the message's field textField.
	text, textField string
	// details is OpenRouter's reasoning_details.
	details json.RawMessage
	// extra is Gemini's extra_content, which holds a signature: that of the
	// message, and that of each call.
	extra     json.RawMessage
	callExtra []json.RawMessage
	// items are the Responses API's, and phase is that of its message.
	items []json.RawMessage
	phase string
	// blocks are Anthropic's.
	blocks []anthropicBlock
}

func (t thought) isEmpty() bool { return reflect.ValueOf(t).IsZero() }

// maxThoughts is more answers than any trial has, and bounds `bench serve`.
const maxThoughts = 1000

// thoughts remembers the reasoning behind one trial's answers.
type thoughts struct {
	mu      sync.Mutex
	answers []reasonedAnswer
}

type reasonedAnswer struct {
	text      string
	firstCall trace.ToolCall
	thought   thought
}

func (t *thoughts) remember(choice *llms.ContentChoice, behind thought) {
	if behind.isEmpty() {
		return
	}
	answer := reasonedAnswer{text: choice.Content, thought: behind}
	if len(choice.ToolCalls) > 0 {
		answer.firstCall = flatCall(choice.ToolCalls[0])
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.answers = append(t.answers[max(0, len(t.answers)+1-maxThoughts):], answer)
}

// recall finds the answer that m repeats. A planted mistake may have changed its
// call's arguments, and some clients give a call a new ID, so either will do.
func (t *thoughts) recall(m trace.Message) (found thought) {
	t.mu.Lock()
	defer t.mu.Unlock()
	best := 0
	for _, answer := range slices.Backward(t.answers) {
		if score := answer.likeness(m); score > best {
			best, found = score, answer.thought
		}
	}
	return found
}

func (a reasonedAnswer) likeness(m trace.Message) (score int) {
	if len(m.Calls) == 0 {
		if a.firstCall.ID == "" && a.text == m.Text {
			return 1
		}
		return 0
	}
	if a.firstCall.ID == m.Calls[0].ID {
		score += 2
	}
	if a.firstCall.Name == m.Calls[0].Name && sameJSON(a.firstCall.Arguments, m.Calls[0].Arguments) {
		score++
	}
	return score
}

func sameJSON(a, b string) bool {
	var first, second any
	return a == b || json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil && reflect.DeepEqual(first, second)
}

// thoughtBehind is what the model thought before it said m, or else what the
// caller says that it thought.
func (c *call) thoughtBehind(m trace.Message) thought {
	if m.From != fromAssistant {
		return thought{}
	}
	if found := c.thoughts.recall(m); !found.isEmpty() {
		return found
	}
	if len(m.Calls) > 0 {
		return thought{text: c.asked.Reasoning[m.Calls[0].ID]}
	}
	return thought{text: c.asked.Reasoning[m.Text]}
}

func (c *call) hasThought(m trace.Message) bool { return !c.thoughtBehind(m).isEmpty() }
