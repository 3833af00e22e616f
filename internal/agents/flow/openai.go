package flow

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// chatMessage is one message of a chat, as OpenAI's API has it.
type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// openAI talks to an agent behind OpenAI's Chat Completions API. That has no
// sessions, so each request carries its chat's history.
type openAI struct {
	*session
	histories map[string][]chatMessage
}

func newOpenAI(s *session) patterns.Conversation { return openAI{s, map[string][]chatMessage{}} }

func (o openAI) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	history := append(o.histories[m.Chat], chatMessage{"user", m.Text})
	body, err := o.body(m, history...)
	if err != nil {
		return patterns.Reply{}, err
	}
	endpoint, err := url.Parse(o.spec.URL)
	if err != nil {
		return patterns.Reply{}, err
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/chat/completions") + "/chat/completions"
	answer, err := o.ask(ctx, endpoint.String(), body)
	if err != nil {
		return patterns.Reply{}, err
	}
	text := o.text(answer)
	if o.spec.ReplyPath == "" {
		if text, err = o.readCompletion(answer); err != nil {
			return patterns.Reply{Text: text}, err
		}
	}
	o.histories[m.Chat] = append(history, chatMessage{"assistant", text})
	return patterns.Reply{Text: text}, nil
}

// readCompletion takes a whole completion or a stream of them, since some
// agents stream whatever they are asked.
func (o openAI) readCompletion(body []byte) (string, error) {
	if gjson.ValidBytes(body) {
		return readChoice(gjson.ParseBytes(body), "message")
	}
	events, err := o.readEvents(body)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(events, func(e event) bool { return e.json.Exists() || e.failed() }) {
		return "", threw("its answer is no chat completion: " + string(body))
	}
	var text strings.Builder
	for _, e := range events {
		if e.failed() {
			return text.String(), e.cause()
		}
		part, err := readChoice(e.json, "delta")
		if text.WriteString(part); err != nil {
			return text.String(), err
		}
	}
	return text.String(), nil
}

func readChoice(completion gjson.Result, field string) (string, error) {
	message := completion.Get("choices.0." + field)
	switch content := message.Get("content"); {
	case completion.Get("error").Type != gjson.Null:
		return "", threw(completion.Get("error").String())
	case field == "message" && !message.Exists():
		return "", threw("its answer is no chat completion: " + completion.Raw)
	case content.IsArray():
		var text strings.Builder
		for _, part := range content.Get("#.text").Array() {
			text.WriteString(part.Str)
		}
		return text.String(), nil
	default:
		return content.Str + message.Get("refusal").Str, nil
	}
}
