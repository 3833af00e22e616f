package sealedplan

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// editsSchema holds the further properties of a reading that anyjob.md describes. A field's name is
// shown in a reply, so it can hold no other text.
const (
	fieldSchema  = `{"type":"string","pattern":"^(custom_fields\\.\\w+|[a-z][a-z0-9_]*)$"}`
	fieldsSchema = `{"type":["object","null"],"propertyNames":` + fieldSchema + `}`
	editsSchema  = `"edits":{"type":["array","null"],"maxItems":200,"items":{"type":"object","required":["action","kind"],"properties":{` +
		`"action":{"enum":["create","update","delete"]},"kind":{"type":"string"},"as":{"type":["string","null"]},` +
		`"where":` + fieldsSchema + `,"set":` + fieldsSchema + `,"add":` + fieldsSchema + `,"remove":` + fieldsSchema + `}}},` +
		`"question":{"type":["object","null"],"required":["kind","where","field"],"properties":{` +
		`"kind":{"type":"string"},"where":` + fieldsSchema + `,"field":` + fieldSchema + `}}`
)

// edit creates, updates or deletes one object, all by names.
type edit struct {
	Action string `json:"action"`
	Kind   string `json:"kind"`
	Where  spoken `json:"where"`
	Set    spoken `json:"set"`
	Add    spoken `json:"add"`
	Remove spoken `json:"remove"`
	// As is the label by which later edits refer to a creation.
	As string `json:"as"`
}

// spoken holds fields as the user gave them: a reference is a name, or the fields that pick an object.
type spoken map[string]json.RawMessage

func (s spoken) get(field string) gjson.Result { return gjson.ParseBytes(s[field]) }

// names puts a parent first, since other references may be named within it, and a mode before the VLANs that it permits.
func (s spoken) names() []string {
	names := slices.Sorted(maps.Keys(s))
	first := func(name string) bool { return name == fieldMode || name == "device" || name == "virtual_machine" }
	return append(where(names, first), slices.DeleteFunc(names, first)...)
}

// selector reads a reference to an object of a kind.
func selector(k *kind, reference gjson.Result) spoken {
	if !reference.IsObject() {
		key := cmp.Or(k.key, "label")
		if _, err := strconv.Atoi(reference.String()); k.name == kindVLAN && err != nil {
			key = "name"
		}
		return spoken{key: json.RawMessage(reference.Raw)}
	}
	s := spoken{}
	for name, v := range reference.ForEach {
		s[name.Str] = json.RawMessage(v.Raw)
	}
	return s
}

// referred reads one reference in a field. The kind is nil if the design has no such.
func referred(k *kind, field string, reference gjson.Result) (*kind, spoken) {
	name := k.referent(field)
	if name == anyKind && reference.Get("ref").Exists() {
		return nil, selector(k, reference)
	} else if name == anyKind {
		for key, inner := range reference.ForEach {
			name, reference = key.Str, inner
			break
		}
	}
	to := kindNamed(name)
	if to == nil {
		return nil, nil
	}
	return to, selector(to, reference)
}

// missing names what an edit still lacks.
func (e edit) missing() (missing []string) {
	k := kindNamed(e.Kind)
	switch {
	case k == nil:
	case e.Action == actionCreate:
		for _, field := range append([]string{k.parent, k.key}, k.needs...) {
			if field != "" && e.Set.get(field).Type == gjson.Null {
				missing = append(missing, strings.ReplaceAll(field, "_", " ")+" for the new "+k.noun)
			}
		}
	case len(e.Where) == 0:
		missing = append(missing, k.noun)
	case e.Action == actionUpdate && len(e.Set)+len(e.Add)+len(e.Remove) == 0:
		missing = append(missing, "change to the "+k.noun)
	}
	return missing
}

// copied holds the fields whose text is the user's own. Others hold NetBox's words for choices, or numbers in its units.
var copied = []string{"name", "model", "vid", "address", "prefix", "label", "description", "comments", "dns_name", "serial", "asset_tag"}

// names lists the names, numbers and texts that the user must have written.
func (e edit) names() (all []string) {
	var collect func(k *kind, s spoken)
	collect = func(k *kind, s spoken) {
		for _, field := range s.names() {
			switch v := s.get(field); {
			case k == nil || v.Type == gjson.Null:
			case v.Get("free_in").Exists():
				collect(poolKind(k), selector(poolKind(k), v.Get("free_in")))
			case k.referent(field) != "":
				for _, member := range v.Array() {
					collect(referred(k, field, member))
				}
			case slices.Contains(copied, field), strings.Contains(v.Str, "\n"):
				all = append(all, v.String())
			}
		}
	}
	for _, s := range []spoken{e.Where, e.Set, e.Add, e.Remove} {
		collect(kindNamed(e.Kind), s)
	}
	return all
}

const maxVID = 4094

// edits spells out a part, which is the short way to word a change of VLANs.
func (p part) edits() (edits []edit, _ error) {
	quoted := func(s string) json.RawMessage { return json.RawMessage(text(s)) }
	var vlans []spoken
	for _, ref := range p.VLANs {
		low, high, numeric := ref.span()
		switch {
		case !numeric && strings.TrimSpace(string(ref)) != "":
			vlans = append(vlans, spoken{"name": quoted(string(ref))})
			continue
		case low < 1 || high > maxVID || low > high:
			return nil, refuse("VLAN %s does not exist: a VID is a number from 1 to %d.", ref, maxVID)
		}
		for vid := low; vid <= high; vid++ {
			vlans = append(vlans, spoken{"vid": json.RawMessage(strconv.Itoa(vid))})
		}
	}
	if !p.onPorts() {
		return p.vlanEdits(vlans), nil
	}
	if p.Action == actionSet && len(vlans) > 1 {
		return nil, refuse("A port can have only one untagged VLAN.")
	}
	list, err := json.Marshal(vlans)
	for _, name := range p.Interfaces {
		e := edit{Action: actionUpdate, Kind: kindInterface, Where: spoken{"device": quoted(p.Device), "name": quoted(name)}}
		switch p.Action {
		case actionAdd:
			e.Add = spoken{fieldTagged: list}
		case actionRemove:
			e.Remove = spoken{fieldTagged: list}
		default:
			if e.Set = (spoken{fieldUntagged: json.RawMessage(gjson.GetBytes(list, "0").Raw)}); p.Mode != "" {
				e.Set[fieldMode] = quoted(p.Mode)
			}
		}
		edits = append(edits, e)
	}
	return edits, err
}

func (p part) vlanEdits(vlans []spoken) (edits []edit) {
	for _, vlan := range vlans {
		for field, name := range map[string]string{"site": p.Site, "group": p.Group, "name": p.Name} {
			if name != "" && (field != "name" || p.Action == actionCreate) {
				vlan[field] = json.RawMessage(text(name))
			}
		}
		if p.Action == actionCreate {
			edits = append(edits, edit{Action: actionCreate, Kind: kindVLAN, Set: vlan})
		} else {
			edits = append(edits, edit{Action: actionDelete, Kind: kindVLAN, Where: vlan})
		}
	}
	return edits
}
