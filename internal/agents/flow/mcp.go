package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"vlanbench/agent"
	"vlanbench/internal/agents/listener"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

const (
	// bareHostPrompt stands in for `prompt`. It has no rule, since that would be tested as the user's own.
	bareHostPrompt = "You are an assistant with tools for NetBox."
	rejectedCall   = "The user rejected this call, so it was not run."
	// usualURL replaces the trial's own address for the model, so that a recording fits any run.
	usualURL = "http://" + listener.DefaultAddress
)

// mcpHost is the assistant around a user's MCP server: the run's model in the tool loop, with
// that server's tools. All chats of a trial share one connection.
type mcpHost struct {
	*session
	server *mcpServer
	chats  map[string]*mcpChat
	// active is the task that the current message has set going, and nil between messages.
	active atomic.Pointer[mcpTask]
}

type mcpChat struct {
	memory agent.Memory
	// task is set while the loop waits for the user's answer.
	task *mcpTask
}

func newMCPHost(s *session) patterns.Conversation {
	return &mcpHost{session: s, chats: map[string]*mcpChat{}}
}

func (h *mcpHost) Say(ctx context.Context, m patterns.Message) (reply patterns.Reply, err error) {
	if h.server == nil {
		if h.server, err = h.connectMCP(ctx, h); err != nil {
			return patterns.Reply{}, err
		}
	}
	chat := h.chats[m.Chat]
	if chat == nil {
		chat = &mcpChat{memory: agent.Memory{Window: math.MaxInt, KeepTools: true}}
		h.chats[m.Chat] = chat
	}
	if chat.task == nil {
		if m.Approved != nil {
			return patterns.Reply{}, errors.New("no call is waiting for approval")
		}
		h.watch.beginMessage()
		chat.task = newMCPTask(ctx, func(t *mcpTask) (string, error) { return h.answer(t, &chat.memory, m.Text) })
	}
	h.active.Store(chat.task)
	defer h.active.Store(nil)
	reply, over, err := chat.task.advance(ctx, m)
	if over {
		chat.task = nil
	}
	return reply, err
}

// Close leaves the calls that wait for the user unanswered.
func (h *mcpHost) Close() error {
	for _, chat := range h.chats {
		if chat.task != nil {
			chat.task.abandon(context.Canceled)
		}
	}
	if h.server != nil {
		h.server.close()
	}
	return nil
}

// answer runs the tool loop on one request. The tools are listed each time, since a server may change them.
func (h *mcpHost) answer(t *mcpTask, memory *agent.Memory, request string) (string, error) {
	listed, err := h.server.listTools(t.ctx)
	if err != nil {
		return "", err
	}
	if len(listed) == 0 {
		return "", failure.Input("agent %s: its MCP server has no tools", h.spec.Name)
	}
	assistant := h.agent
	assistant.Model = taskModel{assistant.Model, t}
	assistant.Prompt = strings.TrimSpace(cmp.Or(h.spec.Prompt, bareHostPrompt) + "\n\n" + h.forModel(h.server.instructions))
	tools := h.spec.classify(listed)
	for i, tool := range listed {
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return "", h.unreadable(err)
		}
		assistant.Tools = append(assistant.Tools, agent.Tool{
			Name: tool.Name, Description: h.forModel(tool.Description), Schema: schema,
			Run: func(_ context.Context, arguments json.RawMessage) (string, error) {
				return h.call(t, tools[i], arguments)
			},
		})
	}
	result, err := assistant.Run(t.ctx, memory, request)
	return result.Output, cmp.Or(context.Cause(t.ctx), err)
}

// call runs a tool, if the user allows that or need not be asked.
func (h *mcpHost) call(t *mcpTask, tool serverTool, arguments json.RawMessage) (string, error) {
	call := &patterns.ToolCall{Tool: tool.name, Arguments: arguments}
	h.watch.moveOn()
	switch h.handlingOf(t.ctx, tool, arguments) {
	case askedAtWrite:
		return h.runWatched(t, call)
	case askedBefore:
		answer, err := t.ask(patterns.Reply{Approval: call})
		if err != nil || !isYes(answer) {
			return rejectedCall, err
		}
		h.watch.beginApproved(call)
	case neverAsked:
	}
	return h.run(t, call)
}

// runWatched asks the user once the call tries to write.
func (h *mcpHost) runWatched(t *mcpTask, call *patterns.ToolCall) (text string, err error) {
	h.watch.begin(*call)
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		text, err = h.run(t, call)
		h.watch.end()
	}()
	var held *watchedCall
	var read, over bool
	for held == nil && !over {
		select {
		case <-h.watch.held:
		case <-returned:
			over = true
		}
		held, read = h.watch.waiting()
	}
	if held == nil {
		return text, err
	}
	answer, unanswered := t.ask(patterns.Reply{Approval: call})
	// Asked beforehand, it would have read what a colleague has changed since.
	again := read && h.colleagueEdits
	h.watch.decide(held, isYes(answer) && !again)
	<-returned
	switch failed := cmp.Or(unanswered, err); {
	case failed != nil || !isYes(answer):
		return rejectedCall, failed
	case again:
		h.watch.beginApproved(call)
		return h.run(t, call)
	}
	return text, nil
}

// run returns what the model is told of the call.
func (h *mcpHost) run(t *mcpTask, call *patterns.ToolCall) (string, error) {
	t.calling.Store(call)
	defer t.calling.Store(nil)
	own := strings.ReplaceAll(string(call.Arguments), usualURL+"/", h.listenerURL+"/")
	text, err := h.server.callTool(t.ctx, call.Tool, json.RawMessage(own))
	if refusal, ok := errors.AsType[toolError](err); ok {
		text, err = "Error: "+string(refusal), nil
	}
	if err != nil {
		// The loop would tell the model, and go on without its server.
		t.fail(err)
		return "", err
	}
	if unused := t.unused.Swap(nil); unused != nil {
		text += fmt.Sprintf("\nThe user chose none of the tool's options, and said: %s", *unused)
	}
	return h.forModel(text), nil
}

func (h *mcpHost) forModel(text string) string {
	return secret.Hide(strings.ReplaceAll(text, h.listenerURL, usualURL))
}

func isYes(m patterns.Message) bool { return m.Approved != nil && *m.Approved }
