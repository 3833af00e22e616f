// Package blindtest sets up the tests that the blind sets have of their own careful agents.
package blindtest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

// Env gives an agent a fake NetBox in process, with the inventory that fakenetbox.Load reads, and a clock that stands still.
func Env(t *testing.T, inventory []byte) patterns.Env {
	t.Helper()
	state, err := fakenetbox.Load(inventory)
	if err != nil {
		t.Fatal(err)
	}
	server, err := fakenetbox.New(state, fakenetbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return patterns.Env{NetBox: netbox.NewClient("http://netbox.test", inProcess{server}), Clock: stillClock{}}
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

type stillClock struct{}

func (stillClock) Now() time.Time                             { return time.Time{} }
func (stillClock) Sleep(context.Context, time.Duration) error { return nil }
