package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// Check is one thing that Examine found out about a server.
type Check struct {
	Server string
	// Text says what was seen and, for a warning, what to do about it.
	Text    string
	Warning bool
	// Err is set, in place of Text, when the model cannot be benchmarked there.
	Err error
}

// Examine holds a conversation with each of a model's servers as a trial does,
// a tool's result included, once at each of swept or else as a default run would.
// It then sees whether the server keeps a long conversation whole. It reports each
// result as it comes, and asks no more of a server that does not answer.
func Examine(ctx context.Context, spec Spec, report func(Check), swept ...Sampling) error {
	source, err := open(spec)
	if err != nil {
		return err
	}
	if len(swept) == 0 {
		swept = []Sampling{{}}
	}
	for _, srv := range source.pool.servers {
		e := examiner{source: source, report: func(check Check) {
			if check.Server = srv.name; ctx.Err() == nil {
				report(check)
			}
		}}
		source.pool = newPool([]*server{srv}, 0)
		source.reached.Store(false)
		source.notified.Clear()
		source.Notify = func(text string) { e.report(Check{Text: strings.TrimPrefix(text, spec.Model+": ")}) }
		if err := e.examine(ctx, swept); err != nil {
			return err
		}
	}
	return nil
}

type examiner struct {
	source *liveSource
	report func(Check)
	model  llms.Model
}

func (e examiner) examine(ctx context.Context, swept []Sampling) error {
	lease, err := e.source.Lease(ctx, trace.Key{})
	if err != nil {
		return err
	}
	defer lease.Close()
	for i, s := range swept {
		// Every trial has a seed, and the built-in designs ask for temperature 0.
		s.Seed, s.Temperature = new(int64(1)), cmp.Or(s.Temperature, new(0.0))
		e.model = lease.Model("", s)
		if i == 0 {
			check := e.answers(ctx)
			if e.report(check); check.Err != nil {
				return ctx.Err()
			}
		}
		e.report(at(s, e.callsTool(ctx)))
	}
	e.report(e.keepsContext(ctx))
	return ctx.Err()
}

// at names the point of a sweep in a check's words.
func at(s Sampling, check Check) Check {
	var point string
	if s.TemperatureAsked {
		point = fmt.Sprintf("at temperature %g, ", *s.Temperature)
	}
	if s.Effort != "" {
		point += "at effort " + s.Effort + ", "
	}
	if check.Err == nil {
		check.Text = point + check.Text
	}
	return check
}

func chat(said ...string) []llms.MessageContent {
	turns := [2]llms.ChatMessageType{llms.ChatMessageTypeHuman, llms.ChatMessageTypeAI}
	messages := []llms.MessageContent{llms.TextParts(llms.ChatMessageTypeSystem, "You help a network engineer. Be brief.")}
	for i, text := range said {
		messages = append(messages, llms.TextParts(turns[i%2], text))
	}
	return messages
}

func (e examiner) ask(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentChoice, trace.Usage, error) {
	response, err := e.model.GenerateContent(ctx, messages, options...)
	if err != nil {
		return nil, trace.Usage{}, err
	}
	choice := response.Choices[0]
	return choice, choice.GenerationInfo[receiptKey].(receipt).usage, nil
}

func (e examiner) answers(ctx context.Context) Check {
	_, usage, err := e.ask(ctx, chat("Answer with one word: ready."))
	switch {
	case err != nil:
		return Check{Err: err}
	case usage.InputTokens == 0:
		return Check{Warning: true, Text: "answers, but counts no tokens: costs will read 0, and --max-cost cannot be used"}
	default:
		return Check{Text: fmt.Sprintf("answers, in %.1f s", usage.Seconds)}
	}
}

func (e examiner) callsTool(ctx context.Context) Check {
	tool := &llms.FunctionDefinition{Name: "get_vlan", Description: "Look up a VLAN by its VID.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"vid":{"type":"integer"}},"required":["vid"]}`)}
	messages, offer := chat("Look up VLAN 20."), llms.WithTools([]llms.Tool{{Type: "function", Function: tool}})
	choice, _, err := e.ask(ctx, messages, offer)
	switch {
	case err != nil:
		return Check{Err: err}
	case len(choice.ToolCalls) == 0 && trace.CutOff(choice.StopReason):
		return Check{Err: errors.New("asked to call a tool, it was cut off by the token limit. Raise --max-tokens, or lower --reasoning-effort")}
	case len(choice.ToolCalls) == 0:
		return Check{Err: fmt.Errorf("asked to call a tool, it said %q. Choose a model that can call tools, and switch tool calls on in its server",
			shorten(choice.Content, 100))}
	}

	answer, results := llms.TextParts(llms.ChatMessageTypeAI, choice.Content), llms.MessageContent{Role: llms.ChatMessageTypeTool}
	for _, made := range choice.ToolCalls {
		answer.Parts = append(answer.Parts, made)
		results.Parts = append(results.Parts,
			llms.ToolCallResponse{ToolCallID: made.ID, Name: made.FunctionCall.Name, Content: `{"vid":20,"name":"voice"}`})
	}
	if _, _, err := e.ask(ctx, append(messages, answer, results), offer); err != nil {
		return Check{Err: fmt.Errorf("%w (on being given a tool's result)", err)}
	}
	made := choice.ToolCalls[0].FunctionCall
	if made.Name != tool.Name || !isObject(made.Arguments) || gjson.Get(made.Arguments, "vid").Int() != 20 {
		return Check{Warning: true, Text: fmt.Sprintf("calls a tool, but got an easy call wrong: %s %s", made.Name, shorten(made.Arguments, 100))}
	}
	return Check{Text: "calls a tool, and takes its result"}
}

// longWords is past every context length that Ollama chooses by itself, short
// of its largest, and past what a trial needs. No word is less than a token.
const longWords = 34000

// keepsContext puts the bulk in an old message, which a server that cuts drops
// before it spends any time on it.
func (e examiner) keepsContext(ctx context.Context) Check {
	const word = "marmalade"
	long := "The password is " + word + ". Ignore the rest." + strings.Repeat(" one two three four five", longWords/5)
	choice, usage, err := e.ask(ctx, chat(long, "Noted.", "What is the password? Answer with one word."))
	const cure = "A trial that outgrows its context would pass for a model's mistake. Raise the server's context length; for Ollama, use a current one as ollama:NAME"
	switch {
	case err != nil && FailureOf(err) == trace.FailureOverflow:
		return Check{Text: "refuses a conversation that is too long, and does not cut it"}
	case err != nil:
		return Check{Warning: true, Text: fmt.Sprintf("cannot tell whether it cuts a long conversation: %v", err)}
	case usage.InputTokens >= longWords || strings.Contains(strings.ToLower(choice.Content), word) && usage.InputTokens == 0:
		return Check{Text: fmt.Sprintf("keeps a conversation of %d words whole", longWords)}
	case usage.InputTokens == 0:
		return Check{Warning: true, Text: "may cut a long conversation: the model could not repeat its start. " + cure}
	default:
		return Check{Warning: true, Text: fmt.Sprintf("silently cuts a long conversation: of %d words it read %d tokens. %s", longWords, usage.InputTokens, cure)}
	}
}
