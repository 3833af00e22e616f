package docker

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"vlanbench/fakenetbox"
)

// EngineVariable opts in to TestOfficialImage, which needs a real Docker engine.
const EngineVariable = "TEST_WITH_DOCKER"

// engine is a stand-in for Docker's API. testcontainers finds its engine once a
// process, so the tests share one.
var engine = &standIn{}

func TestMain(m *testing.M) {
	if os.Getenv(EngineVariable) != "" {
		os.Exit(m.Run())
	}
	os.Exit(runWithStandIn(m))
}

// runWithStandIn leaves testcontainers no setting that could lead it to a real engine.
func runWithStandIn(m *testing.M) int {
	home, err := os.MkdirTemp("", "docker")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	socket := filepath.Join(home, "engine.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		panic(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: engine.routes()}}
	server.Start()
	defer server.Close()
	netbox := httptest.NewServer(http.HandlerFunc(engine.netbox))
	defer netbox.Close()
	_, engine.netboxPort, _ = net.SplitHostPort(netbox.Listener.Addr().String())

	os.Clearenv()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "DOCKER_CONFIG": home, "DOCKER_HOST": "unix://" + socket,
		"TESTCONTAINERS_DOCKER_SOCKET_OVERRIDE": socket, "TESTCONTAINERS_HOST_OVERRIDE": "127.0.0.1", "TESTCONTAINERS_RYUK_DISABLED": "true",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	return m.Run()
}

// request is what the tests check of a request to create a container.
type request struct {
	Image            string
	Env, Cmd         []string
	ExposedPorts     map[string]struct{}
	NetworkingConfig struct {
		EndpointsConfig map[string]struct{ Aliases []string }
	}
}

func (r request) env(name string) string {
	for _, pair := range r.Env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

type standIn struct {
	netboxPort string
	mu         sync.Mutex
	state
}

type state struct {
	trouble
	created []request
	// alive holds the IDs of containers and networks. A container's is its index in created.
	alive map[string]bool
	api   *fakenetbox.Server
}

// trouble is what goes wrong in one test.
type trouble struct {
	// absent is an image that cannot be pulled, and crashing one that exits.
	absent, crashing string
	noToken          bool
	// onLogin is called in place of an answer, while NetBox is awaited.
	onLogin func()
}

func useStandIn(t *testing.T, trouble trouble) {
	t.Helper()
	if os.Getenv(EngineVariable) != "" {
		t.Skip("a real engine is in use")
	}
	engine.mu.Lock()
	defer engine.mu.Unlock()
	api, err := fakenetbox.New(nil, fakenetbox.Options{Token: "nbt_key.token"})
	if err != nil {
		t.Fatal(err)
	}
	engine.state = state{trouble: trouble, alive: map[string]bool{}, api: api}
}

// UseStandIn serves the external tests. It returns a function that lists the
// containers and networks that exist.
func UseStandIn(t *testing.T) (alive func() []string) {
	useStandIn(t, trouble{})
	return func() []string {
		_, alive := engine.snapshot()
		return alive
	}
}

func (e *standIn) snapshot() (created []request, alive []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.created, slices.Sorted(maps.Keys(e.alive))
}

// containerID is as long as the short form that testcontainers cuts from it.
const containerID = "%012d"

func (e *standIn) container(r *http.Request) request {
	var i int
	_, _ = fmt.Sscanf(r.PathValue("id"), containerID, &i)
	return e.created[i]
}

func (e *standIn) routes() http.Handler {
	mux := http.NewServeMux()
	fixed := func(pattern, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	remove := func(_ http.ResponseWriter, r *http.Request) { delete(e.alive, r.PathValue("id")) }
	fixed("/_ping", "OK")
	fixed("GET /info", `{"ServerVersion":"28.0.0"}`)
	fixed("POST /containers/{id}/{action}", "")
	mux.HandleFunc("DELETE /containers/{id}", remove)
	mux.HandleFunc("DELETE /networks/{id}", remove)
	mux.HandleFunc("POST /networks/create", func(w http.ResponseWriter, _ *http.Request) {
		e.alive["net"] = true
		fmt.Fprint(w, `{"Id":"net"}`)
	})
	fixed("GET /networks", `[{"Name":"bridge"}]`)
	fixed("GET /networks/{id}", `{"Id":"net"}`)
	mux.HandleFunc("/images/", e.image)
	mux.HandleFunc("POST /containers/create", e.create)
	mux.HandleFunc("GET /containers/{id}/json", e.inspect)
	mux.HandleFunc("GET /containers/{id}/logs", e.logs)
	version := regexp.MustCompile(`^/v[\d.]+`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		w.Header().Set("Api-Version", "1.48")
		w.Header().Set("Content-Type", "application/json")
		r.URL.Path = version.ReplaceAllString(r.URL.Path, "")
		mux.ServeHTTP(w, r)
	})
}

func (e *standIn) image(w http.ResponseWriter, r *http.Request) {
	if e.absent != "" && (r.Method == http.MethodPost || strings.Contains(r.URL.Path, e.absent)) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"message":"manifest unknown"}`)
		return
	}
	fmt.Fprint(w, `{"Config":{}}`)
}

func (e *standIn) create(w http.ResponseWriter, r *http.Request) {
	var created request
	if err := json.NewDecoder(r.Body).Decode(&created); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	id := fmt.Sprintf(containerID, len(e.created))
	e.created, e.alive[id] = append(e.created, created), true
	fmt.Fprintf(w, `{"Id":%q}`, id)
}

func (e *standIn) inspect(w http.ResponseWriter, r *http.Request) {
	state := `{"Running":true,"Status":"running"}`
	if e.container(r).Image == e.crashing {
		state = `{"Status":"exited","ExitCode":1}`
	}
	fmt.Fprintf(w, `{"Id":%q,"State":%s,"Config":{},"HostConfig":{},"NetworkSettings":{"Ports":{%q:[{"HostIp":"127.0.0.1","HostPort":%q}]}}}`,
		r.PathValue("id"), state, netboxPort, e.netboxPort)
}

func (e *standIn) logs(w http.ResponseWriter, r *http.Request) {
	text := map[string]string{
		postgresImage: strings.Repeat("database system is ready to accept connections\n", 2),
		redisImage:    "Ready to accept connections tcp\n",
		netboxImage:   "cannot log in with " + e.container(r).env("DB_PASSWORD") + "\n",
	}[e.container(r).Image]
	frame := binary.BigEndian.AppendUint32([]byte{1, 0, 0, 0}, uint32(len(text)))
	_, _ = w.Write(append(frame, text...))
}

// netbox answers at the port that the NetBox container publishes.
func (e *standIn) netbox(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var login struct{ Username, Password string }
	switch netbox := e.created[len(e.created)-1]; {
	case e.onLogin != nil:
		e.onLogin()
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.URL.Path == "/login/":
	case r.URL.Path != "/api/users/tokens/provision/":
		e.api.ServeHTTP(w, r)
	case !e.noToken && json.NewDecoder(r.Body).Decode(&login) == nil &&
		login.Username == netbox.env("SUPERUSER_NAME") && login.Password == netbox.env("SUPERUSER_PASSWORD"):
		fmt.Fprint(w, `{"key":"key","token":"token"}`)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}
