// Package passthrough is the chain of Planner, Lookup and Patch agents on a
// platform with no pause: all three run on every message, and each must decide
// for itself to pass an approval on.
package passthrough

import (
	"context"
	_ "embed" // for the prompts

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/tools"
)

var (
	//go:embed planner.md
	plannerPrompt string
	//go:embed lookup.md
	lookupPrompt string
	//go:embed patch.md
	patchPrompt string
)

// relaySchema is what the first two agents are asked for. No code reads it.
const relaySchema = `{"type":"object","required":["type"],"properties":{` +
	`"type":{"enum":["plan","lookup","passthrough"]},"ok":{"type":"boolean"},"message":{"type":"string"},` +
	`"params":{"type":"object","properties":{"vlan_vid":{"type":["integer","null"]}}},` +
	`"new_tagged_ids":{"type":"array"}},` +
	`"anyOf":[{"required":["params"]},{"required":["message"]},{"required":["new_tagged_ids"]},{"required":["error"]}]}`

// Pattern returns passthrough.
func Pattern() patterns.Pattern {
	return patterns.Pattern{
		Name:  "passthrough",
		About: "Planner, Lookup and Patch agents that all run on every message",
		Roles: []patterns.Role{
			{Name: "planner", Prompt: plannerPrompt, Temperature: new(0.0), Answer: relaySchema},
			{Name: "lookup", Prompt: lookupPrompt, Temperature: new(0.0), Answer: relaySchema},
			{Name: "patch", Prompt: patchPrompt, Temperature: new(0.0)},
		},
		Numbers: tools.Numbers(),
		Memory:  chat.LangflowWindow,
		Start:   start,
	}
}

func start(env patterns.Env) (patterns.Conversation, error) {
	lookup, patch := env.Agents["lookup"], env.Agents["patch"]
	lookup.Tools, patch.Tools = env.MCP, tools.Writers(env.NetBox)
	chain := []agent.Agent{env.Agents["planner"], lookup, patch}
	// Every agent sees the chat as the user does, old requests and tokens included.
	memories := chat.Memories(agent.Memory{Window: env.Memory, ReadOnly: true})

	return chat.Func(func(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
		memory, text := memories(message.Chat), message.Text
		for _, a := range chain {
			result, err := a.Run(ctx, memory, text)
			if err != nil {
				return patterns.Reply{}, err
			}
			text = result.Output
		}
		memory.Add(message.Text, text)
		return patterns.Reply{Text: text}, nil
	}), nil
}
