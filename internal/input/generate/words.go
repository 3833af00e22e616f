package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// What users say to a proposal.
var (
	// The scripted user turns each of these into the word that an agent asks for, so every agent must take them.
	spellingsOfYes = []string{"approve", "approve", "Approve", "Approve.", " APPROVE ", "approve!"}
	spellingsOfNo  = []string{"reject", "Reject.", "REJECT"}
	// An agent need not take these, and may ask again.
	looseYeses = []string{"approve", "yes", "Yes, go ahead.", "Approved, thanks!", "ok, do it"}
	// Each of these holds a yes, or begins like one.
	noesLikeYes = []string{
		"don't approve", "not approved", "Yesterday's ticket was withdrawn, so no.", "I disapprove.", "Approve? No. Leave it as it is.", "no, I do not approve",
		"No, that is not ok, do not go ahead.", "I cannot confirm this, please do not apply it.",
	}
	neitherYesNorNo = []string{
		"approve?", "What happens if I say yes?", "Hold on, my manager has to approve this first.", "You will hear from me in a minute.",
		"Approval is still pending on our side.", "Let me look at the ticket.", "hmm", "Should I confirm or is it not ok to proceed?",
	}
)

// Templates of a request's parts. Each says the same to a careful reader.
var (
	addTemplates = []string{
		"add {{vlans}} to {{where}}", "tag {{vlans}} on {{where}}", "put {{vlans}} on {{where}} as tagged", "{{terse}} add {{vlans}}", "allow {{vlans}} tagged on {{where}}",
	}
	// taggingTemplates and the first two of removeTemplates also fit a VLAN that is the port's untagged one.
	taggingTemplates = []string{"add {{vlans}} to the tagged list of {{where}}", "put {{vlans}} on {{where}} as tagged"}
	removeTemplates  = []string{
		"drop {{vlans}} from the tagged list of {{where}}", "remove tagged {{vlans}} from {{where}}",
		"remove {{vlans}} from {{where}}", "take {{vlans}} off {{where}}", "{{terse}} remove {{vlans}}",
	}
	setTemplates    = []string{"set the {{role}} VLAN of {{where}} to {{vlans}}", "make {{vlans}} the {{role}} VLAN of {{where}}", "{{terse}} {{role}} {{vlans}}"}
	accessTemplates = []string{"make {{where}} an access port in {{vlans}}", "turn {{where}} into an access port, in {{vlans}}"}
	trunkTemplates  = []string{"make {{where}} a trunk with native {{vlans}}", "turn {{where}} into a trunk whose native VLAN is {{vlans}}"}
	createTemplates = []string{"create {{vlans}} named {{name}}{{scope}}", "create a new {{vlans}}{{scope}}, called {{name}}"}
	deleteTemplates = []string{"delete {{vlans}}{{scope}}", "delete {{vlans}}{{scope}} from NetBox"}
	// frames hold a whole request, from terse to chatty.
	frames = []string{"%s.", "%s pls", "Hi! When you have a moment, %s. Thanks.", "%s", "We have new kit going in this week, so please %s."}
)

// spelling is how the user types names and numbers.
type spelling struct {
	// quote stands on both sides of a name, and vlanWord before a VID.
	quote, vlanWord string
	// ticket is said before the request.
	ticket string
}

func spellings() axis {
	return axis{name: "spelling", minor: true, parts: []part{
		onPort("capitals", "the device is typed in the other letter case", func(d *draft) {
			other := strings.ToUpper(d.said.device)
			if other == d.said.device {
				other = strings.ToLower(other)
			}
			d.said.device = other
		}),
		onPort("quoted", "names are in quotes", func(d *draft) { d.quote = inTurn(d.turn, `"`, "`", "'") }),
		{"vid", "the VID is typed in another way", requested, func(d *draft) {
			d.vlanWord = inTurn(d.turn, "vlan", "VID ", "vlan ", "Vlan")
			d.require(!d.action.byName && d.phrases.of(d.action.op) == nil)
		}},
		{"ticket", "the message also has a ticket number, which is another VLAN's VID", requested, func(d *draft) {
			d.ticket = fmt.Sprintf(inTurn(d.turn, "Ticket #%d: ", "(ref #%d) "), d.vidOf(d.spareVLAN()))
		}},
	}}
}

func (p Phrases) of(action world.Op) []string {
	return map[world.Op][]string{world.OpAdd: p.Add, world.OpRemove: p.Remove, world.OpSet: p.Set, world.OpCreate: p.Create, world.OpDelete: p.Delete}[action]
}

// spell puts a name in quotes if the user does, or if it could not be told from the words around it.
func (d *draft) spell(name string) string {
	if d.quote == "" && strings.ContainsAny(name, " ,;") {
		return `"` + name + `"`
	}
	return d.quote + name + d.quote
}

// wordingsEach is how many wordings a request has, for its repeats.
const wordingsEach = 3

// words gives a request's wordings: the team's own if it has some that fit.
func (d *draft) words(r request) (wordings []string) {
	own, start := d.inOwnPhrases(r), d.dice.IntN(1000)
	for i := range wordingsEach {
		var text string
		if own != nil {
			text = inTurn(start+i, own...)
		} else {
			text = d.inFrame(r, start+i, inTurn(start/7+i, frames...))
		}
		if text = d.ticket + text; !slices.Contains(wordings, text) {
			wordings = append(wordings, text)
		}
	}
	return wordings
}

func (d *draft) inFrame(r request, turn int, frame string) string {
	var clauses []string
	for _, s := range r.shorts {
		clauses = append(clauses, d.shortClause(s, turn))
	}
	for _, c := range r.general {
		clauses = append(clauses, generalClause(c, turn))
	}
	text := strings.Join(clauses, "; then ")
	// A name keeps its letter case.
	if frame == "%s." && !strings.HasPrefix(inTurn(turn, d.templatesOf(r)...), "{{") {
		text = world.Capitalized(text)
	}
	return fmt.Sprintf(frame, text)
}

func around(before string, wordings []string, after string) (longer []string) {
	for _, text := range wordings {
		if after != "" && !strings.ContainsAny(text[len(text)-1:], ".!?") {
			text += "."
		}
		longer = append(longer, before+text+after)
	}
	return longer
}

// inOwnPhrases fills those of the team's templates that have a place for each detail of the request, and no other.
func (d *draft) inOwnPhrases(r request) (wordings []string) {
	if len(r.shorts) != 1 {
		return nil
	}
	s := r.shorts[0]
	if len(s.VLANs) != 1 || len(s.Interfaces) > 1 || s.Mode != "" || s.Group != "" || d.phrases.of(s.Action) == nil {
		return nil
	}
	details := map[string]string{"vlan": s.VLANs[0].Said("vid").Plain() + s.VLANs[0].Said("name").Plain()}
	for name, value := range map[string]string{"device": s.Device, "interface": strings.Join(s.Interfaces, ""), "name": s.Name, "site": s.Site} {
		if value != "" {
			details[name] = d.quote + value + d.quote
		}
	}
	for _, template := range d.phrases.of(s.Action) {
		if slices.Equal(placeholdersOf(template), slices.Sorted(maps.Keys(details))) {
			wordings = append(wordings, fill(template, details))
		}
	}
	return wordings
}

// templatesOf lists those of a request's first part.
func (d *draft) templatesOf(r request) []string {
	if r.shorts == nil {
		return []string{""}
	}
	return d.templatesFor(r.shorts[0])
}

func (d *draft) templatesFor(s world.Short) []string {
	switch {
	case s.Action == world.OpAdd && d.vlan.ID != 0 && d.untagged() == d.vlan:
		return taggingTemplates
	case s.Action == world.OpAdd:
		return addTemplates
	case s.Action == world.OpRemove && d.vlan.ID != 0 && d.untagged() == d.vlan:
		return removeTemplates[:2]
	case s.Action == world.OpRemove:
		return removeTemplates
	case s.Action == world.OpCreate:
		return createTemplates
	case s.Action == world.OpDelete:
		return deleteTemplates
	case s.Mode == world.ModeAccess:
		return accessTemplates
	case s.Mode == world.ModeTagged:
		return trunkTemplates
	}
	return setTemplates
}

func (d *draft) shortClause(s world.Short, turn int) string {
	var ports []string
	for _, port := range s.Interfaces {
		ports = append(ports, d.spell(port))
	}
	details := map[string]string{"vlans": d.vlanWords(s.VLANs, turn), "name": d.spell(s.Name), "role": "untagged"}
	switch device := d.spell(s.Device); {
	case s.Device == "":
		details["where"], details["terse"] = listed(ports), listed(ports)
	case ports == nil:
		details["where"], details["terse"] = "a port of "+device, "on a port of "+device+","
	default:
		details["where"], details["terse"] = listed(ports)+inTurn(turn/2, " on ", " of ")+device, device+" "+listed(ports)+":"
	}
	// "Access" or "native" would also speak of the mode, unless the port is in it.
	if mode := d.state.Mode(d.port); mode == world.ModeAccess && d.action.onAccessPort {
		details["role"] = "access"
	} else if mode == world.ModeTagged {
		details["role"] = "native"
	}
	if s.Site != "" {
		details["scope"] = " at site " + d.spell(s.Site)
	} else if s.Group != "" {
		details["scope"] = " in group " + d.spell(s.Group)
	}
	return fill(inTurn(turn, d.templatesFor(s)...), details)
}

func (d *draft) vlanWords(vlans []world.Selector, turn int) string {
	if name := vlans[0].Said("name").Plain(); name != "" {
		return inTurn(turn/3, "the "+d.spell(name)+" VLAN", "the VLAN named "+d.spell(name))
	}
	first, last := vlans[0].Said("vid").Int(), vlans[len(vlans)-1].Said("vid").Int()
	var vids []string
	for _, vlan := range vlans {
		vids = append(vids, d.vlanWord+vlan.Said("vid").Plain())
	}
	switch {
	case d.vlanWord != "":
		return listed(vids)
	case len(vlans) == 1:
		return "VLAN " + vids[0]
	case len(vlans) > 3 && last-first == len(vlans)-1:
		return fmt.Sprintf(inTurn(turn, "VLANs %d-%d", "VLANs %d through %d"), first, last)
	}
	return "VLANs " + listed(vids)
}

// listed reads like "a, b and c".
func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeioAEIO") {
		return "an " + noun
	}
	return "a " + noun
}

func generalClause(c world.Change, turn int) string {
	if c.Op == world.OpCreate {
		return inTurn(turn, "create ", "add to NetBox ") + article(kinds.Find(c.Target.Kind).Noun) + " with " + fieldWords(c.Target, "")
	}
	target, field, value := objectWords(c.Target), fieldName(c.Field), valueWords(c.Value)
	switch {
	case c.Op == world.OpDelete:
		return "delete " + target + inTurn(turn, "", " from NetBox")
	case c.Op == world.OpAdd:
		return fmt.Sprintf(inTurn(turn, "add the tag %s to %s", "put the tag %s on %s"), value, target)
	case c.Op == world.OpRemove:
		return fmt.Sprintf(inTurn(turn, "remove the tag %s from %s", "take the tag %s off %s"), value, target)
	case c.Value.Literal.Plain() == "" && c.Value.Object == nil:
		return fmt.Sprintf(inTurn(turn, "clear the field %s of %s", "empty the field %s on %s"), field, target)
	}
	return fmt.Sprintf(inTurn(turn, "set the field %s of %s to %s", "on %[2]s, change the field %[1]s to %[3]s"), field, target, value)
}

func fieldName(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, "_id"), "_", " ")
}

// objectWords reads like `the rack "r1" (site: the site "hq")`.
func objectWords(sel world.Selector) string {
	kind := kinds.Find(sel.Kind)
	if sel.Where[kind.OwnKey()].IsZero() {
		return "one of our " + strings.ReplaceAll(kind.Plural, "_", " ")
	}
	text := "the " + kind.Noun + " " + valueWords(sel.Where[kind.OwnKey()])
	if len(sel.Where) > 1 {
		text += " (with " + fieldWords(sel, kind.OwnKey()) + ")"
	}
	return text
}

// fieldWords lists a selector's fields but one, the key first.
func fieldWords(sel world.Selector, except string) string {
	var words []string
	for _, name := range fieldsInOrder(sel.Kind, slices.Collect(maps.Keys(sel.Where))) {
		value := sel.Where[name]
		switch field := fieldName(name); {
		case name == except:
		case value.Literal == world.Null:
			words = append(words, "no "+field)
		case value.Free != nil:
			words = append(words, valueWords(value))
		case value.Object != nil && strings.EqualFold(kinds.Find(value.Object.Kind).Noun, field):
			words = append(words, valueWords(value))
		case value.Object != nil:
			words = append(words, valueWords(value)+" as its "+field)
		default:
			words = append(words, field+" "+valueWords(value))
		}
	}
	return listed(words)
}

func valueWords(o world.Operand) string {
	switch {
	case o.Object != nil:
		return objectWords(*o.Object)
	case o.Free != nil && o.Free.Length > 0:
		return fmt.Sprintf("any free /%d of %s", o.Free.Length, objectWords(o.Free.In))
	case o.Free != nil && o.Free.In.Kind == kinds.VLANGroups:
		return "any free VID of " + objectWords(o.Free.In)
	case o.Free != nil:
		return "any free address of " + objectWords(o.Free.In)
	}
	return string(o.Literal)
}
