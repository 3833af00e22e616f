package scenario

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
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
	actions   = []world.Op{world.OpAdd, world.OpRemove, world.OpSet, world.OpCreate, world.OpDelete}

	// numberLike matches what is meant as one number, even if it is no good one.
	numberLike = regexp.MustCompile(`^([-+]?[0-9][0-9_]*|[-+]?[0-9]*\.[0-9]*|0[xXoO][0-9a-fA-F]+|[0-9]+[eE][0-9]+)?$`)
	ruleName   = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
)

// request is what a message means, with the parts that are in the short form.
type request struct {
	*trace.Means
	shorts []world.Short
	// general holds the changes of the other parts.
	general []world.Change
}

// readMeans takes whole to say that the agent has nothing to ask, so that a VID which is left out is its choice.
func (net *network) readMeans(n yamlfile.Node, whole bool) request {
	if n.Has("ask") {
		return request{Means: &trace.Means{Intent: trace.IntentOther, Asks: net.readInquiry(n)}}
	}
	if !n.IsMapping() && !n.IsList() {
		return request{Means: &trace.Means{Intent: yamlfile.Word(n, intents...)}}
	}
	req := request{Means: &trace.Means{Intent: trace.IntentRequest}}
	r := reading{network: net, use: inRequest, labels: map[string]world.Selector{}}
	size := 0
	for _, item := range n.Items() {
		if isGeneral(item) {
			changes := r.readChanges(item)
			net.hasGeneralRequest = true
			net.implyTags(item, changes)
			req.Changes, req.general = append(req.Changes, changes...), append(req.general, changes...)
			if size += max(1, len(changes)); size > maxRequested {
				n.Errorf("the request is over the limit of %d changes", maxRequested)
				break
			}
			continue
		}
		part := readPart(item)
		if size += max(1, len(part.Interfaces)) * max(1, len(part.VLANs)); size > maxRequested {
			n.Errorf("the request is over the limit of %d VLANs, counted once for each port", maxRequested)
			break
		}
		changes := part.Changes()
		switch {
		case whole && part.Action == world.OpCreate && part.VLANs == nil && part.Group != "":
			where := changes[0].Target.Where
			where["vid"], net.hasGeneralRequest = world.Operand{Free: &world.Free{In: *where["group"].Object}}, true
		case part.Action == world.OpSet && item.Get("vlan").Is(none) && net.vlansByName[item.Get("vlan").Text()] == nil:
			part.VLANs, net.hasGeneralRequest = nil, true
			for i := range changes {
				if changes[i].Field == world.FieldUntagged {
					changes[i].Value = world.Literal(world.Null)
				}
			}
		}
		req.Changes, req.shorts = append(req.Changes, changes...), append(req.shorts, part)
	}
	if size == 0 {
		n.Errorf("a request needs at least one part")
	}
	net.noteCreations(req.Changes)
	return req
}

func readPart(n yamlfile.Node) world.Short {
	if !n.Only(slices.Concat(meansKeys, verbs)...) {
		return world.Short{}
	}
	if len(n.Entries()) == 0 {
		n.Errorf("a request needs one of action, device, interface, vlan")
	}
	part := world.Short{
		Action: yamlfile.Word(n.Get("action"), actions...),
		Device: n.Get("device").Text(),
		VLANs:  readRequestedVLANs(n.Get("vlan")),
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

func onPorts(part world.Short) bool {
	return part.Action != world.OpCreate && part.Action != world.OpDelete
}

// checkPart refuses the keys that do not go with the part's action.
func checkPart(n yamlfile.Node, part world.Short) {
	if onPorts(part) {
		n.Refuse("goes only with action: create or delete", "site", "group")
	} else {
		n.Refuse("does not go with action: "+string(part.Action)+", which is for the VLAN itself; a change to a port needs a part of its own", "device", "interface")
	}
	if part.Action != world.OpSet {
		n.Refuse("goes only with action: set", "mode")
	} else if len(part.VLANs) > 1 {
		n.Get("vlan").Errorf("a port has one untagged VLAN, so action: set takes one")
	}
	switch {
	case part.Action != world.OpCreate:
		n.Refuse(`goes only with action: create; "vlan" takes the name of a VLAN that exists`, "name")
	case slices.ContainsFunc(part.VLANs, func(vlan world.Selector) bool { return vlan.Said("name") != "" }):
		n.Get("vlan").Errorf(`action: create takes the VID in "vlan", and the name in "name"`)
	case len(part.VLANs) > 1:
		n.Refuse("is for one VLAN; give each a part of its own", "name")
	}
}

// readRequestedVLANs reads VIDs, ranges and names, none of which need exist.
func readRequestedVLANs(list yamlfile.Node) (refs []world.Selector) {
	seen := map[world.Value]bool{}
	add := func(field string, value world.Value) {
		if !seen[value] {
			seen[value], refs = true, append(refs, world.Where(kinds.VLANs, field, value))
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
			add("vid", world.Number(item.Int(0, maxRequestedVID)))
		case numeric:
			for _, r := range ranges {
				if r.low > r.high || r.high > maxRequestedVID {
					item.Errorf("a range must run upwards within 0-%d, not %d-%d", maxRequestedVID, r.low, r.high)
					break
				}
				for vid := r.low; vid <= min(r.high, r.low+maxRequested) && len(refs) <= maxRequested; vid++ {
					add("vid", world.Number(vid))
				}
			}
		case strings.Contains(text, ",") && len(item.Split()) > 1:
			items = slices.Concat(items[:1], item.Split(), items[1:])
		case strings.Trim(text, "0123456789.,-+ ") == "":
			item.Errorf("%s is not a VID, or a range such as 20-25", yamlfile.Quote(text))
		default:
			add("name", world.Text(text))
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
