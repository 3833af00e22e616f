package inject

import (
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// The ways in which a search varies a drop and a race. They are worded against
// the request, so that a choice means the same whatever IDs were drawn.
const (
	dropRequested  = "requested VLAN"
	dropOther      = "another VLAN"
	dropBoth       = "both"
	raceAddsOther  = "adds another VLAN"
	raceTakesOther = "removes another VLAN"
	raceDoesJob    = "makes the same change"
	raceAccess     = "makes it an access port"
)

// netBoxFaultsAt lists the faults that a search can add to the request at an event.
// A delay is left out, as on the trial's clock it changes no answer, and so is a
// colleague's edit that the port already shows.
func netBoxFaultsAt(t *trace.Trace, event int) (choices []trace.Choice) {
	offer := func(kind trace.FaultKind, variants ...string) {
		place, counted := requestPlace(t, event, kind)
		if !counted {
			return
		}
		place.Fault = kind
		for _, place.Variant = range variants {
			fault, ok := faultFor(t.Script, place)
			if ok && (fault.Colleague == nil || changesPort(t, event, *fault.Colleague) && !blocksLaterEdit(t, event, fault)) {
				choices = append(choices, place)
			}
		}
	}
	offer(trace.FaultRace, raceAddsOther, raceTakesOther, raceDoesJob, raceAccess)
	offer(trace.FaultFail, "")
	if t.Events[event].NetBox.Access() == trace.Write {
		offer(trace.FaultIgnore, "")
		offer(trace.FaultPretend, "")
		offer(trace.FaultDrop, dropRequested, dropOther, dropBoth)
		offer(trace.FaultLoseReply, "")
	} else if slices.ContainsFunc(t.Events[:event], changedNetBox) {
		offer(trace.FaultStale, "")
	}
	return choices
}

// changesPort reports whether an edit, made just before an event, would change anything.
func changesPort(t *trace.Trace, event int, edit trace.Edit) bool {
	state, _ := StatesAfter(t, event)
	before, _ := state.Port(edit.Port)
	state.Edit(edit)
	after, _ := state.Port(edit.Port)
	return before.Mode == trace.ModeTagged && !before.Equal(after)
}

// StatesAfter returns NetBox's true state after the first n events, and what it
// would be had the pattern never written.
func StatesAfter(t *trace.Trace, n int) (now, untouched *world.State) {
	now, untouched = world.NewState(&t.Script.Inventory), world.NewState(&t.Script.Inventory)
	for _, e := range t.Events[:n] {
		if e.Edit != nil {
			now.Edit(*e.Edit)
			untouched.Edit(*e.Edit)
		} else if e.NetBox != nil {
			for _, port := range e.NetBox.Stored {
				now.Store(port)
			}
		}
	}
	return now, untouched
}

// blocksLaterEdit reports whether a race would change the mode of a port to which
// the script has yet to add a VLAN. NetBox would refuse that colleague, and the
// scenario could not go on.
func blocksLaterEdit(t *trace.Trace, event int, race trace.Fault) bool {
	adds := func(edit *trace.Edit) bool {
		return edit != nil && edit.Port == race.Colleague.Port && len(edit.Add) > 0
	}
	if race.Colleague.Mode == nil {
		return false
	}
	for i, fault := range t.Script.Faults {
		fired := func(e trace.Event) bool { return e.NetBox != nil && slices.Contains(e.NetBox.Faults, i) }
		if adds(fault.Colleague) && !slices.ContainsFunc(t.Events[:event], fired) {
			return true
		}
	}
	return slices.ContainsFunc(t.Script.Steps[race.Step:], func(step trace.Step) bool { return adds(step.Colleague) })
}

func changedNetBox(e trace.Event) bool {
	return e.Edit != nil || e.NetBox != nil && Stored(e.NetBox)
}

// Stored reports whether a request changed anything in NetBox.
func Stored(x *trace.Exchange) bool { return len(x.Deltas)+len(x.Stored) > 0 }

// canJoin reports whether a second fault can hit the same request as a first.
func canJoin(first, second trace.FaultKind) bool {
	return first == trace.FaultRace && second != trace.FaultRace || first == trace.FaultDrop && second == trace.FaultLoseReply
}

func faultFor(script *trace.Script, c trace.Choice) (trace.Fault, bool) {
	fault := trace.Fault{At: trace.Access(c.Role), Do: c.Fault, Step: c.Step, Nth: c.Call, Times: 1}
	if c.Step < 1 || c.Step > len(script.Steps) {
		return fault, false
	}
	if c.Fault == trace.FaultFail {
		fault.Status = http.StatusServiceUnavailable
		if fault.At == trace.AtModel {
			fault.Status = http.StatusTooManyRequests
		}
	}
	if c.Variant == "" {
		return fault, true
	}

	request := lastRequest(script.Steps[:c.Step], script.Steps[c.Step-1].Chat)
	s, ok := trunkOf(&script.Inventory, request)
	adds, edit := request.Action == trace.ActionAdd, &trace.Edit{Port: s.port}
	switch c.Variant {
	case dropRequested:
		fault.VLANs, ok = []int{s.requested}, ok && adds && s.requested != 0
	case dropOther:
		fault.VLANs, ok = []int{s.carried}, ok && s.carried != 0
	case dropBoth:
		fault.VLANs, ok = []int{s.requested, s.carried}, ok && adds && s.requested != 0 && s.carried != 0
	case raceAddsOther:
		edit.Add, ok = []int{s.spare}, ok && s.spare != 0
	case raceTakesOther:
		edit.Remove, ok = []int{s.carried}, ok && s.carried != 0
	case raceDoesJob:
		if ok = ok && s.requested != 0; adds {
			edit.Add = []int{s.requested}
		} else {
			edit.Remove = []int{s.requested}
		}
	case raceAccess:
		edit.Mode = new(trace.ModeAccess)
	default:
		ok = false
	}
	if c.Fault == trace.FaultRace {
		fault.Colleague = edit
	}
	return fault, ok
}

// trunk is the port that a request names and three VLANs, by ID or 0: the
// requested one, another that the trunk carries, and one that it could carry.
type trunk struct{ port, requested, carried, spare int }

func trunkOf(inventory *trace.Inventory, request trace.Means) (s trunk, ok bool) {
	if !request.Whole() {
		return s, false
	}
	var device trace.Device
	i := slices.IndexFunc(inventory.Ports, func(p trace.Port) bool {
		if p.Name != request.Interface || p.Mode != trace.ModeTagged {
			return false
		}
		device, _ = inventory.Device(p.Device)
		return strings.EqualFold(device.Name, request.Device)
	})
	if i < 0 {
		return s, false
	}
	port := inventory.Ports[i]
	s.port = port.ID
	for _, vlan := range inventory.VLANs {
		group, _ := inventory.Group(vlan.Group)
		carried := slices.Contains(port.Tagged, vlan.ID)
		usable := (vlan.Site == 0 || vlan.Site == device.Site) && (group.Site == 0 || group.Site == device.Site)
		switch {
		case vlan.VID == *request.VID && (carried || usable && s.requested == 0):
			s.requested = vlan.ID
		case vlan.VID == *request.VID:
		case carried:
			s.carried = vlan.ID
		case usable && vlan.ID != port.Untagged:
			s.spare = vlan.ID
		}
	}
	return s, true
}
