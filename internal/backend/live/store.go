package live

import (
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
)

// object is what the run knows of one of its objects in NetBox. Its fields are
// replaced, never changed in place, so a copy is a snapshot.
type object struct {
	fields fields
	// updated is NetBox's last_updated, and shown the one that a pattern sees.
	// They differ once a write has been taken back.
	updated, shown time.Time
}

// store mirrors the run's objects, by kind and NetBox's ID, so that only what
// differs need be written.
type store struct {
	server  *Server
	objects map[key]object
	// fixtures holds the ID of the one manufacturer, device type and role.
	fixtures map[rest.Kind]int
}

// key names an object.
type key struct {
	kind rest.Kind
	id   int
}

func newStore(s *Server) store {
	return store{server: s, objects: map[key]object{}, fixtures: map[rest.Kind]int{}}
}

// createDeviceType creates what every device needs.
func (s *store) createDeviceType(ctx context.Context) error {
	for _, kind := range []rest.Kind{rest.Manufacturers, rest.Roles, rest.DeviceTypes} {
		body := fields{"name": text(mark), "slug": text(mark), "tags": marked}
		if kind == rest.DeviceTypes {
			body = fields{"model": text("Box"), "slug": text("box"), "manufacturer": number(s.fixtures[rest.Manufacturers]), "tags": marked}
		}
		created, err := s.server.bulk(ctx, http.MethodPost, kind, []fields{body})
		if err != nil {
			return err
		}
		s.fixtures[kind] = idOf(created[0])
	}
	return nil
}

// note takes in an answer that has all of an object's fields.
func (s *store) note(kind rest.Kind, answer gjson.Result) {
	k := key{kind, idOf(answer)}
	o := object{fields: fields{}, updated: answer.Get("last_updated").Time()}
	o.shown = o.updated
	maps.Copy(o.fields, s.objects[k].fields)
	answer.ForEach(func(name, member gjson.Result) bool {
		if _, writable := rest.FindPortField(name.Str); kind == rest.Ports && writable || kind == rest.VLANs && name.Str == "status" {
			o.fields[name.Str] = written(member)
		}
		return true
	})
	s.objects[k] = o
}

func written(member gjson.Result) value {
	if member.IsArray() {
		return idSet(convert(member.Array(), idOf))
	}
	if member = rest.Written(member); member.Type == gjson.String {
		return text(member.Str)
	}
	return value(member.Raw)
}

// update writes the wanted fields of each object where they differ.
func (s *store) update(ctx context.Context, kind rest.Kind, wanted map[key]fields) error {
	var patches []fields
	for k, want := range wanted {
		if k.kind != kind {
			continue
		}
		if patch := difference(s.objects[k].fields, want); len(patch) > 0 {
			patch["id"] = number(k.id)
			patches = append(patches, patch)
		}
	}
	answers, err := s.server.bulk(ctx, http.MethodPatch, kind, patches)
	for _, answer := range answers {
		s.note(kind, answer)
	}
	return err
}

func difference(have, want fields) fields {
	patch := fields{}
	for name, v := range want {
		if have[name] != v {
			patch[name] = v
		}
	}
	// NetBox empties the list of a q-in-q port when a PATCH leaves it out.
	if tagged, isPort := want["tagged_vlans"]; isPort && len(patch) > 0 {
		patch["tagged_vlans"] = tagged
	}
	return patch
}

// restore brings back a copy of s.objects that was taken in the same trial.
func (s *store) restore(ctx context.Context, saved map[key]object) error {
	wanted := map[key]fields{}
	for k, o := range saved {
		wanted[k] = o.fields
	}
	for _, kind := range []rest.Kind{rest.VLANs, rest.Ports} {
		if err := s.update(ctx, kind, wanted); err != nil {
			return err
		}
	}
	for k, o := range s.objects {
		o.shown = saved[k].shown
		s.objects[k] = o
	}
	return nil
}

// shownTime turns a timestamp of NetBox's into the one that a pattern sees.
func (s *store) shownTime(updated time.Time) time.Time {
	for _, o := range s.objects {
		if o.updated.Equal(updated) {
			return o.shown
		}
	}
	return updated
}
