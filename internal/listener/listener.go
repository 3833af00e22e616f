// Package listener is the address that a flow points at. It serves NetBox's REST
// API under /api/, the MCP server at /mcp and /sse, and an OpenAI-compatible
// model under /v1/, all from whichever trial is bound to it.
package listener

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// DefaultAddress is where the example flows expect the listener.
const DefaultAddress = "127.0.0.1:8484"

// TokenEnv names the environment variable that holds the listener's token.
const TokenEnv = "BENCH_LISTEN_TOKEN" //nolint:gosec // A name, not a secret.

const maxRequestBytes = 8 << 20

// Listener serves one trial at a time: nothing in a flow's requests says which
// chat they belong to.
type Listener struct {
	server  *http.Server
	address net.Addr
	token   string

	vacant  chan struct{} // holds a value while no trial is bound
	binding atomic.Pointer[Binding]
}

// Listen starts serving. With a token, every request must carry it; without
// one, the address must be on loopback.
func Listen(address, token string) (*Listener, error) {
	token = strings.TrimSpace(token) // No header can carry a line ending.
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q, which should be HOST:PORT such as %s: %w", address, DefaultAddress, err)
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines can reach %s, and through it your model's key: set %s to a secret, "+
			"and give that to the flow as its NetBox token, MCP bearer token and OpenAI key", address, TokenEnv)
	}
	socket, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; stop any `bench serve` on that address, or choose another with --listen", err)
	}
	l := &Listener{address: socket.Addr(), token: token, vacant: make(chan struct{}, 1)}
	l.vacant <- struct{}{}
	l.server = &http.Server{
		Handler:           l.admit(l.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       5 * time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go l.server.Serve(socket) //nolint:errcheck // It returns when Close is called.
	return l, nil
}

// URL is the listener's address, without a path.
func (l *Listener) URL() string { return "http://" + l.address.String() }

// Close drops every connection.
func (l *Listener) Close() error { return l.server.Close() }

func (l *Listener) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/", l.serveNetBox)
	l.routeMCP(mux)
	mux.HandleFunc("GET /v1/models", serveModelList)
	mux.HandleFunc("POST /v1/chat/completions", l.serveModel(func() dialect { return new(chatRequest) }))
	mux.HandleFunc("POST /v1/responses", l.serveModel(func() dialect { return new(responsesRequest) }))
	// Ollama's API also lies under /api/, and must not be judged as a write to NetBox.
	mux.HandleFunc("/api/chat", func(w http.ResponseWriter, r *http.Request) {
		l.refuse(w, r, http.StatusNotFound, "Ollama's own API is not served: use an OpenAI model node, with the base URL "+baseURL(r.Context())+"/v1.")
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		l.refuse(w, r, http.StatusNotFound, "The benchmark serves NetBox under /api/, MCP at /mcp and /sse, "+
			"and the model at /v1/chat/completions and /v1/responses.")
	})
	return mux
}

type hostKey struct{}

// admit lets in the flow's requests, and keeps the host by which it knows us.
func (l *Listener) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case l.token != "" && !l.carriesToken(r):
			// NetBox answers 403 where the others answer 401.
			status := http.StatusUnauthorized
			if strings.HasPrefix(r.URL.Path, "/api/") {
				status = http.StatusForbidden
			}
			l.refuse(w, r, status, "Send the value of "+TokenEnv+" as `Authorization: Bearer` or `Authorization: Token`.")
		case l.token == "" && r.Header.Get("Origin") != "":
			// Loopback is open to every page in the user's browser.
			l.refuse(w, r, http.StatusForbidden, "Requests from web pages need "+TokenEnv+" to be set.")
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), hostKey{}, r.Host)))
		}
	})
}

func (l *Listener) carriesToken(r *http.Request) bool {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return subtle.ConstantTimeCompare([]byte(token), []byte(l.token)) == 1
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
	return body, true
}

// refuse answers with a body that both NetBox's and OpenAI's clients can show.
func (l *Listener) refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	if b := l.binding.Load(); b != nil {
		b.observe(Request{Service: Refused, Method: r.Method, Target: r.URL.Path, Status: status, Detail: why})
	}
	writeError(w, status, "", why)
}

func writeError(w http.ResponseWriter, status int, code, why string) {
	type problem struct {
		Message string `json:"message"`
		Code    string `json:"code,omitempty"`
	}
	writeJSON(w, status, struct {
		Detail string  `json:"detail"`
		Error  problem `json:"error"`
	}{why, problem{why, code}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The flow has hung up.
}
