package fakenetbox

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// New returns a NetBox that holds the inventory, which may be nil.
func New(inventory *world.State, options Options) (*Server, error) {
	if inventory == nil {
		inventory = world.NewState(nil)
	}
	var inv Inventory
	lists := map[string][]map[string]json.RawMessage{}
	for _, e := range inventory.Entries() {
		o, custom := map[string]json.RawMessage{"id": []byte(world.Number(e.ID))}, map[string]json.RawMessage{}
		for name, v := range e.Object {
			if n, ok := strings.CutPrefix(name, world.CustomPrefix); ok {
				custom[n] = []byte(v)
			}
			o[name] = []byte(v)
		}
		o["custom_fields"], o["disabled"] = []byte(marshal(custom)), []byte(world.Bool(e.Object["enabled"] == "false"))
		lists[kinds.Find(e.Kind).Plural] = append(lists[kinds.Find(e.Kind).Plural], o)
	}
	if err := json.Unmarshal([]byte(marshal(lists)), &inv); err != nil {
		return nil, err
	}
	s, err := newTyped(inv, options)
	if err == nil {
		s.state, s.read = inventory, s.readState()
	}
	return s, err
}

// State is what the NetBox holds now.
func (s *Server) State() *world.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readAt != len(s.changes) {
		now := s.readState()
		var deltas []world.Delta
		for _, d := range world.Diff(s.read, now) {
			logged := false
			for _, c := range s.changes[s.readAt:] {
				logged = logged || c.objectKind.Path == d.Kind
			}
			if logged || d.Kind != kinds.Tags && d.Kind != kinds.CustomFields {
				deltas = append(deltas, d)
			}
		}
		s.state, s.read, s.readAt = s.state.With(deltas), now, len(s.changes)
	}
	return s.state
}

func (s *Server) readState() *world.State {
	var entries []world.Entry
	for _, kind := range kinds.All() {
		if kind.ReadOnly {
			continue
		}
		for _, row := range s.table(kind.Path).all() {
			e := encoder{store: &s.store}
			e.object(view{}, false, row.encode)
			o := world.Object{}
			for key, v := range gjson.ParseBytes(e.buf).ForEach {
				switch f := kind.Field(key.Str); {
				case f == nil || f.ReadOnly || f.To == kinds.Users:
				case f.Type == kinds.CustomValues:
					for n, c := range v.ForEach {
						o.Put(kind.Path, world.CustomPrefix+n.Str, world.Compact(c))
					}
				case f.Type == kinds.Choice:
					o.Put(kind.Path, f.Name, world.Compact(v.Get("value")))
				case f.Type == kinds.Reference:
					o.Put(kind.Path, f.Name, world.Compact(v.Get("id")))
				case f.ByName():
					o.Put(kind.Path, f.Name, world.Set(world.Compact(v.Get("#.name")).Members()))
				case f.Type == kinds.References:
					o.Put(kind.Path, f.Name, world.Set(world.Compact(v.Get("#.id")).Members()))
				default:
					o.Put(kind.Path, f.Name, world.Compact(v))
				}
			}
			entries = append(entries, world.Entry{Ref: world.Ref{Kind: kind.Path, ID: row.base().id}, Object: o})
		}
	}
	return world.NewState(entries)
}
