package sealedplan

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns/internal/change"
)

// protectedTag is the slug of the tag that marks an object as not ours to change.
const protectedTag = "do-not-change"

func ask(what string) error { return objection{change.Ask([]string{what})} }

func checkUnmarked(o object) error {
	if o.shown.Get(`tags.#(slug=="` + protectedTag + `")`).Exists() {
		return refuse("%s is marked %s, so I leave it alone.", o, protectedTag)
	}
	return nil
}

// guard applies the rules that need the whole plan.
func (p *planner) guard(ctx context.Context, w *write) error {
	if err := checkUnmarked(w.object); err != nil {
		return err
	}
	switch {
	case w.action == actionDelete:
		return p.guardDeletion(ctx, w)
	case w.pool != nil:
		if err := p.guardPool(ctx, w); err != nil {
			return err
		}
	}
	for _, a := range w.assigned {
		var err error
		switch {
		case slices.Contains(cableEnds, a.field):
			err = p.guardCableEnd(w, a.to)
		case a.field == "primary_ip4" || a.field == "primary_ip6" || a.field == "oob_ip":
			err = p.guardOwnAddress(ctx, w, a.to)
		case a.field == "rack" && w.kind.name == kindDevice && w.want["location"] == "" && !a.to.fields["location"].empty():
			// NetBox would set it by itself, and an undo has to know.
			w.want["location"] = a.to.fields["location"]
			w.valueWords["location"] = a.to.shown.Get("location.name").Str
		}
		if err != nil {
			return err
		}
	}
	switch _, moves := w.changed()["position"]; {
	case w.kind.name == kindDevice && (moves || w.changed()["rack"] != ""):
		return p.guardRackUnit(ctx, w)
	case w.kind.name == kindAddress && w.action == actionUpdate && w.changed()["assigned_object_id"] != "":
		return p.checkUnused(ctx, w.object, "move")
	}
	return nil
}

var virtualTypes = []string{"virtual", "bridge", "lag"}

func (p *planner) guardCableEnd(w *write, port object) error {
	cable := object{kind: kindNamed(kindCable), id: port.fields[kindCable]}
	switch {
	case slices.Contains(virtualTypes, port.fields["type"].plain()):
		return refuse("%s is a virtual interface, which cannot take a cable.", port)
	case !cable.id.empty() && !w.sameAs(cable) && !p.clears(cable):
		return refuse("%s is in use: it already has a cable, which I leave alone.", port)
	}
	return checkUnmarked(port)
}

// guardOwnAddress lets a device or a VM have as its own only an address on one of its interfaces.
func (p *planner) guardOwnAddress(ctx context.Context, w *write, address object) error {
	assigned := p.after(address)
	k := kindWhere(func(k *kind) bool {
		return text(k.objectType) == assigned["assigned_object_type"] && k.parent == w.kind.name
	})
	if k != nil {
		port := object{kind: k, id: assigned["assigned_object_id"]}
		if p.planned(actionCreate, port) != nil {
			return nil
		}
		// NetBox also takes the port of another member of a stack.
		port, err := p.netbox.read(ctx, port)
		if err != nil || port.fields[k.parent] == w.id || !w.fields["virtual_chassis"].empty() {
			return err
		}
	}
	return refuse("%s is not assigned to an interface of %s, so it cannot be its primary address.", address, w)
}

func (p *planner) guardRackUnit(ctx context.Context, w *write) error {
	now := w.now()
	if now["position"].empty() || now["rack"].empty() || p.planned(actionCreate, object{kind: kindNamed("rack"), id: now["rack"]}) != nil {
		return nil
	}
	mounted, err := p.list(ctx, w.kind, filter("rack_id", now["rack"]))
	for _, other := range mounted {
		place := fields{"rack": "", "position": "", "face": ""}
		if !other.sameAs(w.object) && p.after(other).pick(place).equal(now.pick(place)) && !p.clears(other) {
			return refuse("That rack unit is already taken, by %s.", other)
		}
	}
	return err
}

// linked lists the objects that refer to one in these ways.
func (p *planner) linked(ctx context.Context, o object, links []string) (all []object, _ error) {
	for _, link := range links {
		name, by, _ := strings.Cut(link, "?")
		found, err := p.list(ctx, kindNamed(name), url.Values{by: {o.id.plain()}})
		if err != nil {
			return nil, err
		}
		all = append(all, where(found, func(f object) bool { return !slices.ContainsFunc(all, f.sameAs) })...)
	}
	return all, nil
}

// guardDeletion refuses to delete what stays in use, since NetBox would often just take it off its users,
// and notes what NetBox will delete with it.
func (p *planner) guardDeletion(ctx context.Context, w *write) (err error) {
	if err := p.checkUnused(ctx, w.object, actionDelete); err != nil {
		return err
	}
	if w.losses, err = p.losses(ctx, w.object); err != nil {
		return err
	}
	for _, lost := range w.losses {
		if err := checkUnmarked(lost); err != nil {
			return err
		}
	}
	return nil
}

// losses lists what goes with an object, less what the plan moves away first.
func (p *planner) losses(ctx context.Context, o object) ([]object, error) {
	owned, err := p.linked(ctx, o, o.kind.owns)
	return where(owned, func(lost object) bool {
		w := p.planned(actionUpdate, lost)
		return w == nil || w.changed()["assigned_object_id"]+w.changed()["scope_id"]+w.changed()["parent"] == ""
	}), err
}

func (p *planner) checkUnused(ctx context.Context, o object, verb string) error {
	users, err := p.linked(ctx, o, o.kind.usedBy)
	if err != nil {
		return err
	}
	users = where(users, func(user object) bool {
		w := p.planned(actionUpdate, user)
		return p.planned(actionDelete, user) == nil && (w == nil || !w.releases(o))
	})
	for _, w := range p.writes {
		if verb == actionDelete && w.refersTo(o) {
			users = append(users, w.object)
		}
	}
	if len(users) > 0 {
		return refuse("%s is still in use on %d of NetBox's objects, such as %s, so I will not %s it.", o, len(users), users[0], verb)
	}
	return nil
}

// releases reports whether an update takes away every reference that its object has to another.
func (w *write) releases(o object) bool {
	refers := func(f fields) bool {
		return slices.ContainsFunc(f.names(), func(field string) bool {
			to := w.kind.referent(field)
			return (to == o.kind.name || to == anyKind) && field != "primary_ip" && f.refer(field, o)
		})
	}
	return refers(w.fields) && !refers(w.now())
}

// checkMode refuses a change of VLANs for which a port has no place.
func (w *write) checkMode(field string, v gjson.Result) error {
	if w.kind.parent == "" || !slices.Contains(vlanFields, field) {
		return nil
	}
	switch mode := w.now()[fieldMode].plain(); {
	case !w.fields["lag"].empty():
		return refuse("%s is a member of the LAG %s. VLANs belong on the LAG.", w, w.shown.Get("lag.name").Str)
	case literal(v).empty() || field == fieldMode && mode != "q-in-q":
	case mode == "q-in-q", field == fieldTagged && mode != modeTagged:
		port, device, _ := strings.Cut(w.String(), " on ")
		return objection{change.Request{Device: device, Interface: port}.WrongMode(mode)}
	case mode == "":
		return refuse("%s has no mode set. Say whether it is to be an access port or a trunk.", w)
	}
	return nil
}
