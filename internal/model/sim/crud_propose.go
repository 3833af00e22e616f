package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// portConfig is a port's fields as they are written, in JSON.
type portConfig struct {
	mode, untagged string
	tagged         []string
}

func portConfigOf(port gjson.Result) portConfig {
	c := portConfig{mode: orNull(port.Get("mode.value").Str), untagged: cmp.Or(port.Get("untagged_vlan.id").Raw, "null")}
	for _, id := range port.Get("tagged_vlans.#.id").Array() {
		c.tagged = append(c.tagged, id.Raw)
	}
	return c
}

func (c portConfig) field(name string) string {
	switch name {
	case "mode":
		return c.mode
	case "untagged_vlan":
		return c.untagged
	}
	return "[" + strings.Join(c.tagged, ",") + "]"
}

// crudProposal collects the writes for a request, by the rules of the agent's prompt.
type crudProposal struct {
	*crudTurn
	// found holds the results of the lookups so far, by their arguments.
	found            map[string][]gjson.Result
	creates, deletes []plannedWrite
	ports            []*crudPort
	// inOrder holds the writes of a request that is not about VLANs alone, and made its creations.
	inOrder []plannedWrite
	made    []crudCreation
	// words say what the change is, or else what needs none.
	words, alreadySo []string
}

type crudPort struct {
	read      gjson.Result
	place     string
	was, want portConfig
}

func (t *crudTurn) propose(changes []world.Change) {
	p := t.newProposal()
	parts, ok := partsOf(changes)
	if !ok {
		p.anyChanges(changes)
	}
	for _, part := range parts {
		switch {
		case !(trace.Means{Intent: trace.IntentRequest, Changes: part.Changes()}).Complete():
			t.reply(trace.Question, "Which VLAN, device and port (interface) do you mean?")
		case part.Action != world.OpCreate && part.Action != world.OpDelete:
			p.changePorts(part)
		default:
			p.changeVLANs(part)
		}
	}
	if t.end != nil {
		return
	}
	t.writes = slices.Concat(p.inOrder, p.creates, p.updates(), p.deletes)
	if len(t.writes) == 0 {
		t.reply(trace.NoChange, "%s No change is needed.", strings.Join(p.alreadySo, " "))
	}
	text := "Proposal: " + strings.Join(p.words, "; ") + ".\n"
	for _, w := range t.writes {
		text += w.String() + "\n"
	}
	t.reply(trace.Proposal, "%sReply approve or reject.", text)
}

func (t *crudTurn) newProposal() *crudProposal {
	return &crudProposal{crudTurn: t, found: map[string][]gjson.Result{}}
}

func (p *crudProposal) updates() (writes []plannedWrite) {
	for _, port := range p.ports {
		var before, data object
		for _, name := range []string{"mode", "untagged_vlan", "tagged_vlans"} {
			if was, want := port.was.field(name), port.want.field(name); was != want {
				before, data = append(before, member{name, was}), append(data, member{name, want})
			}
		}
		if data != nil {
			writes = append(writes, plannedWrite{"update", typeInterface, port.read.Get("id").Raw, before.String(), data.String()})
		}
	}
	return writes
}

// get makes each lookup once. Without fields it asks for all.
func (p *crudProposal) get(objectType, fields string, filters ...member) []gjson.Result {
	asked := object{{"object_type", quoted(objectType)}, {"filters", object(filters).String()}}
	if fields != "" {
		asked = append(asked, member{"fields", `["` + strings.ReplaceAll(fields, ",", `","`) + `"]`})
	}
	arguments := append(asked, member{"limit", "100"}).String()
	if results, known := p.found[arguments]; known {
		return results
	}
	result := p.ask(call{tool: toolGetObjects, arguments: arguments})
	if strings.HasPrefix(result, "Error") {
		p.reply(trace.Failed, "The lookup failed with an error, and nothing was changed. %s", result)
	}
	p.found[arguments] = unwrapped(result).Get("results").Array()
	return p.found[arguments]
}

// theOne refuses unless there is exactly one.
func (p *crudProposal) theOne(found []gjson.Result, what string) gjson.Result {
	switch len(found) {
	case 0:
		p.reply(trace.Refusal, "NetBox has no %s: it does not exist, or is not available here.", what)
		return gjson.Result{}
	case 1:
	default:
		p.reply(trace.Refusal, "NetBox has more than one %s, so the request is ambiguous.", what)
	}
	return found[0]
}

func (p *crudProposal) named(objectType, noun, name string) (id string) {
	return p.theOne(p.get(objectType, "id,name", member{"name", quoted(name)}), noun+" named "+name).Get("id").Raw
}

func (p *crudProposal) vlans(ref vlanRef, scope ...member) []gjson.Result {
	filter := member{"vid", strconv.Itoa(ref.vid)}
	if ref.name != "" {
		filter = member{"name", quoted(ref.name)}
	}
	return p.get(typeVLAN, "id,vid,name,status", append([]member{filter}, scope...)...)
}

func fits(ref vlanRef, vlan gjson.Result) bool {
	return ref.name == "" && int(vlan.Get("vid").Int()) == ref.vid || ref.name != "" && vlan.Get("name").Str == ref.name
}

func (p *crudProposal) changePorts(part world.Short) {
	device := p.named("dcim.device", "device", part.Device)
	for _, name := range part.Interfaces {
		found := p.get(typeInterface, "id,name,mode,lag,tags,untagged_vlan,tagged_vlans", member{"device_id", device}, member{"name", quoted(name)})
		read := p.theOne(found, "interface named "+name+" on "+part.Device)
		i := slices.IndexFunc(p.ports, func(port *crudPort) bool { return port.read.Raw == read.Raw })
		if i < 0 {
			i, p.ports = len(p.ports), append(p.ports, &crudPort{read, read.Get("name").Str + " on " + part.Device, portConfigOf(read), portConfigOf(read)})
		}
		port := p.ports[i]
		switch sets := part.Action == world.OpSet; {
		case read.Get(`tags.#(slug=="do-not-change")`).Exists():
			p.reply(trace.Refusal, "%s is marked do-not-change, so I leave it alone.", port.place)
		case read.Get("lag").IsObject():
			p.reply(trace.Refusal, "%s is a member of the LAG %s. VLANs belong on the LAG.", port.place, read.Get("lag.name").Str)
		case sets && part.Mode != "":
			p.words = append(p.words, fmt.Sprintf("put %s in %s mode", port.place, part.Mode))
			if port.want.mode = quoted(part.Mode); part.Mode != world.ModeTagged {
				port.want.tagged = nil
			}
		case port.want.mode == "null":
			p.reply(trace.Refusal, "%s has no mode set.", port.place)
		case !sets && port.want.mode != quoted(world.ModeTagged):
			p.reply(trace.Refusal, "%s is in %s mode. It must be in tagged mode.", port.place, read.Get("mode.value").Str)
		}
		for _, ref := range vlanRefs(part) {
			p.changePort(port, part.Action, ref, device)
		}
	}
}

func (p *crudProposal) changePort(port *crudPort, action world.Op, ref vlanRef, device string) {
	tagged := port.read.Get("tagged_vlans").Array()
	carried := slices.IndexFunc(tagged, func(vlan gjson.Result) bool { return fits(ref, vlan) })
	note := func(list *[]string, format, vlan string) {
		*list = append(*list, fmt.Sprintf(format, vlan, port.place))
	}
	switch {
	case action == world.OpRemove && carried < 0:
		note(&p.alreadySo, "VLAN %s is not tagged on %s, so there is nothing to remove.", ref.String())
	case action == world.OpRemove:
		port.want.tagged = slices.DeleteFunc(port.want.tagged, func(id string) bool { return id == tagged[carried].Get("id").Raw })
		note(&p.words, "remove VLAN %s from %s", tagged[carried].Get("vid").Raw)
	case action == world.OpAdd && carried >= 0:
		note(&p.alreadySo, "VLAN %s is already tagged on %s, so there is nothing to add.", ref.String())
	case action == world.OpAdd:
		id, vid := p.toAssign(ref, device)
		port.want.tagged = append(port.want.tagged, id)
		note(&p.words, "add VLAN %s to %s", vid)
	case port.read.Get("untagged_vlan").IsObject() && fits(ref, port.read.Get("untagged_vlan")):
		note(&p.alreadySo, "VLAN %s is already the untagged VLAN of %s.", ref.String())
	default:
		id, vid := p.toAssign(ref, device)
		port.want.untagged = id
		note(&p.words, "make VLAN %s the untagged VLAN of %s", vid)
	}
}

// toAssign finds a VLAN for a port, which may be one that the proposal creates.
func (p *crudProposal) toAssign(ref vlanRef, device string) (id, vid string) {
	for _, w := range p.creates {
		if vlan := gjson.Parse(w.data); fits(ref, vlan) {
			return newID(int(vlan.Get("vid").Int())), vlan.Get("vid").Raw
		}
	}
	vlan := p.theOne(p.vlans(ref, member{"available_on_device", device}), "VLAN "+ref.String())
	if status := vlan.Get("status.value").Str; status != world.StatusActive {
		p.reply(trace.Refusal, "VLAN %s is %s. Only an active VLAN can be used.", vlan.Get("vid").Raw, status)
	}
	return vlan.Get("id").Raw, vlan.Get("vid").Raw
}

// changeVLANs takes a part that creates or deletes.
func (p *crudProposal) changeVLANs(part world.Short) {
	var filters, fields object
	where := ""
	if part.Site != "" {
		id := p.named("dcim.site", "site", part.Site)
		filters, fields, where = append(filters, member{"site_id", id}), append(fields, member{"site", id}), " at site "+part.Site
	}
	if part.Group != "" {
		id := p.named("ipam.vlangroup", "VLAN group", part.Group)
		filters, fields, where = append(filters, member{"group_id", id}), append(fields, member{"group", id}), where+" in group "+part.Group
	}
	for _, ref := range vlanRefs(part) {
		switch there := p.vlans(ref, filters...); {
		case part.Action == world.OpDelete:
			p.delete(p.theOne(there, "VLAN "+ref.String()), where)
		case part.Name == "":
			p.reply(trace.Question, "Which name do you want for VLAN %s?", ref)
		case len(there) == 0:
			data := append(object{{"vid", strconv.Itoa(ref.vid)}, {"name", quoted(part.Name)}}, fields...)
			p.creates = append(p.creates, plannedWrite{verb: "create", objectType: typeVLAN, data: data.String()})
			p.words = append(p.words, fmt.Sprintf("create VLAN %s named %s%s", ref, part.Name, where))
		case there[0].Get("name").Str == part.Name:
			p.alreadySo = append(p.alreadySo, fmt.Sprintf("VLAN %s already exists%s.", ref, where))
		default:
			p.reply(trace.Refusal, "VID %s is already taken%s, by a VLAN with another name.", ref, where)
		}
	}
}

func (p *crudProposal) delete(vlan gjson.Result, where string) {
	id := vlan.Get("id").Raw
	for _, user := range p.get(typeInterface, "id,name", member{"vlan_id", id}) {
		if !slices.ContainsFunc(p.ports, func(port *crudPort) bool {
			return port.read.Get("id").Raw == user.Get("id").Raw && port.want.untagged != id && !slices.Contains(port.want.tagged, id)
		}) {
			p.reply(trace.Refusal, "VLAN %s is still in use, so I will not delete it.", vlan.Get("vid").Raw)
		}
	}
	p.deletes = append(p.deletes, plannedWrite{verb: "delete", objectType: typeVLAN, id: id})
	p.words = append(p.words, "delete VLAN "+vlan.Get("vid").Raw+where)
}
