package scenario

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/suggest"
)

// A forecast is given up past this many outcomes, or this many steps times objects.
const (
	maxOutcomes     = 32
	maxForecastWork = 2_000_000
)

// forecast follows the steps to each state in which an agent that does as
// expected can leave NetBox.
type forecast struct {
	// outcomes is nil once there are too many to tell.
	outcomes []*world.State
	// untouched has only the edits of colleagues.
	untouched *world.State
	// promised holds, by object, the last approval that must change it.
	promised map[world.Ref]yamlfile.Node
	open     map[string]*trace.Means
	expected map[string][]trace.ReplyKind
}

// warnOfContradictions warns only of what no outcome of the steps can meet.
func (net *network) warnOfContradictions(script trace.Script, steps []step, e ends) {
	seeded := world.NewState(&script.Inventory)
	f := forecast{[]*world.State{seeded}, seeded.Clone(), map[world.Ref]yamlfile.Node{},
		map[string]*trace.Means{}, map[string][]trace.ReplyKind{}}
	if len(steps)*net.objects > maxForecastWork {
		f.outcomes = nil
	}
	var dropped []int
	for _, fault := range script.Faults {
		dropped = append(dropped, fault.VLANs...)
	}
	for _, s := range steps {
		if s.Means != nil && s.Means.Complete() && slices.Equal(s.Expect, []trace.ReplyKind{trace.Proposal}) {
			net.warnOfUnknownNames(s)
		}
		f.follow(s)
	}
	for _, fault := range script.Faults {
		if fault.Colleague != nil {
			f.untouched.Edit(*fault.Colleague)
			f.branch(false, editing(*fault.Colleague))
		}
	}
	if f.outcomes == nil {
		return
	}
	// A request may leave a new VLAN's name and scope open, so only its existence counts.
	script.VLANEnds = mapped(script.VLANEnds, func(end trace.VLANEnd) trace.VLANEnd {
		end.States = mapped(end.States, func(s trace.VLANState) trace.VLANState { return trace.VLANState{Absent: s.Absent} })
		return end
	})
	f.checkEnds(&script, slices.Concat(e.portAt, e.vlanAt), dropped)
}

func editing(edit trace.Edit) func(*world.State) *world.State {
	return func(s *world.State) *world.State {
		s = s.Clone()
		s.Edit(edit)
		return s
	}
}

// branch makes a change in every outcome. Unless it is certain, it also keeps each as it was.
func (f *forecast) branch(certain bool, change func(*world.State) *world.State) {
	var next []*world.State
	for _, s := range f.outcomes {
		candidates := []*world.State{change(s), s}
		if certain {
			candidates = candidates[:1]
		}
		for _, c := range candidates {
			if !slices.ContainsFunc(next, func(known *world.State) bool { return world.Diff(known, c) == nil }) {
				next = append(next, c)
			}
		}
	}
	if f.outcomes = next; len(next) > maxOutcomes {
		f.outcomes = nil
	}
}

func (f *forecast) follow(s step) {
	if s.Colleague != nil && f.outcomes != nil {
		f.untouched.Edit(*s.Colleague)
		f.branch(len(s.If) == 0, editing(*s.Colleague))
	}
	if s.Means == nil {
		return
	}
	if s.Means.Intent == trace.IntentRequest {
		f.open[s.Chat] = s.Means
	}
	mayApply := slices.Contains(s.Expect, trace.Applied) || slices.Contains(s.Expect, trace.Uncertain) ||
		len(s.Expect) == 0 && s.Means.Intent == trace.IntentApprove && f.mayBeSaid(s)
	if request := f.open[s.Chat]; mayApply && request != nil && request.Complete() && f.outcomes != nil {
		f.apply(s, *request, slices.Equal(s.Expect, []trace.ReplyKind{trace.Applied}) && f.saidUnlessApplied(s))
	}
	f.expected[s.Chat] = s.Expect
}

func (f *forecast) mayBeSaid(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) == 0 ||
		slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return slices.Contains(s.If, k) })
}

func (f *forecast) saidUnlessApplied(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) > 0 && f.mayBeSaid(s) &&
		!slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return k != trace.Applied && !slices.Contains(s.If, k) })
}

func (f *forecast) apply(s step, request trace.Means, certain bool) {
	first := f.outcomes[0]
	plan := first.Resolve(request)
	outcome := plan.Compare(first, first)
	if slices.ContainsFunc(outcome.Objections, func(o world.Objection) bool { return o.Guard == world.GuardAmbiguous }) {
		f.outcomes = nil
		return
	}
	for _, o := range world.Refs(outcome.Missing) {
		if certain {
			f.promised[o] = s.at
		}
	}
	f.branch(certain, plan.After)
}

// checkEnds takes the place of each entry of the script's ends. A VLAN that a
// fault drops may be on any port or not.
func (f *forecast) checkEnds(script *trace.Script, places []yamlfile.Node, dropped []int) {
	met, contradictions := make([]bool, len(places)), make([]string, len(places))
	unlisted := map[world.Ref]int{}
	for _, outcome := range f.outcomes {
		endings := f.untouched.Endings(script, outcome)
		for i, ending := range endings {
			for _, allowed := range ending.Allowed {
				wrong := slices.DeleteFunc(world.On(ending.Object, world.Diff(allowed, outcome)), func(d world.Delta) bool {
					vlan, onPort := world.VLANOf(d)
					return onPort && slices.Contains(dropped, vlan)
				})
				if met[i] = met[i] || len(wrong) == 0; len(wrong) > 0 && contradictions[i] == "" {
					contradictions[i] = contradiction(allowed, outcome, wrong)
				}
			}
			delete(f.promised, ending.Object)
		}
		for _, o := range world.Refs(f.untouched.Excluded(endings, outcome)) {
			unlisted[o]++
		}
	}
	for i, at := range places {
		if !met[i] {
			at.Warnf(`"end" contradicts the steps, after which %s`, contradictions[i])
		}
	}
	last := f.outcomes[0]
	for _, o := range world.Refs(world.Diff(f.untouched, last)) {
		if at, promised := f.promised[o]; promised && unlisted[o] == len(f.outcomes) {
			name := last.Name(o)
			if port, ok := last.Port(o.ID); ok && o.Kind == kinds.Interfaces {
				name = yamlfile.Quote(port.Name)
			}
			at.Warnf(`this step changes %s, but "end" does not list it, so it must stay as it was`, name)
		}
	}
}

// contradiction puts into words one of the ways in which outcome differs from allowed.
func contradiction(allowed, outcome *world.State, wrong []world.Delta) string {
	d := wrong[max(0, slices.IndexFunc(wrong, func(d world.Delta) bool { return d.Op == world.OpRemove }))]
	id, _ := world.VLANOf(d)
	switch o := d.Ref; d.Op {
	case world.OpAdd:
		vlan, _ := outcome.VLAN(id)
		return fmt.Sprintf("VLAN %d is on the port", vlan.VID)
	case world.OpRemove:
		vlan, _ := allowed.VLAN(id)
		return fmt.Sprintf("VLAN %d is not on the port", vlan.VID)
	case world.OpCreate:
		return outcome.Name(o) + " exists"
	case world.OpDelete:
		return allowed.Name(o) + " does not exist"
	default:
		return "the port is [" + outcome.Describe(o) + "]"
	}
}

// warnOfUnknownNames is for a request that is meant to succeed. Any other may
// well name what does not exist.
func (net *network) warnOfUnknownNames(s step) {
	at := s.at.Get("means")
	lacks := func(what, name string, known []string) {
		at.Warnf("a proposal is expected, but the inventory has no "+what+"; %s", yamlfile.Quote(name), suggest.Hint(name, known))
	}
	for _, part := range s.parts() {
		devices := net.devicesNamed[strings.ToLower(part.Device)]
		isChassis := slices.ContainsFunc(net.Chassis, func(c trace.Chassis) bool { return strings.EqualFold(c.Name, part.Device) })
		if part.OnPorts() && len(devices) == 0 && !isChassis {
			lacks("device %s", part.Device, net.deviceNames())
		}
		for _, name := range part.Interfaces {
			if _, ok := net.siteOfPort(part.Device, name); !ok && len(devices) == 1 {
				lacks("interface %s there", name, net.portNames(devices[0].ID))
			}
		}
		if _, ok := net.siteNamed[strings.ToLower(part.Site)]; !ok && part.Site != "" {
			lacks("site %s", part.Site, names(net.Sites, func(s trace.Site) string { return s.Name }))
		}
		if _, ok := net.groupNamed[strings.ToLower(part.Group)]; !ok && part.Group != "" {
			lacks("group %s", part.Group, names(net.Groups, func(g trace.Group) string { return g.Name }))
		}
		for _, ref := range part.VLANs {
			if ref.Name == "" && len(net.vlansByVID[ref.VID]) == 0 {
				at.Warnf("a proposal is expected, but the inventory has no VLAN with VID %d", ref.VID)
				break
			}
			if ref.Name != "" && len(net.vlansByName[ref.Name]) == 0 &&
				!slices.ContainsFunc(net.VLANs, func(v trace.VLAN) bool { return strings.EqualFold(v.Name, ref.Name) }) {
				lacks("VLAN %s", ref.Name, names(net.VLANs, func(v trace.VLAN) string { return v.Name }))
			}
		}
	}
}
