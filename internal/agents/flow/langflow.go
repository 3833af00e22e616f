package flow

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// langflow talks to Langflow's run API.
type langflow struct{ *session }

func (l langflow) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	body, err := l.body(m)
	if err != nil {
		return patterns.Reply{}, err
	}
	answer, err := l.ask(ctx, l.spec.URL, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	outputs := gjson.GetBytes(answer, "outputs.0.outputs")
	if l.spec.ReplyPath != "" || !outputs.IsArray() {
		return patterns.Reply{Text: l.text(answer)}, nil
	}
	var texts []string
	for _, text := range outputs.Get("#.results.message.text").Array() {
		texts = append(texts, text.String())
	}
	return patterns.Reply{Text: strings.Join(texts, "\n\n")}, nil
}
