package live

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// confirm checks that a write that NetBox accepted stored what it stored in the
// shadow, so that the shadow's account of it is NetBox's.
func (t *translation) confirm(ctx context.Context, r rest.Request, route kinds.Route, answer rest.Response) error {
	kind, written := rest.WrittenKind(route), rest.Items(answer.Body)
	if r.Method == http.MethodPost {
		if err := t.adopt(ctx, kind, written); err != nil {
			return err
		}
	}
	switch {
	case !t.expected.OK():
		return t.disagreement("it accepts a write that is refused there with %s", t.expected)
	case kind.Path == kinds.JournalEntries:
		return nil
	case !rest.HasNoKnockOn(r, route):
		return t.confirmAll(ctx)
	}
	query := django.ParseQuery(r.Query)
	for _, object := range written {
		if query.Has("fields") || query.Has("omit") {
			var err error
			if object, err = t.netbox.server.call(ctx, rest.Get(kind.Path, idOf(object))); err != nil {
				return err
			}
		}
		t.netbox.store.note(kind.Path, object)
		id := t.scriptID(kind.Path, idOf(object))
		if err := t.compare(kind, id, t.after.Object(kind, id)); err != nil {
			return err
		}
	}
	return nil
}

// adopt gives the objects that NetBox created the IDs that the shadow gave its own.
func (t *translation) adopt(ctx context.Context, kind *kinds.Kind, created []gjson.Result) error {
	if slices.ContainsFunc(created, func(object gjson.Result) bool { return !isMarked(object) }) {
		// No clean-up would find them.
		if err := t.netbox.server.remove(ctx, kind.Path, convert(created, idOf)); err != nil {
			return fmt.Errorf("NetBox created %s %v without the run's tag; delete them: %w", kind.Path, convert(created, idOf), err)
		}
		return fmt.Errorf("NetBox created %s without the run's tag, so they were deleted again", kind.Path)
	}
	for _, change := range t.expected.Changes {
		if change.Kind == kind && change.Before == nil && len(created) > 0 {
			t.ids.add(kind.Path, change.ID, idOf(created[0]))
			created = created[1:]
		}
	}
	return nil
}

func (t *translation) confirmAll(ctx context.Context) error {
	for _, path := range inventoryKinds() {
		kind := kinds.Find(path)
		expected := t.after.Objects(kind)
		if len(expected) == 0 && len(t.shadow.Objects(kind)) == 0 {
			continue
		}
		count, err := t.netbox.store.reload(ctx, path)
		if err != nil {
			return err
		}
		if count != len(expected) {
			return t.disagreement("it now has %d of the run's %s, not %d", count, path, len(expected))
		}
		for id, object := range expected {
			if err := t.compare(kind, id, object); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *translation) compare(kind *kinds.Kind, id int, expected world.Object) error {
	stored := t.netbox.store.objects[key{kind.Path, t.ids.netbox[key{kind.Path, id}]}]
	if differing := rest.Differing(stored, t.ids.inNetBox(kind, expected)); len(differing) > 0 {
		return t.disagreement("it stored another %s in %s %d", strings.Join(differing, ", "), kind.Noun, id)
	}
	return nil
}

func (t *translation) disagreement(format string, args ...any) error {
	return fmt.Errorf("NetBox %s differs from the fake, so the trial cannot be judged: %s", t.netbox.version, fmt.Sprintf(format, args...))
}
