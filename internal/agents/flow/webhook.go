package flow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// webhook posts structured requests.
type webhook struct{ *session }

func (w webhook) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if m.Request == nil {
		return patterns.Reply{}, errors.New("a webhook takes only structured requests")
	}
	body, err := w.body(m)
	if err != nil {
		return patterns.Reply{}, err
	}
	before := w.requests()
	a, err := w.post(ctx, w.spec.URL, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	if neverRan(a, w.requests() > before) {
		return patterns.Reply{}, w.turnedAway(a)
	}
	reply := patterns.Reply{Text: w.text(a.body), Status: a.status}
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
