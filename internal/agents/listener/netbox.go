package listener

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/netbox"
)

func (l *Listener) serveNetBox(w http.ResponseWriter, r *http.Request) {
	body, ok := l.readBody(w, r)
	if !ok {
		l.noteStray(r, "its body could not be read")
		return
	}
	answer, err := l.askNetBox(REST, r, body)
	if errors.Is(err, gateway.ErrDropped) {
		panic(http.ErrAbortHandler) // net/http then closes the connection, with nothing sent.
	}
	if err != nil {
		l.refuse(w, r, http.StatusServiceUnavailable, err.Error())
		return
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // The flow has hung up.
}

// askNetBox passes a request to its trial's NetBox, without the flow's
// credentials, and makes the answer's links lead back to the listener.
func (l *Listener) askNetBox(via Service, r *http.Request, body []byte) (netbox.Response, error) {
	b, err := l.enter(r, body)
	if err != nil {
		l.noteStray(r, err.Error())
		return netbox.Response{}, err
	}
	defer b.leave()
	if refusal := b.screen(r); refusal != nil {
		detail, err := json.Marshal(map[string]string{"detail": refusal.Detail})
		return netbox.Response{Status: refusal.Status, Header: http.Header{"Content-Type": {rest.JSON}}, Body: detail}, err
	}

	header := http.Header{}
	for _, name := range []string{"Accept", "Content-Type", "If-Match", "X-NetBox-Branch"} {
		if value := r.Header.Get(name); value != "" {
			header.Set(name, value)
		}
	}
	answer, err := b.services.NetBox.Do(b.life, r.Method, r.URL.RequestURI(), header, body)
	if err != nil {
		return netbox.Response{}, err
	}
	b.observe(Request{Service: via, Method: r.Method, Target: r.URL.RequestURI(), Status: answer.Status, Detail: string(body), Answer: answer.Body})

	own := baseURL(r.Context())
	answer.Body = bytes.ReplaceAll(answer.Body, []byte(gateway.BaseURL), []byte(own))
	answer.Header = answer.Header.Clone()
	answer.Header.Del("Content-Length")
	if location := answer.Header.Get("Location"); location != "" {
		answer.Header.Set("Location", strings.Replace(location, gateway.BaseURL, own, 1))
	}
	return answer, nil
}
