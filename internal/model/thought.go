package model

import (
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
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
	// blocks are Anthropic's, and valid only behind the request with this prefix.
	blocks []anthropicBlock
	prefix [sha256.Size]byte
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
	t.mu.Lock()
	defer t.mu.Unlock()
	// An answer without reasoning is kept only so that it is not given another's.
	if behind.isEmpty() && len(t.answers) == 0 {
		return
	}
	answer := reasonedAnswer{text: choice.Content, thought: behind}
	if len(choice.ToolCalls) > 0 {
		answer.firstCall = flatCall(choice.ToolCalls[0])
	}
	t.answers = append(t.answers[max(0, len(t.answers)+1-maxThoughts):], answer)
}

// recall returns the thought behind each message that repeats an answer. No thought
// is used twice, which OpenAI would refuse. A planted mistake may have changed a
// call's arguments, and some clients give a call a new ID, so either match will do.
func (t *thoughts) recall(messages []trace.Message) map[int]thought {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.answers) == 0 {
		return nil
	}
	found, used := map[int]thought{}, make([]bool, len(t.answers))
	for i, m := range slices.Backward(messages) {
		if m.From != fromAssistant {
			continue
		}
		best, bestScore := 0, 0
		for j, answer := range slices.Backward(t.answers) {
			if score := answer.likeness(m); score > bestScore && !used[j] {
				best, bestScore = j, score
			}
		}
		if bestScore == 0 {
			continue
		}
		used[best] = true
		if behind := t.answers[best].thought; !behind.isEmpty() {
			found[i] = behind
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

// thoughtBehind is what the model thought before it said the call's message i, or
// else what the caller says that it thought.
func (c *call) thoughtBehind(i int) thought {
	m := c.messages[i]
	switch found, recalled := c.recalled[i]; {
	case recalled, m.From != fromAssistant:
		return found
	case len(m.Calls) > 0:
		return thought{text: c.asked.Reasoning[m.Calls[0].ID]}
	default:
		return thought{text: c.asked.Reasoning[m.Text]}
	}
}
