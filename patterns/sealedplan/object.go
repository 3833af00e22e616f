package sealedplan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	fieldMode     = "mode"
	fieldUntagged = "untagged_vlan"
	fieldTagged   = "tagged_vlans"
	fieldTags     = "tags"
	// customPrefix makes each custom field a field of its own, since NetBox changes them one by one.
	customPrefix = "custom_fields."
)

// value is JSON in the form that a write takes, spelt so that equal values are equal strings. A reference
// is its ID, a choice its value and a tag its name.
type value string

const null value = "null"

func text(s string) value {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return value(quoted)
}

func literal(v gjson.Result) value {
	encoded, _ := json.Marshal(v.Value()) // It was JSON before.
	return value(encoded)
}

// asStored spells a value of the user's as NetBox will, so that it is known again when it is read back.
func asStored(field string, v gjson.Result) value {
	network, notNetwork := netip.ParsePrefix(v.Str)
	switch {
	case v.Type != gjson.String:
	case (field == "address" || field == "prefix") && notNetwork == nil:
		return text(network.String())
	case field == "dns_name":
		return text(strings.ToLower(v.Str))
	default:
		return text(strings.TrimSpace(v.Str))
	}
	return literal(v)
}

func (v value) plain() string { return gjson.Parse(string(v)).String() }

func (v value) empty() bool { return v == "" || v == null || v == `""` || v == "[]" }

// is takes all the ways to hold nothing for one.
func (v value) is(other value) bool { return v == other || v.empty() && other.empty() }

func (v value) members() (members []value) {
	for _, member := range gjson.Parse(string(v)).Array() {
		members = append(members, value(member.Raw))
	}
	return members
}

func setOf(members ...value) value {
	words := make([]string, len(members))
	for i, member := range members {
		words[i] = string(member)
	}
	slices.Sort(words)
	return value("[" + strings.Join(slices.Compact(words), ",") + "]")
}

func (v value) with(members ...value) value { return setOf(append(v.members(), members...)...) }

func (v value) without(members ...value) value {
	return setOf(slices.DeleteFunc(v.members(), func(m value) bool { return slices.Contains(members, m) })...)
}

// minus lists the members that the other set lacks.
func (v value) minus(other value) []value { return v.without(other.members()...).members() }

// placeholder stands for the ID of the plan's nth new object. No text in NetBox can hold a null character.
func placeholder(n int) value { return text("\x00" + strconv.Itoa(n)) }

func termination(objectType string, id value) value {
	return value(fmt.Sprintf(`{"object_type":%q,"object_id":%s}`, objectType, id))
}

// fields holds values by the name of their field.
type fields map[string]value

func (f fields) names() []string { return slices.Sorted(maps.Keys(f)) }

func (f fields) equal(other fields) bool { return maps.EqualFunc(f, other, value.is) }

// over returns base with these values in place of its own.
func (f fields) over(base fields) fields {
	merged := fields{}
	maps.Copy(merged, base)
	maps.Copy(merged, f)
	return merged
}

// pick returns the values of the fields that another has.
func (f fields) pick(like fields) fields {
	picked := fields{}
	for name := range like {
		picked[name] = cmp.Or(f[name], null)
	}
	return picked
}

// body is a write that sends these fields.
func (f fields) body(note string) map[string]any {
	body, custom := map[string]any{"changelog_message": note}, map[string]json.RawMessage{}
	for name, v := range f {
		if own, isCustom := strings.CutPrefix(name, customPrefix); isCustom {
			custom[own], body["custom_fields"] = json.RawMessage(v), custom
			continue
		}
		if name == fieldTags {
			var tags []value
			for _, tag := range v.members() {
				tags = append(tags, `{"name":`+tag+`}`)
			}
			v = setOf(tags...)
		}
		body[name] = json.RawMessage(v)
	}
	return body
}

// fieldsOf reads an object as the API or the change log shows it.
func fieldsOf(k *kind, shown gjson.Result) fields {
	f := fields{}
	for key, v := range shown.ForEach {
		switch name := key.Str; {
		case name == "custom_fields":
			for own, v := range v.ForEach {
				f[customPrefix+own.Str] = literal(v)
			}
		case isSet(name):
			var members []value
			for _, member := range v.Array() {
				members = append(members, memberOf(name, member))
			}
			f[name] = setOf(members...)
		case v.IsObject() && k.referent(name) != "":
			f[name] = value(v.Get("id").Raw)
		case v.IsObject() && v.Get("label").Exists() && v.Get("value").Exists():
			f[name] = literal(v.Get("value"))
		default:
			f[name] = literal(v)
		}
	}
	return f
}

func memberOf(field string, member gjson.Result) value {
	switch {
	case !member.IsObject():
		return literal(member)
	case field == fieldTags:
		return literal(member.Get("name"))
	case field == fieldTagged:
		return value(member.Get("id").Raw)
	}
	return termination(member.Get("object_type").Str, value(member.Get("object_id").Raw))
}

// object is one version of an object, or one that the plan is to create.
type object struct {
	kind   *kind
	id     value
	fields fields
	// shown is NetBox's answer, with the names of related objects. etag is set if it was read by its ID.
	shown gjson.Result
	etag  string
	// words names an object that is yet to be created.
	words string
}

func objectOf(k *kind, shown gjson.Result) object {
	return object{kind: k, id: value(shown.Get("id").Raw), fields: fieldsOf(k, shown), shown: shown}
}

func (o object) isNew() bool { return !o.shown.Exists() }

func (o object) sameAs(other object) bool { return o.kind == other.kind && o.id == other.id }

func (o object) url() string { return o.kind.list() + string(o.id) + "/" }

func (o object) key() string { return o.fields[o.kind.key].plain() }

// String reads like "VLAN 20", "ge-0/0/0 on sw-1" or "IP address 10.0.0.1/24".
func (o object) String() string {
	if o.isNew() {
		return o.words
	}
	return nameOf(o.kind, o.shown)
}

// nameOf also names an object that is shown in brief, within another.
func nameOf(k *kind, shown gjson.Result) string {
	switch {
	case k.parent != "":
		return shown.Get(k.key).Str + " on " + shown.Get(k.parent+".name").Str
	case k.name == kindCable:
		port := kindNamed(kindInterface)
		return "the cable from " + nameOf(port, shown.Get("a_terminations.0.object")) + " to " + nameOf(port, shown.Get("b_terminations.0.object"))
	}
	return k.noun + " " + shown.Get(k.key).String()
}

// inFull adds the scope, which tells an object from its twins.
func (o object) inFull() string {
	words := o.String()
	for _, field := range o.kind.scope {
		field = strings.TrimSuffix(field, "_id")
		if name := o.shown.Get(field + ".name").Str; name != "" {
			words += scopeWord(field) + name
		}
	}
	return words
}

func scopeWord(field string) string {
	switch field {
	case "site":
		return " at site "
	case "tenant":
		return " of tenant "
	case "vrf":
		return " in VRF "
	}
	return " in " + field + " "
}

func where[T any](all []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !match(item) })
}
