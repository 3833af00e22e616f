package listener

import (
	"io"
	"net/http"
	"testing"
	"time"
)

func TestAWriteThatNoTrialAnswersForIsStray(t *testing.T) {
	l := listen(t, "")
	want := func(stray bool, method, path string) {
		t.Helper()
		before := len(l.StrayWrites())
		send(t, method, l.URL()+path, "{}")
		if got := len(l.StrayWrites()) > before; got != stray {
			t.Errorf("%s %s: stray is %t", method, path, got)
		}
	}
	starting := l.Bind(Services{NetBox: echoNetBox("empty"), Starting: true})
	want(false, "GET", "/api/status/")
	want(true, "POST", "/api/ipam/vlans/")
	starting.Release()

	b := l.Bind(Services{NetBox: echoNetBox("trial"), Reach: SharedAndOwn})
	want(false, "DELETE", "//api/dcim/devices/1/")
	want(false, "POST", "/v1/embeddings")
	want(true, "DELETE", b.Path()+"/netbox/api/dcim/devices/1/")
	b.Release()

	want(false, "POST", "/graphql/")
	want(true, "PATCH", "/api/dcim/interfaces/1/")
	want(true, "PATCH", b.Path()+"/api/dcim/interfaces/1/")
}

func TestATrialWaitsForABodyThatIsSlowToArrive(t *testing.T) {
	l := listen(t, "")
	b := l.Bind(Services{NetBox: echoNetBox("trial")})
	defer b.Release()
	body, sender := io.Pipe()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPatch, l.URL()+"/api/dcim/interfaces/1/", body)
	// The body is then asked for only once the listener is reading it.
	request.Header.Set("Expect", "100-continue")
	request.ContentLength = 2
	go func() {
		if answer, err := http.DefaultClient.Do(request); err == nil {
			_ = answer.Body.Close()
		}
	}()
	_, _ = sender.Write([]byte("{"))
	b.Replied()
	time.AfterFunc(50*time.Millisecond, func() {
		_, _ = sender.Write([]byte("}"))
		_ = sender.Close()
	})
	if _, err := b.Settle(t.Context(), 0); err != nil || b.Requests() != 1 {
		t.Errorf("settled after %d requests, with error %v", b.Requests(), err)
	}
}
