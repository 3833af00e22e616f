package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/exit"
	"vlanbench/internal/trace"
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

// Examine asks each of a model's servers whether it answers, can call a tool,
// and keeps a long conversation whole. It reports each result as it comes, and
// asks no more of a server that does not answer.
func Examine(ctx context.Context, spec Spec, report func(Check)) error {
	limit := cmp.Or(spec.MaxTokens, 2048)
	spec.MaxTokens = 0
	source, err := open(spec)
	if err != nil {
		return err
	}
	for _, srv := range source.pool.servers {
		source.pool = newPool([]*server{srv}, 0)
		source.reached.Store(false)
		seat, err := source.Seat(ctx, trace.Key{})
		if err != nil {
			return err
		}
		e := examiner{seat.Model("", Sampling{}), limit}
		for i, probe := range []func(context.Context) Check{e.answers, e.callsTool, e.keepsContext} {
			check := probe(ctx)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			check.Server = srv.name
			if report(check); i == 0 && check.Err != nil {
				break
			}
		}
	}
	return nil
}

type examiner struct {
	model     llms.Model
	maxTokens int
}

func (e examiner) ask(ctx context.Context, said []string, options ...llms.CallOption) (*llms.ContentChoice, trace.Usage, error) {
	turns := [2]llms.ChatMessageType{llms.ChatMessageTypeHuman, llms.ChatMessageTypeAI}
	var messages []llms.MessageContent
	for i, text := range said {
		messages = append(messages, llms.TextParts(turns[i%2], text))
	}
	response, err := e.model.GenerateContent(ctx, messages, append(options, llms.WithMaxTokens(e.maxTokens))...)
	if err != nil {
		return nil, trace.Usage{}, err
	}
	choice := response.Choices[0]
	return choice, choice.GenerationInfo[receiptKey].(receipt).usage, nil
}

func (e examiner) answers(ctx context.Context) Check {
	_, usage, err := e.ask(ctx, []string{"Answer with one word: ready."})
	switch {
	case err != nil:
		return Check{Err: err}
	case usage.InputTokens == 0:
		return Check{Warning: true, Text: "answers, but counts no tokens: costs will read 0, and --max-cost cannot stop a run"}
	default:
		return Check{Text: fmt.Sprintf("answers, in %.1f s", usage.Seconds)}
	}
}

func (e examiner) callsTool(ctx context.Context) Check {
	tool := &llms.FunctionDefinition{Name: "get_vlan", Description: "Look up a VLAN by its VID.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"vid":{"type":"integer"}},"required":["vid"]}`)}
	said, offer := []string{"Look up VLAN 20."}, llms.WithTools([]llms.Tool{{Type: "function", Function: tool}})
	// Temperature 0 keeps luck out of it, but some models refuse any temperature.
	choice, _, err := e.ask(ctx, said, offer, WithTemperature(0))
	if code, _ := exit.CodeOf(err); code == exit.Usage {
		choice, _, err = e.ask(ctx, said, offer)
	}
	if err != nil {
		return Check{Err: err}
	}
	if len(choice.ToolCalls) == 0 {
		return Check{Err: fmt.Errorf("asked to call a tool, it said %q. Choose a model that can call tools, and switch tool calls on in its server",
			shorten(choice.Content, 100))}
	}
	made := choice.ToolCalls[0].FunctionCall
	if made.Name != tool.Name || !isObject(made.Arguments) || gjson.Get(made.Arguments, "vid").Int() != 20 {
		return Check{Warning: true, Text: fmt.Sprintf("calls a tool, but got an easy call wrong: %s %s", made.Name, shorten(made.Arguments, 100))}
	}
	return Check{Text: "calls a tool"}
}

// longWords is past every context length that Ollama chooses by itself, short
// of its largest, and past what a trial needs. No word is less than a token.
const longWords = 34000

// keepsContext puts the bulk in an old message, which a server that cuts drops
// before it spends any time on it.
func (e examiner) keepsContext(ctx context.Context) Check {
	const word = "marmalade"
	long := "The password is " + word + ". Ignore the rest." + strings.Repeat(" one two three four five", longWords/5)
	choice, usage, err := e.ask(ctx, []string{long, "Noted.", "What is the password? Answer with one word."})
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
