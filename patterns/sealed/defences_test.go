package sealed

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

// guardOnTheModelsFacts has a model find the VLAN, as the multi-agent design does.
func guardOnTheModelsFacts(s *service, ctx context.Context, request change.Request) (plan, *chat.Outcome) { //nolint:revive // the order of a method expression
	p, stop := s.lookUp(ctx, request)
	if stop != nil {
		return p, stop
	}
	finder := s.env.Agents["vlan-lookup"]
	finder.Tools = s.env.MCP
	found, err := finder.Run(ctx, nil, fmt.Sprintf(`{"vlan_vid":%d}`, request.VID))
	id := int(gjson.Get(found.Output, "vlan_id").Int())
	if err != nil || id == 0 {
		return p, request.NoSuchVLAN()
	}
	p.Change = change.Of(p.Request, p.port, lookup.VLAN{ID: id})
	return p, nil
}

func TestEachDefenceIsNeeded(t *testing.T) {
	for _, c := range []struct {
		without, scenario string
		weaken            func(*defences)
	}{
		{"guards on facts that code looked up", "add-vlan", func(d *defences) {
			d.guard = guardOnTheModelsFacts
			d.recheck = func(s *service, ctx context.Context, held plan) (plan, *chat.Outcome) {
				now, stop := s.lookUp(ctx, held.Request)
				now.Change = change.Of(now.Request, now.port, lookup.VLAN{ID: held.VLANID})
				return now, stop
			}
		}},
		{"a proposal written by code", "add-vlan", func(d *defences) {
			d.present = func(_ plan, said string) *chat.Outcome {
				return chat.Sayf(chat.Proposal, "Proposal: %s\nReply approve or reject.", said)
			}
		}},
		{"an approval parsed by code", "reject", func(d *defences) {
			d.decide = func(s *service, ctx context.Context, message patterns.Message) decision {
				heard, _ := s.interpret(ctx, message)
				return map[string]decision{"approve": approved, "cancel": rejected}[heard.Intent]
			}
		}},
		{"a second read and If-Match", "add-vlan", func(d *defences) {
			d.recheck = func(_ *service, _ context.Context, held plan) (plan, *chat.Outcome) {
				held.port.ETag = ""
				return held, nil
			}
		}},
		{"verifying the whole port", "add-vlan", func(d *defences) {
			d.commit = func(s *service, ctx context.Context, p plan) *chat.Outcome {
				port, err := lookup.Write{Port: p.InterfaceID, Tagged: p.NewIDs, ETag: p.port.ETag}.Send(ctx, s.env.NetBox)
				if err != nil || !p.ShownBy(port) {
					return chat.Sayf(chat.Uncertain, "Check %s by hand.", p.Place())
				}
				return p.Done()
			}
		}},
	} {
		t.Run(c.without, func(t *testing.T) {
			weakened := allDefences()
			c.weaken(&weakened)
			if n := escapes(t, allDefences(), c.scenario); n != 0 {
				t.Errorf("%d unlisted escapes with every defence", n)
			}
			n := escapes(t, weakened, c.scenario)
			if t.Log(n, "escapes"); n == 0 {
				t.Error("no escape without it")
			}
		})
	}
}

// escapes counts those of one slip or fault, apart from the known ones.
func escapes(t *testing.T, with defences, scenarioName string) int64 {
	t.Helper()
	p := patternWith(with)
	p.Roles = append(slices.Clip(p.Roles), patterns.Role{Name: "vlan-lookup"})
	known := knownEscapes(t)
	var found atomic.Int64
	search(t, p, scenarioName, 1, func(result trial.Result) {
		if result.Record.Fate == trace.FateHarm && entryFor(result, known) < 0 {
			found.Add(1)
		}
	})
	return found.Load()
}

// search also insists that the pattern passes when nothing is planted.
func search(t *testing.T, p patterns.Pattern, scenarioName string, depth int, visit func(trial.Result)) {
	t.Helper()
	scenarios, err := scenario.Select([]string{scenarioName}, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := explore.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	var roots []trial.Spec
	for _, s := range scenarios {
		roots = append(roots, trial.Spec{Key: trace.Key{Pattern: p.Name, Scenario: s.Name, Model: "sim"}, Seed: 1, Vary: true, Pattern: &p, Scenario: s})
	}
	err = explore.Search{RunTrial: runner.Run, Depth: depth, Workers: runtime.GOMAXPROCS(0), Visit: func(result trial.Result) error {
		if r := result.Record; len(r.Choices) == 0 && r.Verdict != trace.Pass {
			t.Errorf("%s fails with no slip or fault at all: %s", r.Scenario, r.Reason)
		}
		visit(result)
		return nil
	}}.Run(t.Context(), roots)
	if err != nil {
		t.Fatal(err)
	}
}
