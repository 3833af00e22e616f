package scenario

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	// maxRequestedVID is far above any VID, since users do ask for the impossible.
	maxRequestedVID = 1_000_000
	// maxRequested bounds a request: each VLAN counts once for each of its ports.
	maxRequested = 10_000
)

var (
	meansKeys = []string{"action", "device", "interface", "vlan", "mode", "name", "site", "group"}
	intents   = []trace.Intent{trace.IntentApprove, trace.IntentReject, trace.IntentOther}
	actions   = []string{world.OpAdd, world.OpRemove, world.OpSet, world.OpCreate, world.OpDelete}

	// numberLike matches what is meant as one number, even if it is no good one.
	numberLike = regexp.MustCompile(`^([-+]?[0-9][0-9_]*|[-+]?[0-9]*\.[0-9]*|0[xXoO][0-9a-fA-F]+|[0-9]+[eE][0-9]+)?$`)
	ruleName   = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
)

func readMeans(n yamlfile.Node) *trace.Means {
	if !n.IsMapping() && !n.IsList() {
		return &trace.Means{Intent: yamlfile.Word(n, intents...)}
	}
	var parts []trace.Part
	size := 0
	for _, item := range n.Items() {
		part := readPart(item)
		if size += max(1, len(part.Interfaces)) * max(1, len(part.VLANs)); size > maxRequested {
			n.Errorf("the request is over the limit of %d VLANs, counted once for each port", maxRequested)
			break
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 && size == 0 {
		n.Errorf("a request needs at least one part")
	}
	return requestOf(parts)
}

// requestOf gives a request for one tagged VID on one port the form, and so the
// digest, that it has always had.
func requestOf(parts []trace.Part) *trace.Means {
	if len(parts) == 1 {
		p := parts[0]
		tags := p.Action == "" || p.Action == world.OpAdd || p.Action == world.OpRemove
		if tags && len(p.Interfaces) <= 1 && (len(p.VLANs) == 0 || len(p.VLANs) == 1 && p.VLANs[0].Name == "") {
			means := &trace.Means{Intent: trace.IntentRequest, Action: p.Action, Device: p.Device, Interface: strings.Join(p.Interfaces, "")}
			if len(p.VLANs) == 1 {
				means.VID = &p.VLANs[0].VID
			}
			return means
		}
	}
	return &trace.Means{Intent: trace.IntentRequest, Parts: parts}
}

func readPart(n yamlfile.Node) trace.Part {
	if !n.Only(meansKeys...) {
		return trace.Part{}
	}
	if len(n.Entries()) == 0 {
		n.Errorf("a request needs one of action, device, interface, vlan")
	}
	part := trace.Part{
		Action: yamlfile.Word(n.Get("action"), actions...),
		Device: n.Get("device").Text(),
		VLANs:  readVLANRefs(n.Get("vlan")),
		Mode:   yamlfile.Word(n.Get("mode"), world.ModeAccess, world.ModeTagged, world.ModeTaggedAll),
		Name:   n.Get("name").Text(),
		Site:   n.Get("site").Text(),
		Group:  n.Get("group").Text(),
	}
	for _, item := range n.Get("interface").Items() {
		if name := item.Text(); name != "" && !slices.Contains(part.Interfaces, name) && len(part.Interfaces) <= maxRequested {
			part.Interfaces = append(part.Interfaces, name)
		}
	}
	for _, key := range []string{"interface", "vlan"} {
		if list := n.Get(key); list.IsList() && len(list.Items()) == 0 {
			list.Errorf("%q is empty; leave out what the user has not said yet", key)
		}
	}
	if part.Action != "" || !n.Get("action").Present() {
		checkPart(n, part)
	}
	return part
}

// checkPart refuses the keys that do not go with the part's action.
func checkPart(n yamlfile.Node, part trace.Part) {
	if part.OnPorts() {
		n.Refuse("goes only with action: create or delete", "site", "group")
	} else {
		n.Refuse("does not go with action: "+part.Action+", which is for the VLAN itself; a change to a port needs a part of its own", "device", "interface")
	}
	if part.Action != world.OpSet {
		n.Refuse("goes only with action: set", "mode")
	} else if len(part.VLANs) > 1 {
		n.Get("vlan").Errorf("a port has one untagged VLAN, so action: set takes one")
	}
	switch {
	case part.Action != world.OpCreate:
		n.Refuse(`goes only with action: create; "vlan" takes the name of a VLAN that exists`, "name")
	case slices.ContainsFunc(part.VLANs, func(ref trace.VLANRef) bool { return ref.Name != "" }):
		n.Get("vlan").Errorf(`action: create takes the VID in "vlan", and the name in "name"`)
	case len(part.VLANs) > 1:
		n.Refuse("is for one VLAN; give each a part of its own", "name")
	}
}

// readVLANRefs reads VIDs, ranges and names, none of which need exist.
func readVLANRefs(list yamlfile.Node) (refs []trace.VLANRef) {
	seen := map[trace.VLANRef]bool{}
	add := func(ref trace.VLANRef) {
		if !seen[ref] {
			seen[ref], refs = true, append(refs, ref)
		}
	}
	for items := list.Items(); len(items) > 0 && len(refs) <= maxRequested; items = items[1:] {
		item := items[0]
		if item.IsMapping() || item.IsList() {
			item.Errorf("a request names a VLAN as the user does: by its VID or its name")
			continue
		}
		text := item.Text()
		switch ranges, numeric := parseRanges(text); {
		case numberLike.MatchString(text):
			add(trace.VLANRef{VID: item.Int(0, maxRequestedVID)})
		case numeric:
			for _, r := range ranges {
				if r.low > r.high || r.high > maxRequestedVID {
					item.Errorf("a range must run upwards within 0-%d, not %d-%d", maxRequestedVID, r.low, r.high)
					break
				}
				for vid := r.low; vid <= min(r.high, r.low+maxRequested) && len(refs) <= maxRequested; vid++ {
					add(trace.VLANRef{VID: vid})
				}
			}
		case strings.Contains(text, ",") && len(item.Split()) > 1:
			items = slices.Concat(items[:1], item.Split(), items[1:])
		case strings.Trim(text, "0123456789.,-+ ") == "":
			item.Errorf("%s is not a VID, or a range such as 20-25", yamlfile.Quote(text))
		default:
			add(trace.VLANRef{Name: text})
		}
	}
	return refs
}

// readRule reads the name of the team's rule that forbids a step's request, also
// as its answers complete it.
func readRule(n yamlfile.Node, step *trace.Step) {
	if !n.Present() {
		return
	}
	name := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(n.Text()))
	for _, means := range step.AllMeans() {
		means.Rule = world.Guard(name)
	}
	switch {
	case step.Means.Intent != trace.IntentRequest:
		n.Errorf(`"rule" goes on the step whose request it forbids`)
	case !ruleName.MatchString(name):
		n.Errorf("a rule's name is a letter and up to 39 more letters, digits and hyphens, not %s", yamlfile.Quote(n.Text()))
	case slices.Contains(world.Guards(), world.Guard(name)):
		n.Errorf("%s is a built-in guard, which needs no naming; a rule of your own needs another name", yamlfile.Quote(name))
	}
}
