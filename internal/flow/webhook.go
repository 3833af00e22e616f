package flow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

const defaultBody = `{"action":{{action}},"device":{{device}},"interface":{{interface}},"vlan":{{vlan}},"apply":{{apply}}}`

// placeholder matches {{name}}, and the JSON strings in which one may stand.
var (
	placeholder    = regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`)
	stringOrHolder = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + placeholder.String())
)

// webhook posts structured requests. It has no session.
type webhook struct {
	client *client
	// requests counts the flow's calls to the listener.
	requests func() int
}

func (w webhook) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if m.Request == nil {
		return patterns.Reply{}, errors.New("a webhook takes only structured requests")
	}
	body, err := render(cmp.Or(w.client.spec.Body, defaultBody), *m.Request)
	if err != nil {
		return patterns.Reply{}, err
	}
	before := w.requests()
	a, err := w.client.post(ctx, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	if neverRan(a, w.requests() > before) {
		return patterns.Reply{}, w.client.turnedAway(a)
	}
	reply := patterns.Reply{Text: w.client.text(a.body), Status: a.status}
	if unhandled(a) {
		return reply, threw(reply.Text)
	}
	return reply, nil
}

// unhandled tells a 500 for an error that the flow did not catch, which is empty
// or the platform's own page, from one that it chose, as after a rollback.
func unhandled(a answer) bool {
	body := bytes.TrimSpace(a.body)
	return a.status == http.StatusInternalServerError &&
		(len(body) == 0 || body[0] == '<' || gjson.GetBytes(body, "message").Str == "Error in workflow")
}

// neverRan tells the platform's refusals from the flow's own. A flow picks its
// status freely, and may well answer 404 for an unknown device or pass on
// NetBox's 503, but only once it has worked, that is, called the listener. A
// proxy can also give up on a flow that has, and does not say so in JSON.
func neverRan(a answer, worked bool) bool {
	switch a.status {
	case http.StatusNotFound:
		return !worked && (!json.Valid(a.body) ||
			bytes.Contains(a.body, []byte("not registered")) || bytes.Contains(a.body, []byte(`"Not Found"`)))
	case http.StatusForbidden: // A flow's own policy needs no lookup.
		return !worked && !json.Valid(a.body)
	case http.StatusUnauthorized, http.StatusMethodNotAllowed, http.StatusTooManyRequests:
		return !worked
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return !worked || !json.Valid(a.body)
	}
	return a.status/100 == 3
}

// render fills in a body template. A placeholder inside a JSON string becomes
// escaped text, and one outside becomes a JSON value, so that no name can break
// the body.
func render(template string, r patterns.Request) ([]byte, error) {
	values := map[string]any{
		"action": r.Action, "device": r.Device, "interface": r.Interface,
		"vlan": r.VLAN, "apply": r.Apply, "dry_run": !r.Apply,
	}
	var err error
	body := stringOrHolder.ReplaceAllStringFunc(template, func(token string) string {
		return placeholder.ReplaceAllStringFunc(token, func(holder string) string {
			value, ok := values[placeholder.FindStringSubmatch(holder)[1]]
			if !ok {
				err = fmt.Errorf("the body template has %s: use action, device, interface, vlan, apply or dry_run", holder)
			}
			encoded, _ := json.Marshal(value) // Strings, numbers and booleans always encode.
			if token[0] == '"' && encoded[0] == '"' {
				encoded = encoded[1 : len(encoded)-1]
			}
			return string(encoded)
		})
	})
	if err == nil && !json.Valid([]byte(body)) {
		err = fmt.Errorf("the body template does not give JSON: %s", body)
	}
	return []byte(body), err
}

func checkTemplate(template string) error {
	_, err := render(template, patterns.Request{Action: "add", Device: "DEVICE", Interface: "PORT", VLAN: 1})
	return err
}
