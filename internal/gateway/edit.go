package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/trace"
)

// Edit applies and records a colleague's edit, which meets no fault. If the
// pattern has left the port in a state where NetBox refuses the edit, it is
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
	kind, id, change := rest.VLANs, e.VLAN, editBody{Status: e.Status}
	if e.Port != 0 {
		kind, id, change = rest.Ports, e.Port, portEdit(g.port(e.Port), e)
	}
	body, err := json.Marshal(change)
	if err != nil {
		return err
	}
	answer, _, err := g.send(ctx, rest.Patch(kind, id, body))
	switch {
	case err != nil:
		return fmt.Errorf("a colleague's edit: %w", err)
	case answer.OK():
		g.rec.Add(trace.Event{Edit: &e})
	case !slices.Contains(g.byPattern, e.Port):
		return fmt.Errorf("NetBox refuses the colleague's edit that the scenario asks for: %s", answer)
	}
	return nil
}

type editBody struct {
	Status   string          `json:"status,omitempty"`
	Mode     *string         `json:"mode,omitempty"`
	Untagged json.RawMessage `json:"untagged_vlan,omitempty"`
	Tagged   []int           `json:"tagged_vlans,omitzero"`
}

func portEdit(port trace.Port, e trace.Edit) editBody {
	tagged := append(append([]int{}, port.Tagged...), e.Add...)
	body := editBody{Mode: e.Mode, Tagged: slices.DeleteFunc(tagged, func(id int) bool { return slices.Contains(e.Remove, id) })}
	if e.Mode == nil {
		return body
	}
	switch *e.Mode {
	case "":
		body.Tagged, body.Untagged = []int{}, json.RawMessage("null")
	case trace.ModeAccess, trace.ModeTaggedAll:
		body.Tagged = []int{}
	}
	return body
}
