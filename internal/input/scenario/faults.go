package scenario

import (
	"cmp"
	"net/http"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	maxFaults = 100
	maxCount  = 1_000_000
)

var (
	faultKeys  = []string{"at", "do", "step", "after", "path", "nth", "times", "status", "vlans", "for", "colleague"}
	faultKinds = []trace.FaultKind{trace.FaultFail, trace.FaultIgnore, trace.FaultPretend, trace.FaultDrop,
		trace.FaultLoseReply, trace.FaultStale, trace.FaultDelay, trace.FaultRace, trace.FaultTimeout, trace.FaultCutOff}
	// onlyAt holds the faults that make sense for one kind of request.
	onlyAt = map[trace.FaultKind]trace.Access{trace.FaultIgnore: trace.Write, trace.FaultPretend: trace.Write,
		trace.FaultDrop: trace.Write, trace.FaultLoseReply: trace.Write, trace.FaultStale: trace.Read,
		trace.FaultTimeout: trace.AtModel, trace.FaultCutOff: trace.AtModel}
	// ownKey holds the key that most other faults do not take.
	ownKey = map[trace.FaultKind]string{trace.FaultFail: "status", trace.FaultLoseReply: "status", trace.FaultDrop: "vlans",
		trace.FaultDelay: "for", trace.FaultRace: "colleague"}
)

func (net *network) readFaults(list yamlfile.Node, steps []step) (faults []trace.Fault) {
	items := list.Items()
	if len(items) > maxFaults {
		list.Errorf("the scenario is over the limit of %d faults", maxFaults)
		return nil
	}
	for _, n := range items {
		if n.Only(faultKeys...) {
			fault := trace.Fault{Do: yamlfile.Word(n.Need("a fault", "do"), faultKinds...)}
			readTrigger(n, steps, &fault)
			net.readEffect(n, &fault)
			faults = append(faults, fault)
		}
	}
	return faults
}

// readTrigger reads which requests a fault applies to.
func readTrigger(n yamlfile.Node, steps []step, fault *trace.Fault) {
	implied := onlyAt[fault.Do]
	if implied == "" && fault.Do != "" {
		n.Need("this fault", "at")
	}
	fault.At = cmp.Or(yamlfile.Word(n.Get("at"), trace.Read, trace.Write, trace.AtModel), implied)
	if implied != "" && fault.At != implied {
		n.Get("at").Errorf("%q happens only at: %s", fault.Do, implied)
	}
	if fault.At == trace.AtModel {
		n.Refuse("is only for a request to NetBox", "path")
		if fault.Do == trace.FaultDelay || fault.Do == trace.FaultRace {
			n.Get("do").Errorf("the model's server can fail, timeout or cut-off; %q is for a request to NetBox", fault.Do)
		}
	}
	if len(steps) > 0 {
		fault.Step = n.Get("step").Int(1, len(steps))
	}
	if fault.Step > 0 && !steps[fault.Step-1].at.Has("say") {
		n.Get("step").Errorf("step %d says nothing, so the agent sends no request in it", fault.Step)
	}
	fault.AfterWrite = yamlfile.Word(n.Get("after"), trace.Write) != ""
	fault.Path = n.Get("path").Text()
	fault.Nth = cmp.Or(n.Get("nth").Int(1, maxCount), 1)
	if times := n.Get("times"); times.Is("always") {
		fault.Times = trace.Always
	} else {
		fault.Times = cmp.Or(times.Int(1, maxCount), 1)
	}
}

// readEffect reads the setting that says what a fault does.
func (net *network) readEffect(n yamlfile.Node, fault *trace.Fault) {
	for _, key := range faultKeys {
		var owners []string
		for _, kind := range faultKinds {
			if ownKey[kind] == key {
				owners = append(owners, string(kind))
			}
		}
		if owners != nil && key != ownKey[fault.Do] && fault.Do != "" {
			n.Refuse("goes only with do: "+strings.Join(owners, " or "), key)
		}
	}
	what := "do: " + string(fault.Do)
	switch fault.Do {
	case trace.FaultFail:
		fault.Status = cmp.Or(readStatus(n.Get("status"), fault.At), http.StatusInternalServerError)
	case trace.FaultLoseReply:
		fault.Status = readStatus(n.Get("status"), fault.At)
	case trace.FaultDrop:
		list := n.Need(what, "vlans")
		if fault.Drop = dropping(net.vlans(list, net.requested.device)); list.IsList() && len(list.Items()) == 0 {
			list.Errorf("%s needs at least one VLAN", what)
		}
	case trace.FaultDelay:
		fault.For = n.Need(what, "for").Duration()
	case trace.FaultRace:
		fault.Colleague = net.readEdit(n.Need(what, "colleague"))
	default:
	}
}

// readStatus reads what the agent hears. It is 0 if that is left out.
func readStatus(status yamlfile.Node, at trace.Access) int {
	if !status.Is("none") {
		return status.Int(400, 599)
	}
	if at == trace.AtModel {
		status.Errorf(`"none" is only for a request to NetBox; the model's server can timeout or cut-off`)
	}
	return trace.NoAnswer
}

// dropping lists the changes that would put one of the VLANs on any port.
func dropping(vlans []*object) (drop []world.Change) {
	anyPort := world.Selector{Kind: kinds.Interfaces}
	for _, vlan := range operands(vlans) {
		drop = append(drop, world.Change{Op: world.OpAdd, Target: anyPort, Field: world.FieldTagged, Value: vlan},
			world.Change{Op: world.OpSet, Target: anyPort, Field: world.FieldUntagged, Value: vlan})
	}
	return drop
}
