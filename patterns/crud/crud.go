// Package crud is the design of most public NetBox agents: one model with generic tools that get,
// create, update and delete any object, and every rule in its prompt.
package crud

import (
	_ "embed" // for the prompts
	"slices"

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/chat"
)

//go:embed agent.md
var prompt string

//go:embed anyjob.md
var anyJob string

const (
	role = "agent"
	// stepLimit leaves room for a change to several ports, with its lookups or its undo.
	stepLimit = 30
)

// Pattern returns crud-agent.
func Pattern() patterns.Pattern {
	return patterns.Pattern{
		Name:        "crud-agent",
		About:       "One agent with generic get, create, update and delete tools; every rule is in the prompt",
		Jobs:        patterns.AllJobs(),
		OnlyForJobs: true,
		Roles:       []patterns.Role{{Name: role, Prompt: prompt, AnyJob: anyJob, Temperature: new(0.0)}},
		Memory:      chat.LangflowWindow,
		StepLimit:   stepLimit,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			a := env.Agents[role]
			a.Tools = slices.Concat(env.MCP, env.MCPWrites)
			return chat.With(a, agent.Memory{Window: env.Memory, KeepTools: true}), nil
		},
	}
}
