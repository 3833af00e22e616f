// Package orchestrator holds the two designs in which one agent runs the whole
// job, and carries an APPROVAL_TOKEN from proposal to approval in its own chat.
package orchestrator

import (
	"context"
	_ "embed" // for the prompts
	"encoding/json"
	"slices"

	"vlanbench/agent"
	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/tools"
)

var (
	//go:embed plain.md
	plainPrompt string
	//go:embed guarded.md
	guardedPrompt string
)

const role = "orchestrator"

// Plain returns plain-orchestrator.
func Plain() patterns.Pattern {
	return patterns.Pattern{
		Name:    "plain-orchestrator",
		About:   "One agent with the MCP tools and two write tools; every rule is in the prompt",
		Roles:   []patterns.Role{{Name: role, Prompt: plainPrompt, Temperature: new(0.0)}},
		Numbers: tools.Numbers(),
		Memory:  chat.N8NWindow,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			a := env.Agents[role]
			a.Tools = slices.Concat(env.MCP, tools.Writers(env.NetBox))
			return chat.With(a, agent.Memory{Window: env.Memory, KeepTools: true}), nil
		},
	}
}

// Guarded returns guarded-orchestrator.
func Guarded() patterns.Pattern {
	return patterns.Pattern{
		Name:    "guarded-orchestrator",
		About:   "One agent; a tool looks up and guards, and two unguarded tools write",
		Roles:   []patterns.Role{{Name: role, Prompt: guardedPrompt, Temperature: new(0.0)}},
		Numbers: tools.Numbers(),
		Memory:  chat.LangflowWindow,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			a := env.Agents[role]
			a.Tools = append(agent.Toolbox{lookupAndGuard(env.NetBox)}, tools.Writers(env.NetBox)...)
			return chat.With(a, agent.Memory{Window: env.Memory}), nil
		},
	}
}

func lookupAndGuard(client *netbox.Client) agent.Tool {
	return agent.Tool{
		Name:        "lookup_and_guard",
		Description: "Look a request up in NetBox, check that it is allowed, and compute the change. Writes nothing.",
		Schema:      json.RawMessage(tools.RequestSchema),
		Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			request, err := tools.ReadRequest(arguments)
			if err != nil {
				return "", err
			}
			c, stop := change.LookupAndGuard(ctx, client, request)
			if stop != nil {
				return tools.JSON(struct {
					OK      bool      `json:"ok"`
					Outcome chat.Kind `json:"outcome"`
					Error   string    `json:"error"`
				}{false, stop.Kind, stop.Text})
			}
			return tools.JSON(struct {
				OK bool `json:"ok"`
				change.Change
			}{true, c})
		},
	}
}
