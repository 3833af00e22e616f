package world

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// decodeUnrecorded works out what release 60ed5fb did not record, from the
// request and from the ports that it stored. That release let only PATCH of
// interfaces through, and seeded every port with NetBox's defaults.
func (s *State) decodeUnrecorded(x *trace.Exchange) Write {
	target := ParseTarget(x.Target)
	w := Write{Op: trace.Op{Access: trace.Write, Kind: target.Collection}}
	for _, body := range Bodies(x) {
		if body.ID != 0 {
			w.Targets = append(w.Targets, body.ID)
		}
		// NetBox would have refused a path that it does not have.
		if kinds.Path(target.Collection).Exists() && (target.HasID || target.Action == "") {
			w.Asked = append(w.Asked, s.askedBy(x.Method, Object{w.Kind, body.ID}, body)...)
		}
	}
	if x.Fenced && len(w.Asked) > 0 {
		w.Blocked = "only PATCH of interfaces was let through"
	}
	stored := s.Clone()
	for _, port := range x.Stored {
		stored.storePort(port)
	}
	w.Stored = Diff(s, stored)
	return w
}

func (s *State) askedBy(method string, o Object, body Body) []trace.Delta {
	switch {
	case method == http.MethodDelete && o.ID != 0:
		return []trace.Delta{{Kind: o.Kind, ID: o.ID, Op: trace.OpDelete}}
	case method == http.MethodPost:
		return []trace.Delta{{Kind: o.Kind, Op: trace.OpCreate, Value: trace.Value(body.fields.Get("@ugly").Raw)}}
	case o.ID == 0 || !body.fields.IsObject():
		return nil
	}
	asked := s.Clone()
	body.fields.ForEach(func(key, value gjson.Result) bool {
		if o.Kind == Interfaces {
			asked.askOfPort(o.ID, key.Str, value)
		} else if key.Str != "id" {
			asked.set(o, key.Str, absent, trace.Value(value.Get("@ugly").Raw))
		}
		return true
	})
	return Diff(s, asked)
}

// askOfPort leaves out a key that NetBox ignores, and a value that it cannot read.
func (s *State) askOfPort(id int, key string, value gjson.Result) {
	port, exists := s.Port(id)
	if !exists {
		return
	}
	ids := Numbers(value)
	switch key {
	case FieldTagged:
		if value.IsArray() && len(ids) == len(value.Array()) || value.IsObject() && len(value.Map()) == 0 {
			port.Tagged = Set(ids)
		}
	case FieldUntagged:
		if value.Type == gjson.Null || len(ids) == 1 {
			port.Untagged = cmp.Or(ids...)
		}
	case "device":
		if len(ids) == 1 {
			port.Device = ids[0]
		}
	case FieldMode:
		if value.IsObject() {
			value = value.Get("value")
		}
		port.Mode = strings.ToLower(value.String())
	case "name":
		port.Name = value.String()
	case "description":
		port.Description = strings.TrimSpace(value.String())
	case "enabled":
		if value.Type == gjson.False {
			s.set(Object{Interfaces, id}, key, "true", "false")
		}
	case "label", "mtu", "speed", "duplex", "lag", "parent", "bridge", "vrf", "mgmt_only", "mark_connected", "qinq_svlan", "poe_mode",
		"poe_type", "wwn", "primary_mac_address", "vlan_translation_policy", "module", "vdcs", "wireless_lans", "tags":
		if !slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, value.Raw) {
			s.set(Object{Interfaces, id}, key, null, trace.Value(value.Get("@ugly").Raw))
		}
	case "custom_fields":
		for name, field := range value.Map() {
			s.set(Object{Interfaces, id}, key+"."+name, null, trace.Value(field.Get("@ugly").Raw))
		}
	}
	s.storeMainFields(port)
}

// storePort replaces a port with one of Exchange.Stored.
func (s *State) storePort(port trace.Port) {
	s.storeMainFields(port)
	o := Object{Interfaces, port.ID}
	for cell, c := range s.cells {
		if cell.Object == o && !isMainField(cell.Field) {
			s.cells[cell] = content{c.seeded, c.seeded}
		}
	}
	for pair := range strings.SplitSeq(port.Other, ", ") {
		if field, text, ok := strings.Cut(pair, "="); ok && gjson.Valid(text) {
			s.set(o, field, null, trace.Value(text))
		} else if ok {
			s.set(o, field, null, textValue(text))
		}
	}
}

// isMainField reports whether a State's view of a port follows this field.
func isMainField(field string) bool {
	return slices.Contains([]string{"", FieldTagged, FieldUntagged, FieldMode, "device", "name", "description"}, field)
}

func (s *State) storeMainFields(port trace.Port) {
	was, _ := s.Port(port.ID)
	o := Object{Interfaces, port.ID}
	s.changeTagged(port.ID, trace.OpAdd, Minus(port.Tagged, was.Tagged)...)
	s.changeTagged(port.ID, trace.OpRemove, Minus(was.Tagged, port.Tagged)...)
	s.setUntagged(port.ID, port.Untagged)
	s.set(o, FieldMode, modeValue(was.Mode), modeValue(port.Mode))
	s.set(o, "device", idValue(was.Device), idValue(port.Device))
	s.set(o, "name", textValue(was.Name), textValue(port.Name))
	s.set(o, "description", textValue(was.Description), textValue(port.Description))
}
