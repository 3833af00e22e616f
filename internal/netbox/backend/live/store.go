package live

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// store mirrors the run's objects, by kind and NetBox's ID, so that only what
// differs need be written.
type store struct {
	server  *Server
	objects map[key]world.Object
	// fixtures holds the ID of the one manufacturer, device type and role.
	fixtures map[kinds.Path]int
}

// key names an object.
type key struct {
	kind kinds.Path
	id   int
}

func newStore(s *Server) store {
	return store{server: s, objects: map[key]world.Object{}, fixtures: map[kinds.Path]int{}}
}

// createDeviceType creates what every device needs.
func (s *store) createDeviceType(ctx context.Context) error {
	for _, kind := range []kinds.Path{kinds.Manufacturers, kinds.DeviceRoles, kinds.DeviceTypes} {
		body := world.Object{"name": world.Text(mark), "slug": world.Text(mark), "tags": marked}
		if kind == kinds.DeviceTypes {
			body = world.Object{"model": `"Box"`, "slug": `"box"`, "manufacturer": world.Number(s.fixtures[kinds.Manufacturers]), "tags": marked}
		}
		created, err := s.server.bulk(ctx, http.MethodPost, kind, []world.Object{body})
		if err != nil {
			return err
		}
		s.fixtures[kind] = idOf(created[0])
	}
	return nil
}

// note takes in an answer that has all of an object's fields.
func (s *store) note(kind kinds.Path, answer gjson.Result) {
	object := rest.ParseObject(kinds.Find(kind), answer)
	maps.DeleteFunc(object, func(name string, _ world.Value) bool { return onlyInShadow(name) })
	s.objects[key{kind, idOf(answer)}] = object
}

// reload reads all the run's objects of one kind anew, and counts them.
func (s *store) reload(ctx context.Context, kind kinds.Path) (int, error) {
	found, err := s.server.list(ctx, kind, url.Values{"tag": {mark}})
	if err != nil {
		return 0, err
	}
	maps.DeleteFunc(s.objects, func(k key, _ world.Object) bool { return k.kind == kind })
	for _, object := range found {
		if isMarked(object) {
			s.note(kind, object)
		}
	}
	return len(found), nil
}

// onlyInShadow reports whether a key of a body or of a world.Object is kept from a
// real NetBox. Tags and custom fields are defined for all its objects at once, so
// a run cannot have its own; and the trial's user is not the token's.
func onlyInShadow(name string) bool {
	switch name {
	case "tags", kinds.AddTags, kinds.RemoveTags, "custom_fields", "created_by":
		return true
	}
	return strings.HasPrefix(name, world.CustomPrefix)
}
