package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"vlanbench/patterns"
)

// placeholder matches {{name}}, and the JSON strings in which one may stand.
var (
	placeholder    = regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`)
	stringOrHolder = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + placeholder.String())
)

// turn is what a body template may refer to.
type turn struct {
	patterns.Message
	session string
	// thread is the flow's own ID for the chat, and nil until it has given one.
	thread json.RawMessage
	// history is the chat so far, with this message last.
	history []chatMessage
	// listenerURL is where the flow finds this trial's NetBox and model.
	listenerURL string
}

// values gives, as JSON, each placeholder that the protocol offers.
func (p protocol) values(t turn) map[string]json.RawMessage {
	values := map[string]json.RawMessage{
		"session":    toJSON(t.session),
		"now":        toJSON(t.Time.Format(time.RFC3339)),
		"netbox_url": toJSON(t.listenerURL),
		"mcp_url":    toJSON(t.listenerURL + "/mcp"),
		"model_url":  toJSON(t.listenerURL + "/v1"),
	}
	if p.structured {
		r := t.Request
		values["action"], values["device"], values["interface"] = toJSON(r.Action), toJSON(r.Device), toJSON(r.Interface)
		values["vlan"], values["apply"], values["dry_run"] = toJSON(r.VLAN), toJSON(r.Apply), toJSON(!r.Apply)
	} else {
		values[p.needs] = toJSON(t.Text)
	}
	if p.needs == "messages" {
		values[p.needs] = toJSON(t.history)
	}
	if p.kind == Chat {
		values["thread"] = t.thread
	}
	return values
}

func toJSON[T string | int | bool | []chatMessage](value T) json.RawMessage {
	encoded, _ := json.Marshal(value) // These types always encode.
	return encoded
}

// render fills in a body template. A placeholder inside a JSON string becomes
// escaped text, and one outside becomes a JSON value, so that no message can
// break the body. A nil value becomes no text, or null.
func render(template string, values map[string]json.RawMessage) ([]byte, error) {
	var err error
	body := stringOrHolder.ReplaceAllStringFunc(template, func(token string) string {
		return placeholder.ReplaceAllStringFunc(token, func(holder string) string {
			value, ok := values[placeholder.FindStringSubmatch(holder)[1]]
			if !ok {
				err = fmt.Errorf("the body template has %s: use %s", holder, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
				return holder
			}
			switch inString := token[0] == '"'; {
			case value == nil && !inString:
				return "null"
			case value != nil && inString && value[0] == '"':
				value = value[1 : len(value)-1]
			}
			return string(value)
		})
	})
	if err == nil && !json.Valid([]byte(body)) {
		err = fmt.Errorf("the body template does not give JSON: %s", body)
	}
	return []byte(body), err
}

// template is the spec's body, or else its kind's.
func (s Spec) template() string { return cmp.Or(s.Body, s.Kind.DefaultBody()) }

// uses reports whether the flow's body has the named placeholder.
func (s Spec) uses(name string) bool {
	return slices.ContainsFunc(placeholder.FindAllStringSubmatch(s.template(), -1), func(m []string) bool { return m[1] == name })
}

// takesURLs reports whether each trial tells the flow where its NetBox is.
func (s Spec) takesURLs() bool { return s.PerTrial() || s.uses("netbox_url") || s.uses("mcp_url") }

// CheckBody reports what is wrong with a body template for this kind of flow.
func (k Kind) CheckBody(template string) error {
	p, spec := k.protocol(), Spec{Kind: k, Body: template}
	if spec.template() == "" {
		return nil
	}
	sample := turn{
		Message: patterns.Message{Text: "MESSAGE", Request: &patterns.Request{Action: "add", Device: "DEVICE", Interface: "PORT", VLAN: 1}},
		session: "SESSION", history: []chatMessage{{"user", "MESSAGE"}}, listenerURL: "http://LISTENER",
	}
	if _, err := render(spec.template(), p.values(sample)); err != nil {
		return err
	}
	if p.needs != "" && !spec.uses(p.needs) {
		return fmt.Errorf("the body template lacks {{%s}}, as in %s", p.needs, p.body)
	}
	return nil
}
