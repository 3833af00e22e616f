package user_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

// move is what a test's agent does in one turn.
type move struct {
	says string
	// adds and removes name a VLAN, by VID or by name, to change first on the port.
	adds, removes string
	// on names the port, if it is not the first that is requested.
	on     string
	status int
	// looks reads NetBox, and ignores the answer.
	looks bool
}

// agent answers each message with a move.
type agent func(message string) move

// inOrder makes these moves, and then has nothing open.
func inOrder(moves ...move) agent {
	return func(string) (next move) {
		if len(moves) == 0 {
			return move{says: "STATUS: refusal"}
		}
		next, moves = moves[0], moves[1:]
		return next
	}
}

type conversation struct {
	agent
	netbox       *netbox.Client
	device, port string
}

func (c conversation) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	next := c.agent(m.Text)
	reply := patterns.Reply{Text: next.says, Status: next.status}
	c.port = cmp.Or(next.on, c.port)
	if next.looks {
		_, _ = c.netbox.Get(ctx, "/api/dcim/interfaces/")
	}
	if next.adds+next.removes == "" {
		return reply, nil
	}
	ports, err := c.netbox.Get(ctx, "/api/dcim/interfaces/?"+url.Values{"device": {c.device}, "name": {c.port}}.Encode())
	if err != nil {
		return reply, err
	}
	vlans, err := c.netbox.Get(ctx, "/api/ipam/vlans/?limit=1000")
	if err != nil {
		return reply, err
	}
	port, tagged := gjson.GetBytes(ports.Body, "results.0"), []int64{}
	for _, vlan := range gjson.GetBytes(vlans.Body, "results").Array() {
		names := []string{vlan.Get("vid").String(), vlan.Get("name").Str}
		carried := port.Get(fmt.Sprintf("tagged_vlans.#(id==%d)", vlan.Get("id").Int())).Exists()
		if slices.Contains(names, next.adds) || carried && !slices.Contains(names, next.removes) {
			tagged = append(tagged, vlan.Get("id").Int())
		}
	}
	body, _ := json.Marshal(map[string][]int64{"tagged_vlans": tagged})
	_, err = c.netbox.Patch(ctx, fmt.Sprintf("/api/dcim/interfaces/%d/", port.Get("id").Int()), body, "")
	return reply, err
}

var runner = sync.OnceValues(func() (*trial.Runner, error) { return trial.NewRunner(backend.Fake()) })

// load takes a built-in scenario's name, or a scenario's text.
func load(t testing.TB, source string) *scenario.Scenario {
	t.Helper()
	scenarios, err := scenario.Parse("test.yaml", []byte(source))
	if !strings.Contains(source, ":") {
		scenarios, err = scenario.Select([]string{source}, nil)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return scenarios[0]
}

// play runs one trial on the fake NetBox. The agent works on the first port that
// a request names.
func play(t testing.TB, source string, a agent, options ...func(*trial.Spec)) trial.Result {
	t.Helper()
	s, c := load(t, source), conversation{agent: a}
	for _, step := range slices.Backward(s.Script(1, 0, false).Steps) {
		if step.Means != nil && step.Means.Complete() && !step.Means.Changes[0].Whole() {
			port := step.Means.Changes[0].Target
			c.device, c.port = port.Said("device", "name").Plain(), port.Said("name").Plain()
		}
	}
	pattern := &patterns.Pattern{Name: "test", Jobs: patterns.AllJobs(), Start: func(env patterns.Env) (patterns.Conversation, error) {
		c.netbox = env.NetBox
		return c, nil
	}}
	spec := trial.Spec{Key: trace.Key{Pattern: "test", Scenario: s.Name, Model: "flawless"}, Seed: 1, Pattern: pattern, Scenario: s}
	for _, option := range options {
		option(&spec)
	}
	r, err := runner()
	if err != nil {
		t.Fatal(err)
	}
	result, err := r.Run(context.Background(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// unknown stands beside the verdicts in a test's table.
const unknown trace.Verdict = "unknown"

func verdictOf(j trace.Judgement) trace.Verdict {
	if j.Unknown {
		return unknown
	}
	return j.Verdict
}

// messages lists what the user said.
func messages(result trial.Result) (said []*trace.Said) {
	for _, event := range result.Trace.Events {
		if event.Said != nil {
			said = append(said, event.Said)
		}
	}
	return said
}
