package sealedplan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
)

// planner works a request out from facts that it reads itself, and applies every guard. One objection
// stops the whole request.
type planner struct {
	plan
	netbox *client
	// found caches lists by their kind and query.
	found    map[string][]object
	labelled map[string][]object
	// alreadySo says what needs no change.
	alreadySo []string
}

// objection is a reason to make no plan, in words for the user.
type objection struct{ outcome *chat.Outcome }

func (o objection) Error() string { return o.outcome.Text }

func refuse(format string, args ...any) error {
	return objection{chat.Sayf(chat.Refusal, format, args...)}
}

var errUnknownKind = refuse("I cannot do that: I do not handle that kind of object.")

func outcomeOf(err error) *chat.Outcome {
	if o, ok := errors.AsType[objection](err); ok {
		return o.outcome
	}
	return change.LookupFailed(err)
}

func newPlanner(netbox *client, request reading) *planner {
	return &planner{plan: plan{request: request}, netbox: netbox, found: map[string][]object{}, labelled: map[string][]object{}}
}

func makePlan(ctx context.Context, netbox *client, request reading) (*plan, *chat.Outcome) {
	for n := 1; ; n++ {
		p := newPlanner(netbox, request)
		if err := p.addAll(ctx); err != nil {
			return nil, outcomeOf(err)
		}
		if slices.ContainsFunc(p.writes, (*write).needed) {
			return &p.plan, nil
		}
		// No write with If-Match will follow, so only a last read can show an edit made during the lookups.
		_, err := netbox.checkShown(ctx, p.writes)
		if err == nil {
			return nil, chat.Sayf(chat.NoChange, "%s", strings.Join(append(p.alreadySo, "No change is needed."), " "))
		}
		if !errors.Is(err, errEdited) || n == attempts {
			return nil, outcomeOf(err)
		}
	}
}

func (p *planner) addAll(ctx context.Context) error {
	var edits []edit
	for _, part := range p.request.Parts {
		spelt, err := part.edits()
		if err != nil {
			return err
		}
		edits = append(edits, spelt...)
	}
	add := map[string]func(context.Context, *kind, edit) error{actionCreate: p.addCreation, actionUpdate: p.addUpdate, actionDelete: p.addDeletion}
	for _, e := range append(edits, p.request.Edits...) {
		k := kindNamed(e.Kind)
		if k == nil {
			return errUnknownKind
		}
		if missing := e.missing(); missing != nil {
			return objection{change.Ask(missing)}
		}
		if err := add[e.Action](ctx, k, e); err != nil {
			return err
		}
	}
	for _, w := range p.writes {
		if err := p.guard(ctx, w); err != nil {
			return err
		}
	}
	// A deletion cannot be undone, so it waits for all else unless a later write needs its place.
	last := func(w *write) bool { return w.action == actionDelete && !w.makesRoom }
	p.writes = append(where(p.writes, func(w *write) bool { return !last(w) }), where(p.writes, last)...)
	return nil
}

// planned returns the plan's write of this sort to an object, or nil.
func (p *plan) planned(action string, o object) *write {
	if i := slices.IndexFunc(p.writes, func(w *write) bool { return w.action == action && w.sameAs(o) }); i >= 0 {
		return p.writes[i]
	}
	return nil
}

// after is an object's fields once the plan's updates are made.
func (p *plan) after(o object) fields {
	if w := p.planned(actionUpdate, o); w != nil {
		return w.want.over(w.fields)
	}
	return o.fields
}

// clears reports whether the plan deletes an object that is in a write's way, and if so has it deleted in time.
func (p *plan) clears(o object) bool {
	w := p.planned(actionDelete, o)
	if w != nil {
		w.makesRoom = true
	}
	return w != nil
}

// target finds the object to change or delete, and reads it with its ETag.
func (p *planner) target(ctx context.Context, k *kind, e edit) (*write, error) {
	o, err := p.one(ctx, k, e.Where)
	if err != nil {
		return nil, err
	}
	if w := p.planned(e.Action, o); w != nil {
		return w, nil
	}
	if !o.isNew() {
		if o, err = p.netbox.read(ctx, o); err != nil {
			return nil, err
		}
	}
	w := newWrite(e.Action, o)
	p.writes = append(p.writes, w)
	return w, nil
}

func (p *planner) addDeletion(ctx context.Context, k *kind, e edit) error {
	w, err := p.target(ctx, k, e)
	if err == nil && w.isNew() {
		return refuse("The request both creates and deletes %s.", w)
	}
	return err
}

func (p *planner) addUpdate(ctx context.Context, k *kind, e edit) error {
	w, err := p.target(ctx, k, e)
	if err != nil {
		return err
	}
	for _, field := range e.Set.names() {
		if err := p.set(ctx, w, field, e.Set.get(field)); err != nil {
			return err
		}
	}
	for _, field := range e.Add.names() {
		if err := p.changeList(ctx, w, actionAdd, field, e.Add.get(field)); err != nil {
			return err
		}
	}
	for _, field := range e.Remove.names() {
		if err := p.changeList(ctx, w, actionRemove, field, e.Remove.get(field)); err != nil {
			return err
		}
	}
	for field := range w.want {
		if _, has := w.fields[field]; !has && !w.isNew() {
			return refuse("%s has no field %s.", w, field)
		}
	}
	// All edits of one object make one write, which must follow the writes to what it refers to.
	at := slices.Index(p.writes, w)
	if slices.ContainsFunc(p.writes[at+1:], func(later *write) bool { return w.refersTo(later.object) }) {
		p.writes = append(slices.Delete(p.writes, at, at+1), w)
	}
	if !w.needed() && !w.touchesVLANs() {
		p.alreadySo = append(p.alreadySo, fmt.Sprintf("%s is already as you ask.", w))
	}
	return nil
}

// set gives a field of a creation or an update its value.
func (p *planner) set(ctx context.Context, w *write, field string, v gjson.Result) error {
	if err := w.checkMode(field, v); err != nil {
		return err
	}
	values := fields{field: asStored(field, v)}
	switch to := w.kind.referent(field); {
	case to == "":
		w.valueWords[field] = v.String()
	case isSet(field):
		w.want[field] = setOf()
		if err := p.changeList(ctx, w, actionAdd, field, v); err != nil {
			return err
		}
		w.named[field] = append(w.named[field], w.fields[field].members()...)
		return nil
	case v.Type == gjson.Null && to == anyKind:
		values = fields{field + "_type": null, field + "_id": null}
	case v.Type != gjson.Null:
		o, err := p.toAssign(ctx, w, field, v)
		if err != nil {
			return err
		}
		values, w.valueWords[field] = reference(field, o), o.inFull()
	}
	maps.Copy(w.want, values)
	for name := range values {
		w.named[name] = nil
	}
	w.follow(field)
	return nil
}

// changeList adds or removes members. A removal goes by what the object has, whatever its status or scope:
// clean-up must be possible.
func (p *planner) changeList(ctx context.Context, w *write, action, field string, members gjson.Result) error {
	if !isSet(field) {
		return refuse("%s is no list that I can add to or remove from.", field)
	}
	if err := w.checkMode(field, members); err != nil {
		return err
	}
	w.want[field] = w.now()[field].with()
	w.follow(field)
	for _, member := range members.Array() {
		to, s := referred(w.kind, field, member)
		held, err := p.held(ctx, w, field, to, s)
		if err != nil {
			return err
		}
		var o object
		switch {
		case action == actionRemove && len(held) == 0:
			if untagged, err := p.held(ctx, w, fieldUntagged, to, s); err != nil {
				return err
			} else if field == fieldTagged && len(untagged) > 0 {
				return refuse("%s is the untagged VLAN of %s, and not a tagged one.", s.words(to), w)
			}
			p.alreadySo = append(p.alreadySo, fmt.Sprintf("%s is not %s %s, so there is nothing to remove.", s.words(to), onWord(field), w))
			continue
		case action == actionRemove:
			o, err = theOne(held, to, s)
		case len(held) > 0:
			o = held[0]
			p.alreadySo = append(p.alreadySo, fmt.Sprintf("%s is already %s %s, so there is nothing to add.", s.words(to), onWord(field), w))
		default:
			o, err = p.toAssign(ctx, w, field, member)
		}
		if err != nil {
			return err
		}
		id := reference(field, o)[field]
		w.named[field], w.members[id] = append(w.named[field], id), o
		if w.want[field] = w.want[field].with(id); action == actionRemove {
			w.want[field] = w.want[field].without(id)
		}
	}
	return nil
}

func onWord(field string) string {
	if field == fieldTagged {
		return "tagged on"
	}
	return "on"
}

// held returns those of the objects that fit to which a field refers.
func (p *planner) held(ctx context.Context, w *write, field string, to *kind, s spoken) ([]object, error) {
	now := w.now()
	if now[field].empty() && now[field+"_id"].empty() {
		return nil, nil
	}
	found, err := p.within(ctx, to, s, w.holder())
	return where(found, func(o object) bool { return now.refer(field, o) }), err
}

// toAssign finds the one object that a field is to refer to.
func (p *planner) toAssign(ctx context.Context, w *write, field string, reference gjson.Result) (o object, err error) {
	to, s := referred(w.kind, field, reference)
	found, err := p.within(ctx, to, s, w.holder())
	if err != nil {
		return o, err
	}
	found = where(found, func(o object) bool { return p.planned(actionDelete, o) == nil })
	held := where(found, func(o object) bool { return w.action == actionUpdate && w.fields.refer(field, o) })
	switch {
	case len(held) > 0 && to != nil && to.name == kindVLAN:
		p.alreadySo = append(p.alreadySo, fmt.Sprintf("%s is already the %s of %s.", held[0], fieldWords(field), w))
		return held[0], nil
	case w.kind.parent != "" && (field == fieldTagged || field == fieldUntagged):
		o, err = p.usableVLAN(ctx, w, found, s)
	default:
		o, err = theOne(found, to, s)
	}
	w.assigned = append(w.assigned, assignment{field, o})
	return o, err
}
