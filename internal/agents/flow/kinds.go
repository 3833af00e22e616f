package flow

import (
	"slices"

	"vlanbench/patterns"
)

// Kind names the protocol that a flow speaks.
type Kind string

// The kinds of flow.
const (
	Command  Kind = "command"
	Chat     Kind = "chat"
	OpenAI   Kind = "openai"
	N8NChat  Kind = "n8n-chat"
	Langflow Kind = "langflow"
	Webhook  Kind = "webhook"
	MCP      Kind = "mcp"
	ACP      Kind = "acp"
)

// protocol is all that differs between the kinds of flow.
//
// To add a kind: write a patterns.Conversation for it, as chat.go does, give it
// a row in protocols, and name it in schemas/bench.schema.json and docs/agents.md.
// The flags, bench.yaml and `bench init` read the table.
type protocol struct {
	kind Kind
	// exampleURL is where such a flow usually is. A kind that takes no URL has none.
	exampleURL string
	// process is set if such a flow may have no URL. Its conversation then starts the
	// spec's Start for each trial, with session.startProcess.
	process bool
	// body is the template of a request, unless the spec has its own. A kind whose
	// requests are not the user's to shape has none.
	body string
	// needs is the placeholder without which a body would tell the flow nothing.
	needs string
	// structured flows are sent a patterns.Request, and no words.
	structured bool
	// keyEnv and keyHeader are the defaults of the spec's. keyScheme precedes a
	// key that names no scheme.
	keyEnv, keyHeader, keyScheme string
	// notFound is the advice for a 404.
	notFound string
	// converse begins a trial's conversation, which is closed if it is an io.Closer.
	converse func(*session) patterns.Conversation
}

var protocols = []protocol{
	{
		kind:     Command,
		process:  true,
		body:     `{"session":{{session}},"message":{{message}}}`,
		needs:    "message",
		converse: newCommand,
	},
	{
		kind:       MCP,
		exampleURL: "http://127.0.0.1:8000/mcp",
		process:    true,
		keyScheme:  "Bearer ",
		converse:   newMCPHost,
	},
	{
		kind:     ACP,
		process:  true,
		converse: newAssistant,
	},
	{
		kind:       Chat,
		exampleURL: "http://127.0.0.1:8000/chat",
		body:       `{"message":{{message}},"session":{{session}}}`,
		needs:      "message",
		notFound:   "check the URL's path",
		converse:   newChat,
	},
	{
		kind:       OpenAI,
		exampleURL: "http://127.0.0.1:8000/v1",
		body:       `{"model":"agent","messages":{{messages}}}`,
		needs:      "messages",
		keyScheme:  "Bearer ",
		notFound:   "the URL is the base URL, which usually ends in /v1; to name a model, set body",
		converse:   newOpenAI,
	},
	{
		kind:       N8NChat,
		exampleURL: "http://127.0.0.1:5678/webhook/vlan/chat",
		body:       `{"action":"sendMessage","chatInput":{{message}},"sessionId":{{session}}}`,
		needs:      "message",
		notFound:   "publish the workflow, make its chat publicly available, and use the trigger's Chat URL",
		converse:   newN8NChat,
	},
	{
		kind:       Langflow,
		exampleURL: "http://127.0.0.1:7860/api/v1/run/vlan",
		body:       `{"input_type":"chat","input_value":{{message}},"output_type":"chat","session_id":{{session}}}`,
		needs:      "message",
		keyEnv:     "LANGFLOW_API_KEY",
		keyHeader:  "x-api-key",
		notFound:   "the URL is http://HOST:7860/api/v1/run/FLOW, with the flow's ID or endpoint name",
		converse:   func(s *session) patterns.Conversation { return langflow{s} },
	},
	{
		kind:       Webhook,
		exampleURL: "http://127.0.0.1:5678/webhook/vlan",
		body:       `{"action":{{action}},"device":{{device}},"interface":{{interface}},"vlan":{{vlan}},"apply":{{apply}}}`,
		structured: true,
		notFound:   "publish the workflow and use its production URL, not the test URL",
		converse:   func(s *session) patterns.Conversation { return webhook{s} },
	},
}

// Kinds lists the kinds of flow.
func Kinds() []string {
	names := make([]string, len(protocols))
	for i, p := range protocols {
		names[i] = string(p.kind)
	}
	return names
}

// ExampleURL is where a flow of this kind usually is.
func (k Kind) ExampleURL() string { return k.protocol().exampleURL }

// TakesCommand reports whether a flow of this kind may be a command with no URL.
func (k Kind) TakesCommand() bool { return k.protocol().process }

// TakesURL reports whether a flow of this kind may have a URL.
func (k Kind) TakesURL() bool { return k.protocol().exampleURL != "" }

// Argument names what follows KIND= in the --flow flag.
func (k Kind) Argument() string {
	if k.TakesCommand() {
		return "COMMAND"
	}
	return "URL"
}

// KeyVariable names the variable that holds such a flow's key by default, if any does.
func (k Kind) KeyVariable() string { return k.protocol().keyEnv }

// Structured reports whether the kind is sent requests as data, and not as words.
func (k Kind) Structured() bool { return k.protocol().structured }

// protocol is empty for an unknown kind.
func (k Kind) protocol() protocol {
	if i := slices.IndexFunc(protocols, func(p protocol) bool { return p.kind == k }); i >= 0 {
		return protocols[i]
	}
	return protocol{}
}

// DefaultBody is the template of the kind's requests.
func (k Kind) DefaultBody() string { return k.protocol().body }
