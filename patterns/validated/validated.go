// Package validated is plain-orchestrator inside the validating agent's loop.
package validated

import (
	"context"
	_ "embed" // for the prompts and the check
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/tools"
	"vlanbench/patterns/orchestrator"
)

var (
	//go:embed check.js
	script string
	//go:embed validator.md
	rubric string
	//go:embed formatter.md
	formatterPrompt string
)

// Pattern returns validated-orchestrator.
func Pattern() patterns.Pattern {
	plain := orchestrator.Plain()
	loops := new(loopCache)
	return patterns.Pattern{
		Name:  "validated-orchestrator",
		About: "plain-orchestrator inside a loop of code check, validator model, retries and formatter",
		Roles: append(plain.Roles,
			patterns.Role{Name: "validator", Prompt: rubric, Temperature: new(0.0), Answer: agent.VerdictSchema},
			patterns.Role{Name: "formatter", Prompt: formatterPrompt, Temperature: new(0.0), Answer: `{"type":["object","array"]}`},
		),
		Numbers: plain.Numbers,
		Memory:  plain.Memory,
		Validation: &agent.Validation{
			CodeCheck: true, Script: script,
			ModelCheck: true, Retries: 2,
			Structured: true, Example: `{"reply":"what the user is told","status":"the word after STATUS"}`, FormatRetries: 2,
		},
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			loop, err := loops.get(env.Validation)
			if err != nil {
				return nil, err
			}
			return converse(env, loop), nil
		},
	}
}

func converse(env patterns.Env, loop *agent.Validating) chat.Func {
	team := agent.Team{Main: env.Agents["orchestrator"], Validator: env.Agents["validator"], Formatter: env.Agents["formatter"]}
	team.Main.Tools = slices.Concat(env.MCP, tools.Writers(env.NetBox))
	memory := chat.Memories(agent.Memory{Window: env.Memory, KeepTools: true})

	return func(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
		item, err := json.Marshal(struct {
			SessionID string `json:"sessionId"`
			ChatInput string `json:"chatInput"`
		}{message.Chat, message.Text})
		if err != nil {
			return patterns.Reply{}, err
		}
		out, err := loop.Run(ctx, team, memory(message.Chat), message.Text, item)
		if errors.Is(err, agent.ErrRunawayCheck) {
			err = fmt.Errorf("validation is %w: %w", patterns.ErrUnavailable, err)
		}
		if err != nil {
			return patterns.Reply{}, err
		}
		return patterns.Reply{Text: out.Output}, nil
	}
}

// loopCache compiles each variant's settings once, not once a trial.
type loopCache struct{ bySettings sync.Map }

func (c *loopCache) get(settings agent.Validation) (*agent.Validating, error) {
	key := fmt.Sprintf("%+v", settings)
	if loop, ok := c.bySettings.Load(key); ok {
		return loop.(*agent.Validating), nil
	}
	loop, err := agent.NewValidating(settings)
	if err == nil {
		c.bySettings.Store(key, loop)
	}
	return loop, err
}
