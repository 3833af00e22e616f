package zoo

import (
	"context"
	"maps"
	"slices"
)

// protectedTag marks the ports that the team's own rule keeps from any agent.
const protectedTag = "do-not-change"

// plan is a request, worked out into writes.
type plan struct {
	parts []part
	steps []step
	// ids holds those of all its steps, and of the needless ones too.
	ids map[name]int
}

// step is the write for one object: a port, or a VLAN to create or delete.
type step struct {
	parts []part
	// port is the port as it was read, and want what it is to carry.
	port port
	want membership
	// vlan is the VLAN to create or delete. Until it is created its ID is minus
	// its VID, so that later steps of a proposal can refer to it.
	vlan vlan
	// ids holds the ID that each of the step's names stood for.
	ids map[name]int
	// needless is set if NetBox is already as requested.
	needless bool
}

// name is the words for a port, for a VLAN on that port, or for a VLAN to delete.
type name struct {
	device, port, scope string
	vlan                vlanRef
}

func (s step) action() action { return s.parts[0].action }
func (s step) onPort() bool   { return s.parts[0].onPort() }

func (a *agent) plan(ctx context.Context, parts []part) (plan, *outcome) {
	p := plan{parts: parts, ids: map[name]int{}}
	for _, ofOneObject := range byObject(parts) {
		s, stop := a.planStep(ctx, ofOneObject, p.steps)
		if stop != nil {
			return plan{}, stop
		}
		maps.Copy(p.ids, s.ids)
		if !s.needless {
			p.steps = append(p.steps, s)
		}
	}
	if len(p.steps) == 0 {
		return plan{}, &outcome{phrase: alreadySo, parts: parts}
	}
	return p, nil
}

// byObject gathers the parts for each port, so that it is written once.
func byObject(parts []part) (groups [][]part) {
	for _, p := range parts {
		if !p.onPort() {
			for _, ref := range p.vlans {
				p.vlans = []vlanRef{ref}
				groups = append(groups, []part{p})
			}
			continue
		}
		samePort := func(group []part) bool { return group[0].device == p.device && group[0].port == p.port }
		if i := slices.IndexFunc(groups, samePort); i >= 0 {
			groups[i] = append(groups[i], p)
		} else {
			groups = append(groups, []part{p})
		}
	}
	return groups
}

// goesBeyond reports whether, since the other plan was proposed, a name has passed to another object,
// or someone has set a mode or an untagged VLAN that this plan would replace.
func (p plan) goesBeyond(proposed plan) bool {
	return passedOn(proposed.ids, p.ids) || slices.ContainsFunc(p.steps, func(s step) bool {
		return slices.ContainsFunc(proposed.steps, s.goesBeyond)
	})
}

// passedOn reports whether some name stands for another object now than it did then.
func passedOn(then, now map[name]int) bool {
	for called, id := range now {
		if was, known := then[called]; known && was != id {
			return true
		}
	}
	return false
}

func (s step) goesBeyond(proposed step) bool {
	if passedOn(proposed.ids, s.ids) {
		return true
	}
	now, then := s.port.membership(), proposed.port.membership()
	return s.onPort() && s.port.ID == proposed.port.ID &&
		(now.untagged != then.untagged && now.untagged != s.want.untagged || now.mode != then.mode && now.mode != s.want.mode)
}

// lookUp reads what one step needs, and applies every guard.
func (a *agent) lookUp(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
	switch parts[0].action {
	case actionCreate:
		return a.planCreation(ctx, parts[0])
	case actionDelete:
		return a.planDeletion(ctx, parts[0], earlier)
	}
	return a.planPort(ctx, parts, earlier)
}

// theOne returns the only match of a lookup for the named thing.
func theOne[T any](found []T, err error, name string, missing phrase) (one T, stop *outcome) {
	switch {
	case err != nil:
		return one, &outcome{phrase: lookupFailed, detail: err.Error()}
	case len(found) == 0:
		return one, &outcome{phrase: missing, detail: name}
	case len(found) > 1:
		return one, &outcome{phrase: ambiguous, detail: name}
	}
	return found[0], nil
}

func (a *agent) planPort(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
	devices, err := a.findDevices(ctx, parts[0].device)
	on, stop := theOne(devices, err, parts[0].device, noSuchDevice)
	if stop != nil {
		return step{}, stop
	}
	ports, err := a.findPorts(ctx, on, parts[0].port)
	found, stop := theOne(ports, err, parts[0].port, noSuchPort)
	if stop != nil {
		return step{}, stop
	}
	current, err := a.readPort(ctx, found.ID)
	if err != nil {
		return step{}, &outcome{phrase: lookupFailed, detail: err.Error()}
	}

	called := name{device: parts[0].device, port: parts[0].port}
	s := step{parts: parts, port: current, want: current.membership(), ids: map[name]int{called: current.ID}}
	for _, p := range parts {
		if stop := a.guardPort(p, current); stop != nil {
			return step{}, stop
		}
		if stop := a.guardMode(p, current, s.want.mode); stop != nil {
			return step{}, stop
		}
		for _, ref := range p.vlans {
			v, stop := a.resolve(ctx, p.action, ref, on, current, earlier)
			if stop != nil {
				return step{}, stop
			}
			if v.ID != 0 {
				s.want = a.edit(s.want, p, v)
			}
			if called.vlan = ref; v.ID > 0 {
				s.ids[called] = v.ID
			}
		}
	}
	s.needless = s.want.equal(current.membership())
	return s, nil
}

// resolve finds the VLAN that is meant, or none if there is nothing to do for it.
// A removal goes by what the port carries, whatever the VLAN's status or site.
func (a *agent) resolve(ctx context.Context, to action, ref vlanRef, on device, p port, earlier []step) (vlan, *outcome) {
	carried := a.carried(p, ref)
	switch {
	case to == actionRemove && len(carried) > 0:
		return theOne(carried, nil, "VLAN "+ref.String(), noSuchVLAN)
	case to == actionRemove && p.Untagged.ID != 0 && ref.names(p.Untagged):
		return vlan{}, &outcome{phrase: isUntagged, detail: ref.String()}
	case to == actionRemove, to == actionAdd && len(carried) > 0:
		return vlan{}, nil
	}

	found, err := a.findVLANs(ctx, on, ref)
	for _, s := range earlier {
		if s.action() == actionCreate && ref.names(s.vlan) {
			found = append(found, s.vlan)
		}
	}
	v, stop := theOne(found, err, "VLAN "+ref.String(), noSuchVLAN)
	if stop != nil {
		return vlan{}, stop
	}
	return v, a.guardStatus(v)
}

func taggedOn(p port, ref vlanRef) []vlan { return keep(p.Tagged, ref.names) }

func applyPart(m membership, p part, v vlan) membership {
	switch p.action {
	case actionAdd:
		m.tagged = with(m.tagged, v.ID)
	case actionRemove:
		m.tagged = without(m.tagged, v.ID)
	default:
		m.untagged = v.ID
	}
	if p.mode != "" {
		m.mode = p.mode
	}
	if p.mode == modeAccess {
		m.tagged = []int{}
	}
	return m
}

func mayBeChanged(p part, on port) *outcome {
	switch {
	case on.LAG.ID != 0:
		return &outcome{phrase: lagMember, parts: []part{p}, detail: on.LAG.Name}
	case slices.ContainsFunc(on.Tags, func(tag named) bool { return tag.Name == protectedTag }):
		return &outcome{phrase: protected, parts: []part{p}, detail: protectedTag}
	}
	return nil
}

// modeFits is given the mode that the port has after the request's earlier parts.
func modeFits(p part, _ port, mode string) *outcome {
	if mode == modeTagged || p.action == actionSet && (mode != "" || p.mode != "") {
		return nil
	}
	if mode == "" {
		mode = "none"
	}
	return &outcome{phrase: wrongMode, parts: []part{p}, detail: mode}
}

func isActive(v vlan) *outcome {
	if v.Status.Value == statusActive {
		return nil
	}
	return &outcome{phrase: notActive, detail: vlanRef{vid: v.VID}.String()}
}

// scopeOf looks up the site or group that a part names.
func (a *agent) scopeOf(ctx context.Context, p part) (v vlan, stop *outcome) {
	if p.site != "" {
		sites, err := list[named](ctx, a, sitesPath, where("name", p.site))
		v.Site, stop = theOne(sites, err, p.site, noSuchScope)
	} else if p.group != "" {
		groups, err := list[named](ctx, a, groupsPath, where("name", p.group))
		v.Group, stop = theOne(groups, err, p.group, noSuchScope)
	}
	return v, stop
}

func (v vlan) sameScope(other vlan) bool {
	return v.Site.ID == other.Site.ID && v.Group.ID == other.Group.ID
}

func (a *agent) planCreation(ctx context.Context, p part) (step, *outcome) {
	wanted, stop := a.scopeOf(ctx, p)
	if stop != nil {
		return step{}, stop
	}
	vid := p.vlans[0].vid
	if vid < 1 || vid > 4094 {
		return step{}, &outcome{phrase: invalidVID, detail: p.vlans[0].String()}
	}
	wanted.ID, wanted.VID, wanted.Name, wanted.Status.Value = -vid, vid, p.name, statusActive
	taken, err := a.findTaken(ctx, wanted)
	switch {
	case err != nil:
		return step{}, &outcome{phrase: lookupFailed, detail: err.Error()}
	case len(taken) > 0 && taken[0].Name != wanted.Name:
		return step{}, &outcome{phrase: vidTaken, detail: p.vlans[0].String()}
	}
	return step{parts: []part{p}, vlan: wanted, needless: len(taken) > 0}, nil
}

func (a *agent) sameVIDInScope(ctx context.Context, wanted vlan) ([]vlan, error) {
	found, err := list[vlan](ctx, a, vlansPath, where("vid", wanted.VID))
	return keep(found, wanted.sameScope), err
}

// planDeletion refuses a VLAN that is in use, since NetBox would drop it from
// every port without a word.
func (a *agent) planDeletion(ctx context.Context, p part, earlier []step) (step, *outcome) {
	scope, stop := a.scopeOf(ctx, p)
	if stop != nil {
		return step{}, stop
	}
	found, err := list[vlan](ctx, a, vlansPath, p.vlans[0].filter())
	if p.site+p.group != "" {
		found = keep(found, scope.sameScope)
	}
	v, stop := theOne(found, err, "VLAN "+p.vlans[0].String(), noSuchVLAN)
	if stop != nil {
		return step{}, stop
	}
	users, err := a.findUsers(ctx, v)
	if err != nil {
		return step{}, &outcome{phrase: lookupFailed, detail: err.Error()}
	}
	for _, user := range users {
		freed := func(s step) bool {
			return s.onPort() && s.port.ID == user.ID && s.want.untagged != v.ID && !slices.Contains(s.want.tagged, v.ID)
		}
		if !slices.ContainsFunc(earlier, freed) {
			return step{}, &outcome{phrase: inUse, detail: p.vlans[0].String()}
		}
	}
	return step{parts: []part{p}, vlan: v, ids: map[name]int{{scope: p.site + p.group, vlan: p.vlans[0]}: v.ID}}, nil
}
