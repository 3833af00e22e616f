package listener

import (
	"context"
	"crypto/subtle"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
)

const maxRequestBytes = 8 << 20

// trialPaths precedes the token in a trial's own address.
const trialPaths = "/trial/"

// caller is how a request addressed the listener.
type caller struct {
	// host is not the address that we listen on if the flow is in a container.
	host string
	// path is that of a trial's own address, and "" for the shared one.
	path string
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// baseURL is the listener's address as the caller knows it.
func baseURL(ctx context.Context) string { return "http://" + callerOf(ctx).host + callerOf(ctx).path }

// admit lets in the flow's requests, and takes a trial's own path off them.
func (l *Listener) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = withCaller(r)
		switch {
		case l.token != "" && !l.carriesToken(r):
			// NetBox answers 403 where the others answer 401.
			status := http.StatusUnauthorized
			if strings.HasPrefix(r.URL.Path, "/api/") {
				status = http.StatusForbidden
			}
			l.refuse(w, r, status, "Send the value of "+TokenEnv+" as `Authorization: Bearer`, `Authorization: Token`, `X-Api-Key` or `Api-Key`.")
		case l.token == "" && r.Header.Get("Origin") != "":
			// Loopback is open to every page in the user's browser.
			l.refuse(w, r, http.StatusForbidden, "Requests from web pages need "+TokenEnv+" to be set.")
		case l.token == "" && !isLocal(r.Host):
			// So is it to a page whose name has been pointed at loopback, which sends no Origin.
			l.refuse(w, r, http.StatusForbidden, fmt.Sprintf("Requests for the host %.100q need %s to be set.", r.Host, TokenEnv))
		default:
			// A flow may repeat a key in what it sends, which is recorded.
			r.URL.RawQuery = secret.Hide(r.URL.RawQuery)
			r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
			arrived := sync.OnceFunc(l.holdOpen(r))
			defer arrived()
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), arrivedKey{}, arrived)))
		}
	})
}

// arrivedKey holds, in a request's context, the function that ends its holdOpen.
type arrivedKey struct{}

func withCaller(r *http.Request) *http.Request {
	c, target := caller{host: r.Host}, *r.URL
	if rest, ok := strings.CutPrefix(target.Path, trialPaths); ok {
		token, rest, _ := strings.Cut(rest, "/")
		c.path = trialPaths + token
		target.Path, target.RawPath = "/"+strings.TrimLeft(rest, "/"), strings.TrimPrefix(target.RawPath, c.path)
	}
	// The mux would answer with a redirect, which loses a write that does not follow it.
	for strings.Contains(target.Path, "//") {
		target.Path = strings.ReplaceAll(target.Path, "//", "/")
	}
	// Ollama's and Anthropic's clients add these paths to a {{model_url}} that ends in /v1.
	if rest, ok := strings.CutPrefix(target.Path, "/v1"); ok && (strings.HasPrefix(rest, "/api/") || strings.HasPrefix(rest, "/v1/")) {
		target.Path = rest
	}
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, c))
	r.URL = &target
	return r
}

// isLocal accepts the names that no public DNS zone can have, such as
// host.docker.internal, by which containers and virtual machines reach loopback.
func isLocal(host string) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".internal")
}

func (l *Listener) carriesToken(r *http.Request) bool {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	is := func(text string) bool { return subtle.ConstantTimeCompare([]byte(text), []byte(l.token)) == 1 }
	return is(token) || is(r.Header.Get("X-Api-Key")) || is(r.Header.Get("Api-Key"))
}

// readBody answers the request itself if it reports false.
func (l *Listener) readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	// A deadline on the whole server would also cut off slow model calls.
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(30 * time.Second))
	body, err := io.ReadAll(r.Body)
	if err != nil {
		l.refuse(w, r, http.StatusRequestEntityTooLarge,
			fmt.Sprintf("A request's body must arrive within 30 s and hold at most %d MiB.", maxRequestBytes>>20))
		return nil, false
	}
	_ = controller.SetReadDeadline(time.Time{})
	if err := jsondepth.Check(body); err != nil {
		l.refuse(w, r, http.StatusBadRequest, fmt.Sprintf("The request cannot be read: %v.", err))
		return nil, false
	}
	return []byte(secret.Hide(string(body))), true
}
