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
	case !isHeld(kind.Path):
		return nil
	case t.hasKnockOn(r, kind.Path, written):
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
		if err := t.compare(world.Ref{Kind: kind.Path, ID: t.scriptID(kind.Path, idOf(object))}); err != nil {
			return err
		}
	}
	return nil
}

// hasKnockOn reports whether a write deletes, or changes in the shadow an object that its answer does not show.
func (t *translation) hasKnockOn(r rest.Request, kind kinds.Path, written []gjson.Result) bool {
	shown := map[world.Ref]bool{}
	for _, object := range written {
		shown[world.Ref{Kind: kind, ID: t.scriptID(kind, idOf(object))}] = true
	}
	elsewhere := func(d world.Delta) bool { return isHeld(d.Kind) && !shown[d.Ref] }
	return r.Method == http.MethodDelete || slices.ContainsFunc(world.Diff(t.shadow.State(), t.after.State()), elsewhere)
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
	for i, ref := range t.createdInShadow(kind) {
		if i < len(created) {
			t.ids.add(kind.Path, ref.ID, idOf(created[i]))
		}
	}
	return nil
}

// createdInShadow lists the objects of a kind that the request created there, in its order.
func (t *translation) createdInShadow(kind *kinds.Kind) []world.Ref {
	return slices.DeleteFunc(t.after.State().CreatedOf(kind.Path), t.shadow.State().Known)
}

func (t *translation) confirmAll(ctx context.Context) error {
	for _, kind := range heldKinds() {
		expected := t.after.State().All(kind.Path)
		if len(expected) == 0 && len(t.shadow.State().All(kind.Path)) == 0 {
			continue
		}
		count, err := t.netbox.store.reload(ctx, kind.Path)
		if err != nil {
			return err
		}
		if count != len(expected) {
			return t.disagreement("it now has %d of the run's %s, not %d", count, kind.Path, len(expected))
		}
		for _, ref := range expected {
			if err := t.compare(ref); err != nil {
				return err
			}
		}
	}
	return nil
}

// compare fails unless NetBox stored an object as the shadow did.
func (t *translation) compare(ref world.Ref) error {
	stored := t.netbox.store.objects[t.ids.inNetBoxRef(ref)]
	if differing := world.Differing(stored, t.ids.inNetBox(t.after.State(), ref, t.netbox.store.globalVRF)); len(differing) > 0 {
		return t.disagreement("it stored another %s in %s %d", strings.Join(differing, ", "), kinds.Find(ref.Kind).Noun, ref.ID)
	}
	return nil
}

// checkRefusal fails if NetBox refused a write that the shadow took, and someone else's object has a
// name that the write needs. That is no fault of the pattern's, and none of its business.
func (t *translation) checkRefusal(ctx context.Context) error {
	after := t.after.State()
	written := convert(world.Refs(world.Diff(t.shadow.State(), after)), func(ref world.Ref) world.Entry {
		return world.Entry{Ref: ref, Object: after.Object(ref)}
	})
	taken, err := takenNames(ctx, t.netbox.server, written)
	if err == nil && taken != nil {
		return fmt.Errorf("the trial cannot be judged: a write needs a name that NetBox already has: %s", strings.Join(taken, ", "))
	}
	return err
}

func (t *translation) disagreement(format string, args ...any) error {
	return fmt.Errorf("NetBox %s differs from the fake, so the trial cannot be judged: %s", t.netbox.version, fmt.Sprintf(format, args...))
}
