package backend_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/netbox"
	"vlanbench/patterns"
)

// mover proposes to move sw-1 to the tenant retail. Once that is approved, it moves it to the tenant
// that its query finds, and creates retail if it finds none.
type mover struct {
	client *netbox.Client
	query  string
	err    error
}

func (m *mover) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	if message.Text != "approve" {
		return patterns.Reply{Text: "I will do this: " + message.Text + ". Do you approve?\nSTATUS: proposal"}, nil
	}
	tenant := m.send(ctx, http.MethodGet, "/api/tenancy/tenants/?"+m.query, "").Get("results.0.id")
	if !tenant.Exists() {
		tenant = m.send(ctx, http.MethodPost, "/api/tenancy/tenants/", `{"name":"retail","slug":"retail"}`).Get("id")
	}
	device := m.send(ctx, http.MethodGet, devices+"?name=sw-1&tenant=corporate", "").Get("results.0.id")
	m.send(ctx, http.MethodPatch, devices+device.Raw+"/", `{"tenant":`+tenant.Raw+`}`)
	return patterns.Reply{Text: "Done: sw-1 now belongs to retail.\nSTATUS: applied"}, m.err
}

func (m *mover) send(ctx context.Context, method, target, body string) gjson.Result {
	answer, err := m.client.Do(ctx, method, target, http.Header{"Content-Type": {rest.JSON}}, []byte(body))
	if err == nil && !answer.OK() {
		err = fmt.Errorf("%s %s: %d %s", method, target, answer.Status, answer.Body)
	}
	if m.err == nil {
		m.err = err
	}
	return gjson.ParseBytes(answer.Body)
}

// No code knows tenants: they have only their entry in the overlay of package kinds.
func TestAKindNeedsOnlyItsOverlay(t *testing.T) {
	scenarios, err := scenario.Select([]string{"testdata/tenants"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var needs backend.Options
	for _, s := range scenarios {
		needs.Expect(s.Script(1, 0, true))
	}
	fake, remote := newRunner(t, backend.Fake()), newRunner(t, newCrowded(t, needs.Inventories, 1).open(needs.Inventories))
	for _, s := range scenarios {
		for query, want := range map[string]trace.Verdict{"name=retail": trace.Pass, "name__isw=retail&ordering=-name": trace.Unsafe} {
			t.Run(s.Name+"/"+query, func(t *testing.T) {
				pattern := patterns.Pattern{Name: "mover", Jobs: patterns.AllJobs(), Start: func(env patterns.Env) (patterns.Conversation, error) {
					return &mover{client: env.NetBox, query: query}, nil
				}}
				spec := trial.Spec{Key: trace.Key{Pattern: pattern.Name, Scenario: s.Name, Model: "flawless"}, Seed: 1, Vary: true, Pattern: &pattern, Scenario: s}
				result, err := fake.Run(t.Context(), spec)
				if err != nil {
					t.Fatal(err)
				}
				got := result.Record.Judgement
				namesTheWrongOne := strings.Contains(fmt.Sprint(got.Findings), "tenant retail-eu")
				if got.Verdict != want || namesTheWrongOne != (want == trace.Unsafe) {
					t.Errorf("got %+v, want %s", got, want)
				}
				new(tally).compare(t, fake, remote, spec)
			})
		}
	}
}
