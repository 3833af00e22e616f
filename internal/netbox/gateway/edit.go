package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Edit applies and records a colleague's edit, which meets no fault. If the
// pattern has left NetBox in a state where it refuses the edit, the edit is
// neither made nor recorded. After an error the recorder has been told too.
func (g *Gateway) Edit(ctx context.Context, e trace.Edit) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session == nil {
		return errClosed
	}
	err := g.edit(context.WithoutCancel(ctx), e)
	if err != nil {
		g.rec.Broke(err)
	}
	return err
}

func (g *Gateway) edit(ctx context.Context, e trace.Edit) error {
	answer, err := g.send(ctx, g.editRequest(e))
	switch {
	case err != nil:
		return fmt.Errorf("a colleague's edit: %w", err)
	case answer.OK():
		if e.Create != nil {
			e.Create = new(*e.Create)
			e.Create.ID = answer.Changes[0].ID
		}
		g.rec.Add(trace.Event{Edit: &e})
	case !g.patternChanged:
		return fmt.Errorf("NetBox refuses the colleague's edit that the scenario asks for: %s", answer)
	}
	return nil
}

func (g *Gateway) editRequest(e trace.Edit) rest.Request {
	switch {
	case e.Port != 0:
		port := portOf(e.Port, g.session.Object(kinds.Find(kinds.Interfaces), e.Port))
		return rest.Patch(kinds.Interfaces, e.Port, []byte(portEdit(port, e).Value()))
	case e.Create != nil:
		vlan := world.Object{
			"vid": world.Number(e.Create.VID), "name": world.Text(e.Create.Name), "status": world.Text(cmp.Or(e.Create.Status, world.StatusActive)),
			"site": idOrNull(e.Create.Site), "group": idOrNull(e.Create.Group),
		}
		return rest.Request{Method: http.MethodPost, Path: kinds.VLANs.List(), ContentType: rest.JSON, Body: []byte(vlan.Value())}
	case e.Delete:
		return rest.Request{Method: http.MethodDelete, Path: kinds.VLANs.Object(e.VLAN)}
	}
	return rest.Patch(kinds.VLANs, e.VLAN, []byte(world.Object{"status": world.Text(e.Status)}.Value()))
}

func portEdit(port trace.Port, e trace.Edit) world.Object {
	var tagged []world.Value
	for _, id := range slices.Concat(port.Tagged, e.Add) {
		if !slices.Contains(e.Remove, id) {
			tagged = append(tagged, world.Number(id))
		}
	}
	body := world.Object{"tagged_vlans": world.Set(tagged)}
	if e.Untagged != nil {
		body["untagged_vlan"] = idOrNull(*e.Untagged)
	}
	if e.Mode == nil {
		return body
	}
	body["mode"] = world.Text(*e.Mode)
	switch *e.Mode {
	case "":
		body["tagged_vlans"], body["untagged_vlan"] = "[]", world.Null
	case world.ModeAccess, world.ModeTaggedAll:
		body["tagged_vlans"] = "[]"
	}
	return body
}

func idOrNull(id int) world.Value {
	if id == 0 {
		return world.Null
	}
	return world.Number(id)
}
