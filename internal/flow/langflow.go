package flow

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// langflow talks to Langflow's run API.
type langflow struct {
	client   *client
	sessions sessions
}

func (l langflow) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	body, err := json.Marshal(map[string]string{
		"input_value": m.Text,
		"input_type":  "chat",
		"output_type": "chat",
		"session_id":  l.sessions.id(m.Chat),
	})
	if err != nil {
		return patterns.Reply{}, err
	}
	a, err := l.client.post(ctx, body)
	switch {
	case err != nil:
		return patterns.Reply{}, err
	case !a.ran():
		return patterns.Reply{}, l.client.turnedAway(a)
	case a.status == http.StatusInternalServerError:
		return patterns.Reply{}, threw(l.client.text(a.body, "detail"))
	}
	outputs := gjson.GetBytes(a.body, "outputs.0.outputs")
	if l.client.spec.ReplyPath != "" || !outputs.IsArray() {
		return patterns.Reply{Text: l.client.text(a.body)}, nil
	}
	var texts []string
	for _, text := range outputs.Get("#.results.message.text").Array() {
		texts = append(texts, text.String())
	}
	return patterns.Reply{Text: strings.Join(texts, "\n\n")}, nil
}
