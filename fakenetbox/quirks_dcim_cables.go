package fakenetbox

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func cableQuirks() quirks {
	filters := map[string]filter{
		"unterminated": flagFilter(func(cable object) bool {
			return cable.fields[world.FieldEndA] == "" || cable.fields[world.FieldEndB] == ""
		}),
		"interface_id":       endFilter(byOwnID, bothEnds),
		"termination_a_id":   endFilter(byOwnID, bothEnds[:1]),
		"termination_b_id":   endFilter(byOwnID, bothEnds[1:]),
		"termination_a_type": endFilter(byObjectType, bothEnds), // NetBox does not look at which end it is
		"termination_b_type": endFilter(byObjectType, bothEnds),
		"device":             endFilter(byText("name"), bothEnds, "device"),
		"device_id":          endFilter(byOwnID, bothEnds, "device"),
	}
	for place, key := range map[string]string{"site": "slug", "location": "name", "rack": "name"} {
		filters[place] = endFilter(byText(key), bothEnds, "device", place)
		filters[place+"_id"] = endFilter(byOwnID, bothEnds, "device", place)
	}
	return quirks{
		rank:     func(_ *store, cable object) rank { return rank{number: cable.ID} },
		bytewise: true,
		searched: []string{"label", "description"},
		filters:  filters,
		readers:  map[string]func(*form, *column){"length": readMeasure},
		lacks:    []string{"profile"},
	}
}

var (
	bothEnds     = []string{world.FieldEndA, world.FieldEndB}
	byOwnID      = numberFilter(func(o object) int { return o.ID })
	byObjectType = caseless(textFilter(func(o object) string { return o.model.ObjectType }))
)

func byText(field string) filter { return textFilter(func(o object) string { return o.text(field) }) }

// endFilter selects the cables with a port at one of the ends from which the references lead to an object that passes.
func endFilter(inner filter, ends []string, references ...string) filter {
	return func(c condition) (func(object) bool, string) {
		negated := c.lookup == "n"
		c.lookup = ""
		passes, problem := inner(c)
		if passes == nil {
			return nil, problem
		}
		leadsThere := func(port object) bool {
			o := c.follow(port, references...)
			return o.exists() && passes(o)
		}
		return func(cable object) bool {
			return negated != slices.ContainsFunc(ends, func(end string) bool {
				return slices.ContainsFunc(c.related(cable, cable.model.named[end]), leadsThere)
			})
		}, ""
	}
}

func (db *store) cable(port object) object {
	return db.get(kinds.Cables, db.state.Cable(port.Ref).From.ID)
}

func (db *store) isCabled(port object) bool { return db.cable(port).exists() }

func (db *store) peers(port object) []object { return db.objects(db.state.Peers(port.Ref)) }

func (db *store) isOccupied(port object) bool {
	return port.fields["mark_connected"] == "true" || db.isCabled(port)
}

// isConnected reports whether a port's cable has the status "connected", and something at its other end.
func (db *store) isConnected(port object) bool {
	return db.peers(port) != nil && db.cable(port).fields["status"] == ""
}

func flagOf(test func(*store, object) bool) computation {
	return func(db *store, o object) world.Value { return world.Bool(test(db, o)) }
}

func storeFlagFilter(test func(*store, object) bool) filter {
	return func(c condition) (func(object) bool, string) {
		return flagTest(c, func(o object) bool { return test(c.store, o) }), ""
	}
}

// cabledFields are those that a port has from its cable. With no patch panels, its peers are its endpoints too.
func cabledFields() map[string]computation {
	peerType := func(db *store, port object) world.Value {
		if peers := db.peers(port); peers != nil {
			return world.Text(peers[0].model.ObjectType)
		}
		return world.Null
	}
	return map[string]computation{
		"cable": func(db *store, port object) world.Value {
			if cable := db.cable(port); cable.exists() {
				return world.Number(cable.ID)
			}
			return world.Null
		},
		"cable_end": func(db *store, port object) world.Value {
			if end := db.state.Cable(port.Ref).Field; end != nil {
				return world.Text(strings.ToUpper(end.Name[:1]))
			}
			return world.Null
		},
		"link_peers_type": peerType, "connected_endpoints_type": peerType,
		"connected_endpoints_reachable": flagOf((*store).isConnected), "_occupied": flagOf((*store).isOccupied),
	}
}

// writeCable gives only the ID within a link.
func writeCable(e *encoder, c *column, port object) {
	if e.inLink {
		writeValue(e, c, port)
	} else {
		e.reference(e.cable(port), false)
	}
}

// writePeers writes the column's empty value if there are none.
func writePeers(e *encoder, c *column, port object) {
	if peers := e.peers(port); peers != nil {
		e.list(peers, func(peer object) { e.reference(peer, false) })
	} else {
		e.raw(string(c.initial))
	}
}
