package agent

import "github.com/tmc/langchaingo/llms"

// Memory is one agent's view of one chat.
type Memory struct {
	// Window is how many messages of the user and the agent are replayed: two
	// for each turn. A turn is kept or forgotten whole, with its tool calls,
	// because servers refuse a tool result that has lost its call.
	Window int
	// KeepTools replays earlier turns' tool calls and results too, as n8n does.
	// Langflow replays only what was said.
	KeepTools bool
	// ReadOnly keeps Run from remembering, for an agent that sees a chat but does
	// not have the last word in it.
	ReadOnly bool

	turns [][]llms.MessageContent
}

// Add remembers a turn that was answered elsewhere.
func (m *Memory) Add(input, output string) {
	m.turns = append(m.turns, []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeHuman, input),
		llms.TextParts(llms.ChatMessageTypeAI, output),
	})
}

func (m *Memory) remember(turn []llms.MessageContent) {
	if m == nil || m.ReadOnly {
		return
	}
	if !m.KeepTools {
		turn = []llms.MessageContent{turn[0], turn[len(turn)-1]}
	}
	m.turns = append(m.turns, turn)
}

func (m *Memory) recall() (messages []llms.MessageContent) {
	if m == nil {
		return nil
	}
	for _, turn := range m.turns[max(0, len(m.turns)-m.Window/2):] {
		messages = append(messages, turn...)
	}
	return messages
}
