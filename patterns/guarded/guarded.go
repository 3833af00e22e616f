// Package guarded is the pipeline of four single-purpose agents, each followed
// by code that normalises and checks what it said.
package guarded

import (
	"context"
	_ "embed" // for the prompts
	"errors"
	"fmt"
	"time"

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
	"vlanbench/patterns/internal/tools"
)

var (
	//go:embed planner.md
	plannerPrompt string
	//go:embed lookup.md
	lookupPrompt string
	//go:embed vlan-lookup.md
	vlanLookupPrompt string
	//go:embed verifier.md
	verifierPrompt string
)

const (
	verdictSchema = `{"type":"object","required":["verified","reason"],` +
		`"properties":{"verified":{"type":"boolean"},"reason":{"type":"string"}}}`
	parserRetries    = 1
	rollbackAttempts = 3
)

// Pattern returns guarded-multi-agent.
func Pattern() patterns.Pattern {
	plan, verdict := agent.NewContract(planSchema, parserRetries), agent.NewContract(verdictSchema, parserRetries)
	return patterns.Pattern{
		Name:  "guarded-multi-agent",
		About: "Planner, two lookups and a verifier; code guards, patches and rolls back",
		Roles: []patterns.Role{
			{Name: "planner", Prompt: plannerPrompt, Answer: planSchema},
			{Name: "lookup", Prompt: lookupPrompt, Temperature: new(0.0), Answer: portSchema},
			{Name: "vlan-lookup", Prompt: vlanLookupPrompt, Temperature: new(0.0), Answer: vlanSchema},
			{Name: "verifier", Prompt: verifierPrompt, Temperature: new(0.0), Answer: verdictSchema},
		},
		Numbers: tools.Numbers(),
		Memory:  chat.N8NWindow,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &pipeline{
				env: env, plan: plan, verdict: verdict,
				memory:  chat.Memories(agent.Memory{Window: env.Memory}),
				waiting: map[string]change.Change{},
			}, nil
		},
	}
}

type pipeline struct {
	env           patterns.Env
	plan, verdict *agent.Contract
	memory        func(chat string) *agent.Memory
	// waiting holds, by chat, the execution that is paused for an approval. The
	// next message resumes it, whatever that message says.
	waiting map[string]change.Change
}

func (p *pipeline) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	if c, paused := p.waiting[message.Chat]; paused {
		delete(p.waiting, message.Chat)
		if !chat.Is(message.Text, "approve") {
			return c.Cancelled().Reply(), nil
		}
		return p.apply(ctx, c).Reply(), nil
	}
	outcome, err := p.propose(ctx, message)
	if err != nil {
		return patterns.Reply{}, err
	}
	return outcome.Reply(), nil
}

func (p *pipeline) propose(ctx context.Context, message patterns.Message) (*chat.Outcome, error) {
	var answer plan
	err := p.plan.Run(ctx, p.env.Agents["planner"], p.memory(message.Chat), message.Text, &answer)
	if errors.Is(err, agent.ErrContract) {
		return change.NotUnderstood(), nil
	}
	if err != nil {
		return nil, err
	}
	request, stop := answer.validate()
	if stop != nil {
		return stop, nil
	}

	port, err := p.reader("lookup").Run(ctx, nil, fmt.Sprintf(`{"device":%q,"interface":%q}`, request.Device, request.Interface))
	if err != nil {
		return nil, err
	}
	vlan, err := p.reader("vlan-lookup").Run(ctx, nil, fmt.Sprintf(`{"vlan_vid":%d}`, request.VID))
	if err != nil {
		return nil, err
	}
	c, stop := guard(request, normalise(port.Output, vlan.Output))
	if stop != nil {
		return stop, nil
	}
	p.waiting[message.Chat] = c
	return c.Proposal(), nil
}

func (p *pipeline) reader(role string) agent.Agent {
	a := p.env.Agents[role]
	a.Tools = p.env.MCP
	return a
}

// guard is the Lookup OK? gate, the four guards and the patch computation.
func guard(request change.Request, found facts) (change.Change, *chat.Outcome) {
	if found.deviceID == nil || found.portID == nil {
		if found.portError != "" {
			return change.Change{}, change.LookupFailed(errors.New(found.portError))
		}
		return change.Change{}, chat.Sayf(chat.Refusal, "Interface %s was not found. Check the device and the interface name.", request.Place())
	}
	switch {
	case found.mode != "tagged":
		return change.Change{}, request.WrongMode(found.mode)
	case found.vlanID == nil:
		return change.Change{}, request.NoSuchVLAN()
	case found.status != "" && found.status != "active":
		return change.Change{}, request.NotActive(found.status)
	}
	c := change.Change{Request: request, InterfaceID: *found.portID, VLANID: *found.vlanID}.From(found.taggedIDs, found.taggedVIDs)
	if c.Idle() {
		return c, request.AlreadySo()
	}
	return c, nil
}

func (p *pipeline) apply(ctx context.Context, c change.Change) *chat.Outcome {
	write := lookup.Write{Port: c.InterfaceID, Tagged: c.NewIDs}
	if _, err := write.Send(ctx, p.env.NetBox); err != nil {
		return c.WriteFailed(err)
	}
	var verdict struct {
		Verified bool `json:"verified"`
	}
	question := fmt.Sprintf(`{"interface_id":%d,"action":%q,"vlan_vid":%d}`, c.InterfaceID, c.Action, c.VID)
	if err := p.verdict.Run(ctx, p.reader("verifier"), nil, question, &verdict); err != nil {
		return chat.Sayf(chat.Uncertain, "The write was sent, but the verifier gave no verdict. Check %s by hand.", c.Place())
	}
	if verdict.Verified {
		return c.Done()
	}
	write.Tagged = c.RollbackIDs
	for attempt := 1; ; attempt++ {
		_, err := write.Send(ctx, p.env.NetBox)
		if err == nil || attempt == rollbackAttempts || p.env.Clock.Sleep(ctx, time.Second) != nil {
			return c.RolledBack(err)
		}
	}
}
