package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

var errRefused = errors.New("NetBox refuses the colleague's edit that the scenario asks for")

// Edit applies and records a colleague's edit, which meets no fault. If the
// pattern has left NetBox in a state where it refuses any of the changes, the edit
// is neither made nor recorded. After an error the recorder has been told too.
func (g *Gateway) Edit(ctx context.Context, changes []world.Change) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session == nil {
		return errClosed
	}
	err := g.edit(context.WithoutCancel(ctx), changes)
	if err != nil {
		g.rec.Broke(err)
	}
	return err
}

func (g *Gateway) edit(ctx context.Context, changes []world.Change) error {
	// An edit may take several requests, so it is tried first: half of it must not be stored.
	if _, err := makeEdit(ctx, g.session.Copy(), changes); errors.Is(err, errRefused) && g.patternChanged {
		return nil
	} else if err != nil {
		return err
	}
	stale, before := g.copyForStale(), g.session.State()
	made, err := makeEdit(ctx, g.session, changes)
	if err != nil {
		return err
	}
	g.beforeWrite = stale
	g.rec.Add(trace.Event{Edit: &trace.Edit{Changes: made, Deltas: world.Diff(before, g.session.State())}})
	return nil
}

// colleague makes changes through NetBox's API, so that they move ETags and show in the change log.
type colleague struct {
	netbox rest.Session
	// labelled holds the IDs of the objects created so far.
	labelled map[string]int
}

// makeEdit returns the changes with the IDs that their creations got. Changes to fields that
// follow one another are made in one request for each object.
func makeEdit(ctx context.Context, netbox rest.Session, changes []world.Change) (made []world.Change, err error) {
	c, made := colleague{netbox, map[string]int{}}, slices.Clone(changes)
	for next := 0; next < len(made) && err == nil; {
		first := next
		next++
		switch change := &made[first]; change.Op {
		case world.OpCreate:
			change.Target.ID, err = c.create(ctx, change.Target)
		case world.OpDelete:
			err = c.delete(ctx, change.Target)
		default:
			for next < len(made) && !made[next].Whole() {
				next++
			}
			err = c.update(ctx, made[first:next])
		}
	}
	return made, err
}

func (c colleague) create(ctx context.Context, target world.Selector) (id int, err error) {
	const unsaved = -1
	fields := world.Selector{Kind: target.Kind, ID: unsaved, Where: c.withIDs(target.Operand()).Object.Where}
	after := world.Carry(c.netbox.State(), []world.Change{{Op: world.OpCreate, Target: fields}})
	body := bodyOf(target.Kind, after.Object(world.Ref{Kind: target.Kind, ID: unsaved}))
	answer, err := c.send(ctx, rest.Request{Method: http.MethodPost, Path: target.Kind.List(), ContentType: rest.JSON, Body: body})
	if err != nil {
		return 0, err
	}
	id, _ = rest.ID(rest.Field(rest.Items(answer.Body)[0], "id"))
	c.labelled[target.Label] = id
	return id, nil
}

func (c colleague) delete(ctx context.Context, target world.Selector) error {
	ref, err := c.find(target)
	if err == nil {
		_, err = c.send(ctx, rest.Request{Method: http.MethodDelete, Path: ref.Kind.Object(ref.ID)})
	}
	return err
}

// update also saves an object that is already as the changes want it, which moves its ETag.
func (c colleague) update(ctx context.Context, changes []world.Change) error {
	var targets []world.Ref
	fields, byID := map[world.Ref]world.Object{}, make([]world.Change, len(changes))
	for i, change := range changes {
		ref, err := c.find(change.Target)
		if err != nil {
			return err
		}
		if fields[ref] == nil {
			targets, fields[ref] = append(targets, ref), world.Object{}
		}
		change.Target, change.Value = ref.Selector(), c.withIDs(change.Value)
		byID[i] = change
	}
	before := c.netbox.State()
	after := world.Carry(before, byID)
	for _, d := range world.Diff(before, after) {
		if changed := fields[d.Ref]; changed != nil {
			changed[d.Field] = after.Value(d.Ref, d.Field)
		}
	}
	for _, ref := range targets {
		// NetBox wants a reference to any kind together with its type.
		for _, name := range slices.Collect(maps.Keys(fields[ref])) {
			if field := world.FieldOf(ref.Kind, name); field != nil && field.TypeField != "" {
				fields[ref][field.TypeField] = after.Value(ref, field.TypeField)
			}
		}
		if _, err := c.send(ctx, rest.Patch(ref.Kind, ref.ID, bodyOf(ref.Kind, fields[ref]))); err != nil {
			return err
		}
	}
	return nil
}

func (c colleague) find(target world.Selector) (world.Ref, error) {
	found := c.netbox.State().Find(*c.withIDs(target.Operand()).Object)
	if found == nil {
		return world.Ref{}, fmt.Errorf("%w: it has no %s", errRefused, target)
	}
	return found[0], nil
}

// withIDs puts IDs in the place of the labels of created objects.
func (c colleague) withIDs(o world.Operand) world.Operand {
	o.List = slices.Clone(o.List)
	for i, member := range o.List {
		o.List[i] = c.withIDs(member)
	}
	if o.Object == nil {
		return o
	}
	selector := *o.Object
	if selector.Label != "" && len(selector.Where) == 0 {
		selector.ID = c.labelled[selector.Label]
	}
	selector.Where = maps.Clone(selector.Where)
	for name, value := range selector.Where {
		selector.Where[name] = c.withIDs(value)
	}
	return selector.Operand()
}

func (c colleague) send(ctx context.Context, r rest.Request) (rest.Response, error) {
	answer, err := c.netbox.Do(ctx, r)
	switch {
	case err != nil:
		return answer, fmt.Errorf("a colleague's edit: %w", err)
	case !answer.OK():
		return answer, fmt.Errorf("%w: %s", errRefused, answer)
	}
	return answer, nil
}

// bodyOf is the body of a write that sets these fields.
func bodyOf(kind kinds.Path, fields world.Object) []byte {
	body, custom := world.Object{}, world.Object{}
	for name, value := range fields {
		if key, isCustom := strings.CutPrefix(name, world.CustomPrefix); isCustom {
			custom[key] = value
		} else {
			body[name] = asWritten(world.FieldOf(kind, name), value)
		}
	}
	if len(custom) > 0 {
		body["custom_fields"] = custom.Value()
	}
	return []byte(body.Value())
}

// asWritten spells a list of names as NetBox takes it. Any other value stays as it is.
func asWritten(field *kinds.Field, value world.Value) world.Value {
	if field == nil || !field.ByName() {
		return value
	}
	members := value.Members()
	for i, name := range members {
		members[i] = world.Object{"name": name}.Value()
	}
	return world.List(members)
}
