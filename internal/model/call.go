package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/failure"
)

// call is one request on its way, and what is learned about it.
type call struct {
	*liveLease
	receipt
	messages []trace.Message
	tools    []function
	sampling Sampling
	asked    Settings
	// original is empty unless the caller is a flow.
	original Original
	// recalled holds the reasoning behind earlier answers, by their index in messages.
	recalled map[int]thought

	quirks quirk
	// api and sent are the source's API and asked, as changed by quirks.
	api  API
	sent Settings
	// lacking names the settings that api cannot express.
	lacking []string
	thought thought
}

// ask sends the call, and again after each refusal that has a workaround.
func (c *call) ask(ctx context.Context) (*llms.ContentChoice, error) {
	server := c.claim.server
	c.quirks = quirk(server.quirks.Load())
	c.recalled = c.thoughts.recall(c.messages)
	known := c.quirks
	choice, err := c.askOnce(ctx)
	for errors.Is(err, errTryAgain) {
		choice, err = c.askOnce(ctx)
	}
	if err != nil {
		return nil, err
	}
	// A workaround is kept only once it has worked, since a refusal may name a
	// setting that was not its cause.
	if c.quirks != known {
		server.quirks.Or(uint32(c.quirks))
	}
	for _, change := range c.wire.Changes {
		c.source.notify(change)
	}
	return choice, c.finish(choice)
}

func (c *call) askOnce(ctx context.Context) (*llms.ContentChoice, error) {
	c.api, c.sent, c.lacking, c.wire.Changes = c.source.api, c.asked, nil, nil
	c.wire.Forwarded = ""
	c.chooseAPI()
	if !c.forwards() {
		c.sent.Seed = cmp.Or(c.sent.Seed, c.sampling.Seed)
	}
	c.applyWorkarounds()
	if c.forwards() {
		return c.forward(ctx)
	}
	if err := c.sent.CheckTranslated(); err != nil {
		return nil, err
	}
	c.markNotStrict()
	switch c.api {
	case ResponsesAPI:
		return c.askResponses(ctx)
	case AnthropicAPI:
		return c.askAnthropic(ctx)
	case OllamaAPI:
		return c.askOllama(ctx)
	default:
		return c.askChat(ctx)
	}
}

// read takes the answer out of a reply in the call's API.
func (c *call) read(reply gjson.Result) (choice *llms.ContentChoice, err error) {
	switch c.api {
	case ResponsesAPI:
		choice = c.readResponse(reply)
	case AnthropicAPI:
		choice = c.readAnthropic(reply)
	case OllamaAPI:
		return c.readOllama(reply)
	default:
		choice = c.readChat(reply)
	}
	return choice, stopError(reply)
}

// markNotStrict gives "strict": false to the tools that are to be sent with it, and to no others.
func (c *call) markNotStrict() {
	for i, f := range c.tools {
		switch {
		case f.isStrict():
		case slices.Contains(c.sent.NotStrict, f.Name):
			c.tools[i].Strict = new(false)
		default:
			c.tools[i].Strict = nil
		}
	}
}

// finish brings an answer to the form that callers rely on.
func (c *call) finish(choice *llms.ContentChoice) error {
	if err := checkLimits(choice); err != nil {
		return err
	}
	if c.sent.Temperature != nil && c.source.modelName.Provider == modelname.DeepSeek && choice.ReasoningContent != "" {
		if c.sampling.TemperatureAsked {
			return failure.Input("it ignores the temperature while it thinks. Add --reasoning-effort %s, or run without --temperature", NoEffort)
		}
		c.source.notify("it ignores the agent's temperature while it thinks")
	}
	if c.usage.InputTokens == 0 && c.usage.OutputTokens == 0 && c.source.USDPerMillion != (Prices{}) {
		c.usage.Uncounted = 1
	}
	if trace.CutOff(choice.StopReason) {
		c.source.notify("an answer was cut off by the token limit, which thinking counts against; it is judged as it stands. Raise --max-tokens")
	}
	c.splitThinking(choice)
	c.fillCallIDs(choice)
	c.thoughts.remember(choice, c.thought)
	return nil
}

// count adds to the call's tokens, since an attempt that failed may be billed too.
func (c *call) count(input, output, reasoning int64) {
	c.usage.InputTokens += int(max(0, input))
	c.usage.OutputTokens += int(max(0, output))
	c.usage.ReasoningTokens += int(max(0, reasoning))
}

func (c *call) repaired(what string) { c.wire.Repairs = collect.AppendNew(c.wire.Repairs, what) }

func (c *call) changed(what string) { c.wire.Changes = collect.AppendNew(c.wire.Changes, what) }

// splitThinking moves a leading <think> block out of the answer. Some chat
// templates open the block themselves, and a token limit may cut off its end.
func (c *call) splitThinking(choice *llms.ContentChoice) {
	text, opened := strings.CutPrefix(strings.TrimSpace(choice.Content), "<think>")
	thought, answer, closed := strings.Cut(text, "</think>")
	if !opened && (!closed || strings.Contains(thought, "<think>")) {
		return
	}
	choice.Content = strings.TrimSpace(answer)
	choice.ReasoningContent = joinLines(choice.ReasoningContent, strings.TrimSpace(thought))
	c.repaired("moved <think> text to the reasoning")
}

// fillCallIDs makes IDs of nine letters and digits, the only form that Mistral's
// chat templates accept.
func (c *call) fillCallIDs(choice *llms.ContentChoice) {
	seen := map[string]bool{"": true}
	for i := range choice.ToolCalls {
		made := &choice.ToolCalls[i]
		if seen[made.ID] {
			made.ID = fmt.Sprintf("call%05d", c.madeIDs.Add(1))
			c.repaired("gave a tool call an ID of its own")
		}
		seen[made.ID] = true
		c.ownCalls.Store(made.ID, true)
	}
}
