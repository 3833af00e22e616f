package generate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/digest"
)

type node = yaml.Node

func text(s string) *node { return yamlfile.TextNode(s) }
func bare(s string) *node { return &node{Kind: yaml.ScalarNode, Value: s} }

func mapping(style yaml.Style) *node { return &node{Kind: yaml.MappingNode, Style: style} }

func sequence(style yaml.Style, items ...*node) *node {
	return &node{Kind: yaml.SequenceNode, Style: style, Content: items}
}

// put leaves out a nil value.
func put(m *node, key string, value *node) *node {
	if value != nil {
		m.Content = append(m.Content, bare(key), value)
	}
	return m
}

func flow(key string, value *node) *node { return put(mapping(yaml.FlowStyle), key, value) }

// oneOrList is nil for no items.
func oneOrList(style yaml.Style, items []*node) *node {
	switch len(items) {
	case 0:
		return nil
	case 1:
		return items[0]
	}
	return sequence(style, items...)
}

func texts[T ~string](list ...T) (nodes []*node) {
	for _, s := range list {
		nodes = append(nodes, text(string(s)))
	}
	return nodes
}

// optional is nil for "" and 0.
func optional[T string | int](value T) *node {
	var zero T
	switch s, isText := any(value).(string); {
	case value == zero:
		return nil
	case isText:
		return text(s)
	}
	return bare(fmt.Sprint(value))
}

// file is false for a void draft, and for one that has to name an object which nothing tells from another.
func (d *draft) file() (File, bool) {
	if d.reached == void {
		return File{}, false
	}
	var steps, faults []*node
	for _, s := range d.steps {
		steps = append(steps, d.stepNode(s))
	}
	for _, f := range d.faults {
		faults = append(faults, d.faultNode(f))
	}
	doc := mapping(0)
	put(doc, "about", text(d.about()))
	put(doc, "tags", sequence(yaml.FlowStyle, texts(append([]string{commonTag}, d.family.tags(d.row)...)...)...))
	inventory, listed := mapping(0), d.listed
	var extends *File
	if d.team != nil {
		var theirs []world.Ref
		if extends, theirs = d.excerpt(); extends != nil {
			put(inventory, "extends", text("./"+InventoryFolder+"/"+extends.Name+".yaml"))
		}
		listed = slices.Concat(theirs, listed)
	}
	put(doc, "inventory", d.putObjects(inventory, listed))
	if d.blind {
		put(doc, "approver", text("blind"))
	}
	put(doc, "steps", sequence(0, steps...))
	if faults != nil {
		put(doc, "faults", sequence(0, faults...))
	}
	put(doc, "end", bare("implied"))

	body, ok := encode(doc)
	if !ok || d.givenUp {
		return File{}, false
	}
	name := d.title() + "-" + digest.OfText(string(body))[:8]
	return File{name, append([]byte("name: "+name+"\n"), body...), extends}, true
}

func encode(doc *node) ([]byte, bool) {
	var body bytes.Buffer
	encoder := yaml.NewEncoder(&body)
	encoder.SetIndent(2)
	err := encoder.Encode(doc)
	return body.Bytes(), err == nil
}

const longestTitle = 56

// title names as many of the parts as fit, the major ones first.
func (d *draft) title() string {
	var title string
	for _, minor := range []bool{false, true} {
		for i, a := range d.family.axes {
			if d.row[i] == absent || a.minor != minor {
				continue
			}
			name := a.parts[d.row[i]].name
			if i >= d.family.fixed && a.name != "obstacle" {
				name = a.name + "-" + name
			}
			if len(title)+len(name) < longestTitle {
				title += "-" + name
			}
		}
	}
	return title[1:]
}

func (d *draft) about() string {
	var clauses []string
	for i, a := range d.family.axes {
		if d.row[i] != absent {
			clauses = append(clauses, a.parts[d.row[i]].about)
		}
	}
	return world.Capitalized(strings.Join(clauses, "; ")) + "."
}

func (d *draft) stepNode(s step) *node {
	if s.colleague != nil {
		return put(mapping(0), "colleague", d.changesNode(s.colleague))
	}
	n, means := mapping(yaml.FlowStyle), text(string(s.intent))
	if s.intent == "" {
		means = d.requestNode(s.request)
	}
	if s.intent == "" || len(s.say) > 1 {
		n.Style = 0
	}
	put(n, "chat", optional(s.chat))
	put(n, "if", oneOrList(yaml.FlowStyle, texts(s.when...)))
	put(n, "say", oneOrList(0, texts(s.say...)))
	put(n, "means", means)
	return put(n, "expect", oneOrList(yaml.FlowStyle, texts(s.expect...)))
}

func (d *draft) requestNode(r request) *node {
	if r.general != nil {
		return d.changesNode(r.general)
	}
	var parts []*node
	for _, s := range r.shorts {
		var vlans []*node
		for _, vlan := range s.VLANs {
			name := vlan.Said("name")
			if name == "" {
				vlans = append(vlans, literalNode(vlan.Said("vid")))
				continue
			}
			// A request would take such a name for VIDs, or for a list.
			d.require(!strings.Contains(name.Plain(), ",") && strings.Trim(name.Plain(), "0123456789.-+; ") != "")
			vlans = append(vlans, literalNode(name))
		}
		n := flow("action", text(string(s.Action)))
		put(n, "device", optional(s.Device))
		put(n, "interface", oneOrList(yaml.FlowStyle, texts(s.Interfaces...)))
		put(n, "vlan", oneOrList(yaml.FlowStyle, vlans))
		put(n, "mode", optional(s.Mode))
		put(n, "name", optional(s.Name))
		put(n, "site", optional(s.Site))
		parts = append(parts, put(n, "group", optional(s.Group)))
	}
	return oneOrList(0, parts)
}

func (d *draft) changesNode(changes []world.Change) *node {
	var parts []*node
	for _, c := range changes {
		kind := kinds.Find(c.Target.Kind)
		var n *node
		switch c.Op {
		case world.OpCreate:
			n = put(flow("create", text(kind.Name)), "set", d.fieldsNode(kind, c.Target.Where))
		case world.OpDelete:
			n = put(flow("delete", text(kind.Name)), "where", d.selectorNode(c.Target))
		default:
			n = put(flow("update", text(kind.Name)), "where", d.selectorNode(c.Target))
			put(n, string(c.Op), d.fieldsNode(kind, map[string]world.Operand{c.Field: c.Value}))
		}
		parts = append(parts, n)
	}
	return oneOrList(0, parts)
}

func (d *draft) faultNode(f fault) *node {
	n := put(flow("at", text(string(f.at))), "do", text(string(f.do)))
	put(n, "step", optional(f.step))
	if f.afterWrite {
		put(n, "after", text(string(trace.Write)))
	}
	put(n, "path", optional(f.path))
	if f.nth > 1 {
		put(n, "nth", optional(f.nth))
	}
	if f.times == trace.Always {
		put(n, "times", text("always"))
	} else if f.times > 1 {
		put(n, "times", optional(f.times))
	}
	if f.status == trace.NoAnswer {
		put(n, "status", text("none"))
	} else {
		put(n, "status", optional(f.status))
	}
	var vlans []*node
	for _, vlan := range f.vlans {
		vlans = append(vlans, d.droppedNode(vlan))
	}
	if vlans != nil {
		put(n, "vlans", sequence(yaml.FlowStyle, vlans...))
	}
	return put(n, "colleague", d.changesNode(f.colleague))
}

// droppedNode names a VLAN where no mapping of fields is taken. Failing all else, the port's device says which is meant.
func (d *draft) droppedNode(vlan world.Ref) *node {
	for _, field := range []string{"vid", "name"} {
		if value := d.state.Value(vlan, field); len(d.state.Having(kinds.VLANs, field, value)) == 1 {
			return literalNode(value)
		}
	}
	if pinnedID(vlan) != 0 {
		return flow("id", optional(vlan.ID))
	}
	twins := without(d.state.Having(kinds.VLANs, "vid", d.state.Value(vlan, "vid")), vlan)
	onOtherDevice := func(s step) bool {
		return slices.ContainsFunc(s.request.shorts, func(part world.Short) bool {
			return part.Device != "" && !strings.EqualFold(part.Device, d.said.device)
		})
	}
	d.require(!slices.ContainsFunc(twins, d.state.Offered(d.device)) && !slices.ContainsFunc(d.steps, onOtherDevice))
	return literalNode(d.state.Value(vlan, "vid"))
}

// selectorNode is a bare key where that says all, and nil for a target that has not been said.
func (d *draft) selectorNode(sel world.Selector) *node {
	kind := kinds.Find(sel.Kind)
	if ref := (world.Ref{Kind: sel.Kind, ID: sel.ID}); ref.ID != 0 {
		var unique bool
		sel, unique = d.selector(ref)
		// A device in a stack and a cable may have no name.
		if named := unique && d.state.Key(ref) != ""; !named && d.require(pinnedID(ref) != 0) {
			return flow("id", optional(ref.ID))
		}
	}
	if key := sel.Where[kind.OwnKey()]; key.IsZero() {
		return nil
	} else if len(sel.Where) == 1 {
		return literalNode(key.Literal)
	}
	return d.fieldsNode(kind, sel.Where)
}

// fieldsInOrder sorts names with the kind's key and name first.
func fieldsInOrder(kind kinds.Path, names []string) []string {
	slices.Sort(names)
	rank := func(name string) int {
		return 2*count(slices.Contains(kinds.Find(kind).Key, name)) + count(name == "name")
	}
	slices.SortStableFunc(names, func(a, b string) int { return min(rank(b), 2) - min(rank(a), 2) })
	return names
}

func (d *draft) fieldsNode(kind *kinds.Kind, fields map[string]world.Operand) *node {
	n, custom := mapping(yaml.FlowStyle), mapping(yaml.FlowStyle)
	for _, name := range fieldsInOrder(kind.Path, slices.Collect(maps.Keys(fields))) {
		if short, isCustom := strings.CutPrefix(name, world.CustomPrefix); isCustom {
			put(custom, short, literalNode(fields[name].Literal))
			continue
		}
		field := kind.Field(name)
		if field.TypeField != "" {
			name = strings.TrimSuffix(name, "_id")
		}
		put(n, name, d.operandNode(field, fields[field.Name]))
	}
	if custom.Content != nil {
		put(n, "custom_fields", custom)
	}
	return n
}

func (d *draft) operandNode(field *kinds.Field, o world.Operand) *node {
	switch {
	case o.Free != nil:
		return put(flow("free_in", d.selectorNode(o.Free.In)), "length", optional(o.Free.Length))
	case o.Object != nil && field.To == "":
		return flow(kinds.Find(o.Object.Kind).Name, d.selectorNode(*o.Object))
	case o.Object != nil && field.IsList():
		return sequence(yaml.FlowStyle, d.selectorNode(*o.Object))
	case o.Object != nil:
		return d.selectorNode(*o.Object)
	case o.List == nil:
		return literalNode(o.Literal)
	}
	var members []*node
	for _, member := range o.List {
		if field.To == "" {
			members = append(members, d.operandNode(field, member))
		} else {
			members = append(members, d.selectorNode(*member.Object))
		}
	}
	return sequence(yaml.FlowStyle, inRanges(members)...)
}

// inRanges joins three or more numbers in a row, as in 301-420.
func inRanges(members []*node) (shorter []*node) {
	number := func(n *node) int {
		if n.Tag != "" {
			return 0
		}
		return world.Value(n.Value).Int()
	}
	slices.SortStableFunc(members, func(a, b *node) int { return number(a) - number(b) })
	for len(members) > 0 {
		first, length := number(members[0]), 1
		for first > 0 && length < len(members) && number(members[length]) == first+length {
			length++
		}
		if length < 3 {
			shorter = append(shorter, members[:length]...)
		} else {
			shorter = append(shorter, bare(fmt.Sprintf("%d-%d", first, first+length-1)))
		}
		members = members[length:]
	}
	return shorter
}

func literalNode(v world.Value) *node {
	switch {
	case v.IsList():
		list := sequence(yaml.FlowStyle)
		for _, member := range v.Members() {
			list.Content = append(list.Content, literalNode(member))
		}
		return list
	case strings.HasPrefix(string(v), `"`):
		return text(v.Plain())
	case strings.HasPrefix(string(v), "{"):
		// JSON is YAML.
		var doc node
		if yaml.Unmarshal([]byte(v), &doc) == nil {
			return doc.Content[0]
		}
	}
	return bare(string(v))
}

// putObjects lists objects by kind in an inventory, and returns that. A device among them holds its ports.
func (d *draft) putObjects(n *node, listed []world.Ref) *node {
	isListed := collect.Set(listed)
	children := map[world.Ref][]*node{}
	byKind := map[kinds.Path][]world.Ref{}
	for _, ref := range listed {
		if parent := d.state.Follow(ref, "device"); ref.Kind == kinds.Interfaces && isListed[parent] {
			children[parent] = append(children[parent], d.objectNode(ref, "device"))
		} else {
			byKind[ref.Kind] = append(byKind[ref.Kind], ref)
		}
	}
	for _, kind := range kinds.All() {
		var objects []*node
		for refs := byKind[kind.Path]; len(refs) > 0; {
			object, length := d.objectNode(refs[0], ""), d.runOfVLANs(refs)
			if length > 1 {
				first := d.vidOf(refs[0])
				object.Content[1], object.Content[3] = bare(fmt.Sprintf("%d-%d", first, first+length-1)), text("tenant")
			}
			if ports := children[refs[0]]; ports != nil {
				put(object, "interfaces", sequence(0, ports...)).Style = 0
			}
			objects, refs = append(objects, object), refs[length:]
		}
		if objects != nil {
			put(n, kind.Plural, sequence(0, objects...))
		}
	}
	return n
}

// runOfVLANs counts the objects at the start of the list that one entry with a range of VIDs stands for.
func (d *draft) runOfVLANs(refs []world.Ref) (length int) {
	for i, ref := range refs {
		if ref.Kind != kinds.VLANs || ref.ID < firstNewID || d.nameOf(ref) != "tenant-"+strconv.Itoa(d.vidOf(refs[0])+i) || d.scopeOf(ref) != d.scopeOf(refs[0]) {
			break
		}
		length++
	}
	return max(length, 1)
}

// objectNode leaves out one field, and those that the reader fills in.
func (d *draft) objectNode(ref world.Ref, except string) *node {
	kind, object := kinds.Find(ref.Kind), d.state.Object(ref)
	fields := map[string]world.Operand{}
	for name, value := range object {
		operand := operandOf(ref.Kind, object, name)
		fromCatalog := d.team == nil && operand.Object != nil && emptyNetBox().Exists(world.Ref{Kind: operand.Object.Kind, ID: operand.Object.ID})
		isDefault := name == "slug" && value.Plain() == world.Slug(d.state.Key(ref)) || ref.Kind == kinds.Interfaces && name == "type" && value.Plain() == world.DefaultPortType
		if name != except && !fromCatalog && !isDefault && !isTypeField(kind, name) {
			fields[name] = operand
		}
	}
	return put(d.fieldsNode(kind, fields), "id", optional(pinnedID(ref)))
}
