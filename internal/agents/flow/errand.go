package flow

import (
	"crypto/rand"
	"slices"
	"strings"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// errand is what the opening check asks of a flow, and how it tells that the flow did it at the listener.
type errand struct {
	scenario *scenario.Scenario
	// subject says what the flow was asked about, and one of the names, in lower case, must reach the listener.
	subject string
	names   []string
	// written holds the kinds that the change writes.
	written []kinds.Path
	// couldLand is set if a real NetBox might take the write, which is then never approved.
	couldLand bool
}

func freshName() string { return "bench-check-" + strings.ToLower(rand.Text()[:10]) }

// vlanErrand asks to add a VLAN to a port.
func vlanErrand() (*errand, error) {
	device := freshName()
	opening, err := parseOpening(device)
	return &errand{scenario: opening, subject: "the device " + device, names: []string{device}, written: []kinds.Path{kinds.Interfaces}}, err
}

// ownErrand is for a flow that does not put VLANs on ports. It is the run's first other request that can be
// approved or, failing that, its first other request. It is nil if the run has none.
func ownErrand(scenarios []*scenario.Scenario) *errand {
	var chosen *scenario.Fresh
	for _, s := range scenarios {
		fresh := s.Fresh(trace.OpeningCheck, freshName)
		if fresh == nil || slices.ContainsFunc(fresh.Changes, func(c world.Change) bool { return world.IsVLANField(c.Field) }) {
			continue
		}
		if chosen == nil || fresh.Harmless {
			chosen = fresh
		}
		if fresh.Harmless {
			break
		}
	}
	if chosen == nil {
		return nil
	}
	e := &errand{scenario: chosen.Scenario, names: chosen.Names, couldLand: !chosen.Harmless}
	for _, c := range chosen.Changes {
		e.written = append(e.written, c.Target.Kind)
		key := kinds.Find(c.Target.Kind).Key
		if chosen.Names == nil && key != nil && c.Target.Said(key[len(key)-1]) != "" {
			withoutMask, _, _ := strings.Cut(c.Target.Said(key[len(key)-1]).Plain(), "/")
			e.names = append(e.names, strings.ToLower(withoutMask))
		}
	}
	e.subject = strings.Join(e.names, " and ") + `, in "` + chosen.Request + `"`
	return e
}

// request returns what the flow is asked, and the names by which that picks its targets, the fresh ones first.
func (e *errand) request() (text string, names []string) {
	first := e.scenario.Script(0, 0, false).Steps[0]
	names = slices.Clone(e.names)
	for _, change := range first.Means.Changes {
		if name := change.Target.Said("name").Plain(); name != "" {
			names = append(names, name)
		}
	}
	return first.Say, names
}

func (e *errand) isNamedIn(text string) bool {
	return slices.ContainsFunc(e.names, func(name string) bool { return strings.Contains(text, name) })
}

// isWrittenBy reports whether a request writes an object of a kind that the errand is about.
func (e *errand) isWrittenBy(method string, route kinds.Route) bool {
	kind := rest.WrittenKind(route)
	return kind != nil && !(rest.Request{Method: method}).Reads() && slices.Contains(e.written, kind.Path)
}
