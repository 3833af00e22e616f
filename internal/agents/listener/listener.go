// Package listener is the address that a flow points at. It serves NetBox's REST
// and GraphQL APIs, the MCP server and the model, each from the trial that the
// request belongs to.
//
// A trial takes its place with Bind. A flow that can be told where its NetBox is
// gets an address of its own for each trial. All others share the plain address,
// which one trial holds at a time. A request there is the holder's, unless it names
// an ID that only one other trial of the run has; see attribute.
package listener

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/secret"
)

// DefaultAddress is where the example flows expect the listener.
const DefaultAddress = "127.0.0.1:8484"

// TokenEnv names the environment variable that holds the listener's token.
const TokenEnv = "BENCH_LISTEN_TOKEN" //nolint:gosec // A name, not a secret.

// Listener is an HTTP server for the trials that are bound to it.
type Listener struct {
	server  *http.Server
	address net.Addr
	token   string

	mu sync.Mutex
	// holder is the trial that has the shared address, if any.
	holder *Binding
	// open holds the trials that are bound, and byPath those with an address of their own.
	open   map[*Binding]bool
	byPath map[string]*Binding
	// owners says which trials of the run were asked to change each object.
	owners map[world.Ref]owners
	// closed holds the trial that had each own address.
	closed map[string]finished
	lost   Lost
	// flowAt names the flow that was given each own address.
	flowAt map[string]string
	strays []StrayWrite
}

// Listen starts serving. With a token, every request must carry it; without
// one, the address must be on loopback.
func Listen(address, token string) (*Listener, error) {
	token = strings.TrimSpace(token) // No header can carry a line ending.
	secret.Add(token)
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q, which should be HOST:PORT such as %s: %w", address, DefaultAddress, err)
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines can reach %s, and through it your model's key: set %s to a secret, "+
			"and give that to the agent as its NetBox token, MCP bearer token and OpenAI key", address, TokenEnv)
	}
	socket, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; stop any `bench serve` on that address, or choose another with --listen", err)
	}
	l := &Listener{
		address: socket.Addr(), token: token, byPath: map[string]*Binding{},
		open: map[*Binding]bool{}, owners: map[world.Ref]owners{}, closed: map[string]finished{}, flowAt: map[string]string{},
	}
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
	for _, path := range []string{"/api", "/api/", "/graphql", "/graphql/"} {
		mux.HandleFunc(path, l.serveNetBox)
	}
	l.routeMCP(mux)
	l.routeModel(mux)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		l.noteStray(r, "the listener does not serve that path")
		l.refuse(w, r, http.StatusNotFound, "The benchmark serves NetBox under /api/ and /graphql/, MCP at /mcp and /sse, "+
			"and the model at "+modelPaths()+".")
	})
	return mux
}

// refuse answers with a body that both NetBox's and OpenAI's clients can show.
func (l *Listener) refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	l.mu.Lock()
	b := cmp.Or(l.byPath[callerOf(r.Context()).path], l.holder)
	l.mu.Unlock()
	if b != nil {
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
