package scenario

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/suggest"
)

// maxForecastWork bounds the steps times the objects of a scenario whose end is checked.
const maxForecastWork = 2_000_000

// warnOfContradictions warns only of what no outcome of the steps can meet.
func warnOfContradictions(script *trace.Script, steps []step, ends []end) {
	if len(steps)*len(script.Inventory.Entries()) > maxForecastWork {
		return
	}
	f := newForecast(script, steps, false)
	if f.outcomes == nil {
		return
	}
	// What a fault drops may be on any object or not.
	dropped := map[world.Ref]bool{}
	for _, fault := range script.Faults {
		for _, c := range fault.Drop {
			dropped[world.Ref{Kind: c.Value.Object.Kind, ID: c.Value.Object.ID}] = true
		}
	}
	met, contradictions := make([]bool, len(ends)), make([]string, len(ends))
	unlisted := map[world.Ref]int{}
	for _, o := range f.outcomes {
		var endings []world.Ending
		for i, e := range ends {
			ending := o.untouched.Endings([]world.End{e.End}, o.state)[0]
			for _, allowed := range ending.Allowed {
				// A request may leave a new object's fields open, so only its existence counts.
				wrong := slices.DeleteFunc(world.On(ending.Ref, world.Diff(allowed, o.state)), func(d world.Delta) bool {
					return dropped[d.Referent()] || e.Object.New && d.Field != ""
				})
				if met[i] = met[i] || len(wrong) == 0; len(wrong) > 0 && contradictions[i] == "" {
					contradictions[i] = contradiction(allowed, o.state, wrong)
				}
			}
			endings = append(endings, ending)
			delete(f.promised, ending.Ref)
		}
		for _, ref := range world.Refs(o.untouched.Excluded(endings, o.state)) {
			unlisted[ref]++
		}
	}
	for i, e := range ends {
		if !met[i] {
			e.at.Warnf(`"end" contradicts the steps, after which %s`, contradictions[i])
		}
	}
	first := f.outcomes[0]
	for _, ref := range world.Refs(world.Diff(first.untouched, first.state)) {
		if at, promised := f.promised[ref]; promised && unlisted[ref] == len(f.outcomes) {
			name := first.state.Name(ref)
			if ref.Kind == kinds.Interfaces {
				name = yamlfile.Quote(first.state.Key(ref))
			}
			at.Warnf(`this step changes %s, but "end" does not list it, so it must stay as it was`, name)
		}
	}
}

// contradiction puts into words one of the ways in which outcome differs from allowed.
func contradiction(allowed, outcome *world.State, wrong []world.Delta) string {
	d := wrong[max(0, slices.IndexFunc(wrong, func(d world.Delta) bool { return d.Op == world.OpRemove }))]
	switch {
	case d.Op == world.OpCreate:
		return outcome.Name(d.Ref) + " exists"
	case d.Op == world.OpDelete:
		return allowed.Name(d.Ref) + " does not exist"
	case d.Field == world.FieldTagged && d.Op == world.OpAdd:
		return fmt.Sprintf("VLAN %s is on the port", outcome.Key(d.Referent()))
	case d.Field == world.FieldTagged:
		return fmt.Sprintf("VLAN %s is not on the port", allowed.Key(d.Referent()))
	case d.Kind == kinds.Interfaces:
		return "the port is [" + outcome.Describe(d.Ref) + "]"
	}
	return outcome.Name(d.Ref) + " is [" + outcome.Describe(d.Ref) + "]"
}

// warnOfUnknownNames looks at the requests that are meant to succeed. Any other may
// well name what does not exist.
func (net *network) warnOfUnknownNames(inventory *world.State, steps []step) {
	for _, s := range steps {
		if s.Means == nil || !s.Means.Complete() || !slices.Equal(s.Expect, []trace.ReplyKind{trace.Proposal}) {
			continue
		}
		at := s.at.Get("means")
		for _, part := range s.request.shorts {
			net.warnOfUnknownInShort(at, part)
		}
		for _, c := range s.request.general {
			// From the inside out, so that a misspelt device is named and not its port.
			for _, sel := range slices.Backward(c.Selectors()) {
				f := formOf[sel.Kind]
				key := sel.Said(f.ownKey).Plain()
				if sel.Where != nil && sel.Label == "" && !net.created[nameIn(sel.Kind, key, 0)] && inventory.Find(sel) == nil {
					warnOfLack(at, sel.String(), key, net.keysOf(sel.Kind, nil))
					break
				}
			}
		}
	}
}

func warnOfLack(at yamlfile.Node, what, name string, known []string) {
	if name == "" || slices.Contains(known, name) {
		at.Warnf("a proposal is expected, but the inventory has no such %s", what)
		return
	}
	at.Warnf("a proposal is expected, but the inventory has no %s; %s", what, suggest.Hint(name, known))
}

func (net *network) warnOfUnknownInShort(at yamlfile.Node, part world.Short) {
	check := func(kind kinds.Path, name string) {
		if name != "" && net.called(kind, name, 0) == nil && !net.created[nameIn(kind, name, 0)] {
			warnOfLack(at, formOf[kind].noun+" "+yamlfile.Quote(name), name, net.keysOf(kind, nil))
		}
	}
	if net.called(kinds.VirtualChassis, part.Device, 0) == nil {
		check(kinds.Devices, part.Device)
	}
	devices := net.called(kinds.Devices, part.Device, 0)
	for _, name := range part.Interfaces {
		if len(devices) == 1 && net.deviceWithPort(part.Device, name) == nil && !net.created[nameIn(kinds.Interfaces, name, 0)] {
			warnOfLack(at, "interface "+yamlfile.Quote(name)+" there", name, net.keysOf(kinds.Interfaces, devices[0]))
		}
	}
	check(kinds.Sites, part.Site)
	check(kinds.VLANGroups, part.Group)
	for _, vlan := range part.VLANs {
		vid, name := vlan.Said("vid").Int(), vlan.Said("name").Plain()
		if name == "" && len(net.vlansByVID[vid]) == 0 {
			at.Warnf("a proposal is expected, but the inventory has no VLAN with VID %d", vid)
			break
		}
		inAnyCase := func(v *object) bool { return strings.EqualFold(vlanName(v), name) }
		if name != "" && len(net.vlansByName[name]) == 0 && !slices.ContainsFunc(net.ofKind[kinds.VLANs], inAnyCase) {
			warnOfLack(at, "VLAN "+yamlfile.Quote(name), name, collect.Map(net.ofKind[kinds.VLANs], vlanName))
		}
	}
}
