package fakenetbox

import (
	"slices"
	"time"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// store is a NetBox's content. A copy of it is a snapshot: what it refers to is only replaced or appended to.
type store struct {
	// state also holds the tags and custom fields that were defined by use.
	state *world.State
	// changes is the change log, in order of ID.
	changes []world.Object
	// loaded is when the inventory was created, and stamps how many microseconds later each of its objects was saved.
	loaded time.Time
	stamps map[world.Ref]int
	// notes has an entry for each object that is not as it was loaded. A transaction works on its own copy.
	notes map[world.Ref]note
	// unindexed counts the writes to objects since state was last indexed.
	unindexed int

	// shown is what State returned when state was shownAt. Both are nil while state itself will do.
	shown, shownAt *world.State
}

// note is what NetBox knows of an object besides its fields.
type note struct {
	created, updated time.Time
	// nulled names the fields that a write has set to null, which NetBox tells from those never set.
	nulled []string
	// implied marks a tag or a custom field that was defined by use, and edited one that was written to since.
	implied, edited bool
	// untyped marks an implied custom field that has only held null.
	untyped bool
}

func (db *store) note(ref world.Ref) note {
	if n, ok := db.notes[ref]; ok {
		return n
	}
	return note{created: db.loaded, updated: db.loaded.Add(time.Duration(db.stamps[ref]) * time.Microsecond)}
}

// etag is "" for an object that never changes.
func (db *store) etag(o object) string {
	if o.model.ReadOnly {
		return ""
	}
	return `W/"` + string(appendTime(nil, db.note(o.Ref).updated)) + `+00:00"`
}

// get returns none if the object does not exist.
func (db *store) get(kind kinds.Path, id int) object {
	ref := world.Ref{Kind: kind, ID: id}
	switch {
	case kind == kinds.Changes && 1 <= id && id <= len(db.changes):
		return object{ref, models[kind], db.changes[id-1]}
	case db.state.Exists(ref):
		return object{ref, models[kind], db.state.Object(ref)}
	}
	return object{}
}

func (db *store) objects(refs []world.Ref) []object {
	return collect.Map(refs, func(ref world.Ref) object { return db.get(ref.Kind, ref.ID) })
}

// all lists the objects of a kind, in no order.
func (db *store) all(kind kinds.Path) []object {
	if kind != kinds.Changes {
		return db.objects(db.state.All(kind))
	}
	list := make([]object, len(db.changes))
	for i := range list {
		list[i] = db.get(kind, i+1)
	}
	return list
}

// having lists the objects whose stored field has the value in any letter case.
func (db *store) having(kind kinds.Path, field string, value world.Value) (refs []world.Ref) {
	if kind != kinds.Changes {
		return db.state.Having(kind, field, value)
	}
	for i, change := range db.changes {
		if sameButForCase(change[field], value) {
			refs = append(refs, world.Ref{Kind: kind, ID: i + 1})
		}
	}
	return refs
}

// exactly is having, in the same letter case.
func (db *store) exactly(kind kinds.Path, field string, value world.Value) []object {
	return slices.DeleteFunc(db.objects(db.having(kind, field, value)), func(o object) bool { return o.fields.Get(kind, field) != value })
}

// advance moves on to a state in which some objects are new or changed. A State indexes only its
// inventory, so after many writes, as in a long bulk request, it is made the inventory of a new one.
func (db *store) advance(next *world.State, objects int) {
	const fewest = 128
	db.state, db.unindexed = next, db.unindexed+objects
	if db.unindexed > fewest && db.unindexed*db.unindexed > 16*(len(db.stamps)+len(db.notes)) {
		db.diverge()
		db.state, db.unindexed = world.NewState(next.Entries()), 0
	}
}

// diverge must be called before state becomes something that State may not return.
func (db *store) diverge() {
	if db.shown == nil {
		db.shown, db.shownAt = db.state, db.state
	}
}

// State is what the NetBox holds now, as it follows from the inventory. It leaves out the tags and
// custom fields that were defined by use, but for what requests have done to them. It does not
// count as a request.
func (s *Server) State() *world.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown == nil {
		return s.state
	}
	deltas := slices.DeleteFunc(world.Diff(s.shownAt, s.state), func(d world.Delta) bool {
		n := s.notes[d.Ref]
		return n.implied && (!n.edited || d.Op == world.OpCreate)
	})
	s.shown, s.shownAt = s.shown.With(deltas), s.state
	return s.shown
}

// nextID is the ID that the next new object of a kind gets.
func (s *Server) nextID(kind kinds.Path) int { return s.lastID[s.sequence(kind)] + 1 }

func (s *Server) useID(ref world.Ref) {
	s.lastID[s.sequence(ref.Kind)] = max(s.lastID[s.sequence(ref.Kind)], ref.ID)
}

// sharedSequence is present in lastID if all kinds take their IDs from one sequence.
const sharedSequence kinds.Path = ""

func (s *Server) sequence(kind kinds.Path) kinds.Path {
	if _, shared := s.lastID[sharedSequence]; shared {
		return sharedSequence
	}
	return kind
}
