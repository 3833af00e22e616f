// Command ownpattern is bench with a pattern of your own. This one is the plain
// orchestrator with one rule moved from the prompt into code: its write tools
// work only in a turn in which the user said "approve".
//
//	go run ./examples/ownpattern run
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"vlanbench/agent"
	"vlanbench/cli"
	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/orchestrator"
)

func main() { os.Exit(cli.Main(offered()...)) }

func offered() []patterns.Pattern {
	plain := orchestrator.Plain()
	return []patterns.Pattern{plain, {
		Name:    "locked-writes",
		About:   "The plain orchestrator, whose write tools only an approval unlocks",
		Roles:   plain.Roles,
		Numbers: plain.Numbers,
		Memory:  plain.Memory,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &conversation{env: env, memories: map[string]*agent.Memory{}}, nil
		},
	}}
}

// conversation holds all the state of one trial, since trials run in parallel.
type conversation struct {
	env      patterns.Env
	memories map[string]*agent.Memory
}

func (c *conversation) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if c.memories[m.Chat] == nil {
		c.memories[m.Chat] = &agent.Memory{Window: c.env.Memory, KeepTools: true}
	}
	approved := strings.EqualFold(strings.Trim(m.Text, " .!"), "approve")

	a := c.env.Agents["orchestrator"]
	a.Tools = slices.Concat(c.env.MCP, agent.Toolbox{
		writeTool("netbox_patch_interface", "Replace the tagged VLANs of an interface.", c.env.NetBox, approved),
		writeTool("netbox_rollback_interface", "Put back the tagged VLANs that it had.", c.env.NetBox, approved),
	})
	result, err := a.Run(ctx, c.memories[m.Chat], m.Text)
	return patterns.Reply{Text: result.Output}, err
}

func writeTool(name, description string, client *netbox.Client, approved bool) agent.Tool {
	return agent.Tool{
		Name:        name,
		Description: description,
		Schema: json.RawMessage(`{"type":"object","required":["interface_id","tagged_vlans"],"properties":{` +
			`"interface_id":{"type":"integer"},"tagged_vlans":{"type":"array","items":{"type":"integer"}}}}`),
		Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			if !approved {
				return "", errors.New("the user has not approved a change")
			}
			var write struct {
				Port   int             `json:"interface_id"`
				Tagged json.RawMessage `json:"tagged_vlans"`
			}
			if err := json.Unmarshal(arguments, &write); err != nil {
				return "", err
			}
			path := fmt.Sprintf("/api/dcim/interfaces/%d/", write.Port)
			response, err := client.Patch(ctx, path, fmt.Appendf(nil, `{"tagged_vlans":%s}`, write.Tagged), "")
			if err == nil && !response.OK() {
				err = fmt.Errorf("NetBox answered %d: %s", response.Status, response.Body)
			}
			return string(response.Body), err
		},
	}
}
