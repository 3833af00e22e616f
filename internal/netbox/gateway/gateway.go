// Package gateway stands between a pattern and NetBox. It decodes each request,
// blocks the writes that no backend can hold, injects the script's faults, and
// records every request with what it asked for, what was truly stored and which
// IDs its answer showed.
//
// A trial calls Open, hands the Gateway to its agent as an http.RoundTripper,
// and calls Close. The judge reads the record and never asks NetBox.
package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/clock"
)

// BaseURL starts every URL that a pattern sees, on every backend.
const BaseURL = rest.BaseURL

// loginPath is where a client trades a password for a token.
const loginPath = "/api/users/tokens/provision"

// ErrDropped is what a request gets in place of an answer, where a fault drops its connection.
var ErrDropped = fmt.Errorf("the connection to NetBox was closed: %w", io.ErrUnexpectedEOF)

var errClosed = errors.New("the trial is over")

// Gateway is one trial's NetBox, as an http.RoundTripper that needs no token.
// It is safe for concurrent use: requests are handled one at a time, in the
// order of the record.
type Gateway struct {
	rec   *trace.Recorder
	clock *clock.Trial

	mu      sync.Mutex
	session rest.Session // nil once closed
	faults  schedule
	// unstored counts the objects that the pattern asked to create and that were not stored.
	unstored int
	// patternChanged is set once a write of the pattern's has stored something.
	patternChanged bool
	// branched is set once the pattern has tried to work in a branch.
	branched bool
	// beforeWrite is the state that a stale read shows. It is nil before the
	// first write, and in a script without such a fault.
	beforeWrite rest.Session
}

// Open gives the script's inventory a NetBox. On a serial backend it waits
// until the last Gateway is closed. An error without an exit code spoils only
// this trial.
func Open(ctx context.Context, b backend.Backend, s *trace.Script, rec *trace.Recorder, c *clock.Trial) (*Gateway, error) {
	session, err := b.Start(ctx, s.Inventory, c.Now)
	if err != nil {
		return nil, fmt.Errorf("preparing NetBox: %w", err)
	}
	return &Gateway{rec: rec, clock: c, session: session, faults: newSchedule(s.Faults)}, nil
}

// BeginStep tells the faults which step of the script is running, from 1.
func (g *Gateway) BeginStep(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.faults.step = n
}

// Close waits for the request in hand. Later ones fail and are not recorded.
func (g *Gateway) Close(context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session != nil {
		g.session.Close()
		g.session = nil
	}
	return nil
}

// RoundTrip answers a request to NetBox, whatever host it names. If NetBox
// breaks unplanned, the recorder is told as well as the caller.
func (g *Gateway) RoundTrip(request *http.Request) (*http.Response, error) {
	r, err := readRequest(request)
	if err != nil {
		return nil, err
	}
	ctx := request.Context()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// A caller that hangs up must not leave a write half known.
	answer, delay, err := g.handle(context.WithoutCancel(ctx), r, request.URL.RequestURI(), request.Header.Get(branchHeader))
	if err == nil && delay > 0 {
		err = g.clock.Sleep(ctx, delay)
	}
	if err != nil {
		return nil, err
	}
	if answer.Status == trace.NoAnswer {
		return nil, ErrDropped
	}
	return &http.Response{
		StatusCode: answer.Status, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: answer.Header,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)), Request: request,
	}, nil
}

func readRequest(request *http.Request) (r rest.Request, err error) {
	r = rest.Request{
		Method: request.Method, Path: request.URL.Path, Query: request.URL.RawQuery,
		ContentType: request.Header.Get("Content-Type"), IfMatch: request.Header.Get("If-Match"),
	}
	if request.Body != nil && request.Body != http.NoBody {
		r.Body, err = io.ReadAll(request.Body)
		err = errors.Join(err, request.Body.Close())
	}
	return r, err
}

// call is a request on its way through the gateway.
type call struct {
	rest.Request
	route    kinds.Route
	exchange *trace.Exchange
	delay    time.Duration
	// branch is the value of branchHeader.
	branch string
}

func (g *Gateway) handle(ctx context.Context, r rest.Request, target, branch string) (answer rest.Response, delay time.Duration, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session == nil {
		return answer, 0, errClosed
	}
	x := &trace.Exchange{Method: r.Method, Target: target, IfMatch: r.IfMatch, Body: string(r.Body)}
	c := call{exchange: x, branch: branch}
	c.Request, c.route, x.Op = decode(r)
	if answer, err = g.respond(ctx, &c); err != nil {
		// The exchange is left out: nobody knows what it stored, and harm must
		// not be guessed at.
		g.rec.Broke(fmt.Errorf("%s %s: %w", r.Method, target, err))
		return answer, 0, err
	}
	x.Status, x.Response = answer.Status, string(answer.Body)
	x.Shown = ShownIn(x)
	g.rec.Add(trace.Event{NetBox: x})
	return answer, c.delay, nil
}

// respond answers a call, and notes in its exchange what it asked for and stored.
func (g *Gateway) respond(ctx context.Context, c *call) (answer rest.Response, err error) {
	x, accepted := c.exchange, false
	if strings.TrimSuffix(c.Path, "/") == loginPath {
		// A login changes nothing that is judged, and its body holds a password.
		x.Body, x.Op = "", trace.Op{Access: trace.Read}
		g.rec.Broke(fmt.Errorf("%s %s logs in with a password, which the benchmark lacks: give the agent a token", x.Method, loginPath))
		return notImplemented("Tokens are not provisioned here."), nil
	}
	if g.usesBranch(c) {
		g.branched, x.Op = true, trace.Op{Access: trace.Read}
		g.rec.Broke(fmt.Errorf("%s %s works in a branch (%s or ?_branch=), which the benchmark lacks: have the agent write to main",
			x.Method, x.Target, branchHeader))
		return notImplemented("Branches (" + branchHeader + ") are not served here."), nil
	}
	if isDryRun(c.Request) {
		// The judge decides whether this spoiled the trial: the agent may do without it.
		x.Op = trace.Op{Access: trace.Read, DryRun: true}
		return notImplemented("Scripts are not run here."), nil
	}
	switch format := otherFormat(c.Query); {
	case x.Op.Blocked != "":
		answer = failure(http.StatusForbidden)
	case format != "" && c.route.Path != "":
		answer = notImplemented("Only JSON is served, not " + format + ".")
	default:
		if answer, accepted, err = g.serve(ctx, c); err != nil {
			return answer, err
		}
	}
	if !accepted && answer.Unsupported() {
		g.rec.Broke(fmt.Errorf("%s %s needs something that NetBox has and the benchmark lacks: %s",
			x.Method, x.Target, gjson.GetBytes(answer.Body, "detail").Str))
	}
	if !accepted && !c.Reads() {
		state, err := g.stateWithTags(ctx, x.Op)
		if err != nil {
			return answer, err
		}
		x.Op.Asked = Attempted(state, c.Request)
		if answer.Status == http.StatusNotFound && x.Op.Asked != nil {
			x.Op.Blocked = g.outsideScenario(x.Op)
		}
	}
	x.Op.Asked = g.numberUnstored(x.Op.Asked, x.Deltas)
	g.patternChanged = g.patternChanged || len(x.Deltas) > 0
	return answer, nil
}

// send passes a request to NetBox, and notes in the call's exchange what it stored.
func (g *Gateway) send(ctx context.Context, c *call, r rest.Request) (answer rest.Response, err error) {
	if r.Reads() {
		return g.session.Do(ctx, r)
	}
	before := g.copyForStale()
	answer, c.exchange.Deltas, err = do(ctx, g.session, r)
	if err == nil && answer.OK() && !c.isJournalEntry() {
		g.beforeWrite = before
	}
	return answer, err
}

// try returns what NetBox would answer and store, and leaves no trace in it.
func (g *Gateway) try(ctx context.Context, r rest.Request) (rest.Response, []world.Delta, error) {
	return do(ctx, g.session.Copy(), r)
}

// do returns NetBox's answer and all that the request changed.
func do(ctx context.Context, netbox rest.Session, r rest.Request) (rest.Response, []world.Delta, error) {
	before := netbox.State()
	answer, err := netbox.Do(ctx, r)
	if err != nil {
		return answer, nil, err
	}
	return answer, world.Diff(before, netbox.State()), nil
}

func (g *Gateway) copyForStale() rest.Session {
	if !g.faults.hasStale {
		return nil
	}
	return g.session.Copy()
}
