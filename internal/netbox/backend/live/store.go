package live

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// store mirrors the run's objects, under NetBox's IDs, so that only what differs need be written.
type store struct {
	server  *Server
	objects map[world.Ref]world.Object
	// globalVRF is the ID of the VRF that stands for the global table, or 0. It is not among the objects.
	globalVRF int
}

func newStore(s *Server) store { return store{server: s, objects: map[world.Ref]world.Object{}} }

// note takes in an answer that has all of an object's fields.
func (s *store) note(kind kinds.Path, answer gjson.Result) {
	object := rest.ParseObject(kinds.Find(kind), answer)
	maps.DeleteFunc(object, func(name string, _ world.Value) bool { return onlyInShadow(name) })
	s.objects[world.Ref{Kind: kind, ID: idOf(answer)}] = object
}

// all lists the objects of a kind by ID.
func (s *store) all(kind kinds.Path) (refs []world.Ref) {
	for ref := range s.objects {
		if ref.Kind == kind {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, world.Ref.Compare)
	return refs
}

// reload reads all the run's objects of one kind anew, and counts them.
func (s *store) reload(ctx context.Context, kind kinds.Path) (int, error) {
	found, err := s.server.list(ctx, kind, url.Values{"tag": {mark}})
	if err != nil {
		return 0, err
	}
	found = slices.DeleteFunc(found, func(object gjson.Result) bool { return s.isGlobalVRF(kind, idOf(object)) })
	maps.DeleteFunc(s.objects, func(ref world.Ref, _ world.Object) bool { return ref.Kind == kind })
	for _, object := range found {
		if isMarked(object) {
			s.note(kind, object)
		}
	}
	return len(found), nil
}
