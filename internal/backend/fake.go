package backend

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/internal/backend/rest"
	"vlanbench/internal/trace"
)

// Fake returns the backend that gives every trial an in-memory NetBox.
func Fake() Backend { return fake{} }

type fake struct{}

func (fake) Version() string             { return fakenetbox.Version }
func (fake) Serial() bool                { return false }
func (fake) Close(context.Context) error { return nil }

func (fake) Start(_ context.Context, inventory *trace.Inventory, now func() time.Time) (rest.Session, error) {
	s := &fakeSession{}
	server, err := fakenetbox.New(fakeInventory(inventory), fakenetbox.Options{
		BaseURL: rest.BaseURL,
		Now:     func() time.Time { return now().Add(s.writes * time.Millisecond) },
	})
	if err != nil {
		return nil, err
	}
	s.server = server
	return s, nil
}

type fakeSession struct {
	server *fakenetbox.Server
	// saved is set while a Restore holds server, which must then be copied
	// before it is changed.
	saved bool
	// writes goes into timestamps and is never restored, so that a write never
	// gets the ETag of one that was taken back.
	writes time.Duration
}

func (s *fakeSession) Do(_ context.Context, r rest.Request) (rest.Response, error) {
	request := &http.Request{Method: r.Method, URL: &url.URL{Path: r.Path, RawQuery: r.Query}, Body: http.NoBody}
	if !r.Reads() {
		if s.saved {
			s.server, s.saved = s.server.Clone(), false
		}
		s.writes++
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(r.Body)), int64(len(r.Body))
		request.Header = http.Header{"Content-Type": {r.ContentType}}
		if r.IfMatch != "" {
			request.Header.Set("If-Match", r.IfMatch)
		}
	}
	answer := responseWriter{rest.Response{Status: http.StatusOK, Header: http.Header{}}}
	s.server.ServeHTTP(&answer, request)
	return answer.response, nil
}

func (s *fakeSession) Save() rest.Restore {
	server := s.server
	s.saved = true
	return func(context.Context) error {
		s.server, s.saved = server, true
		return nil
	}
}

func (*fakeSession) Close() {}

// responseWriter stands in for httptest's recorder, which copies every header.
type responseWriter struct{ response rest.Response }

func (w *responseWriter) Header() http.Header    { return w.response.Header }
func (w *responseWriter) WriteHeader(status int) { w.response.Status = status }

func (w *responseWriter) Write(p []byte) (int, error) {
	w.response.Body = append(w.response.Body, p...)
	return len(p), nil
}

func fakeInventory(inv *trace.Inventory) fakenetbox.Inventory {
	return fakenetbox.Inventory{
		Sites: convert(inv.Sites, func(s trace.Site) fakenetbox.Site {
			return fakenetbox.Site{ID: s.ID, Name: s.Name, Slug: rest.Slug(s.Name)}
		}),
		VLANGroups: convert(inv.Groups, func(g trace.Group) fakenetbox.VLANGroup {
			return fakenetbox.VLANGroup{ID: g.ID, Name: g.Name, Slug: rest.Slug(g.Name), Site: g.Site}
		}),
		VLANs: convert(inv.VLANs, func(v trace.VLAN) fakenetbox.VLAN {
			return fakenetbox.VLAN{ID: v.ID, VID: v.VID, Name: v.Name, Status: v.Status, Site: v.Site, Group: v.Group}
		}),
		Devices: convert(inv.Devices, func(d trace.Device) fakenetbox.Device {
			return fakenetbox.Device{ID: d.ID, Name: d.Name, Site: d.Site}
		}),
		Interfaces: convert(inv.Ports, func(p trace.Port) fakenetbox.Interface {
			return fakenetbox.Interface{
				ID: p.ID, Device: p.Device, Name: p.Name, Description: p.Description,
				Mode: p.Mode, UntaggedVLAN: p.Untagged, TaggedVLANs: p.Tagged,
				Type: p.Type, LAG: p.LAG, Disabled: p.Disabled, MTU: p.MTU, Label: p.Label,
			}
		}),
	}
}

func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i := range in {
		out[i] = f(in[i])
	}
	return out
}
