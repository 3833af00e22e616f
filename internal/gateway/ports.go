package gateway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/trace"
)

// port returns a port's true state.
func (g *Gateway) port(id int) trace.Port {
	port, changed := g.changed[id]
	if !changed {
		port, _ = g.script.Inventory.Port(id)
	}
	return port
}

// noteStored returns the ports that an accepted write changed.
func (g *Gateway) noteStored(ctx context.Context, write rest.Request, answer rest.Response) (stored []trace.Port, err error) {
	if !strings.HasPrefix(write.Path, rest.Ports.Path()) {
		return nil, nil
	}
	whole := rest.Whole(write, answer)
	for _, id := range rest.Targets(write) {
		if !whole {
			if answer, err = g.session.Do(ctx, rest.Get(rest.Ports, id)); err != nil {
				return nil, err
			}
			if !answer.OK() {
				return nil, fmt.Errorf("reading interface %d back: NetBox answered %s", id, answer)
			}
		}
		seeded, _ := g.script.Inventory.Port(id)
		if port := parsePort(answer.Body, seeded); !port.Equal(g.port(id)) {
			if g.changed == nil {
				g.changed = map[int]trace.Port{}
			}
			g.changed[id] = port
			stored = append(stored, port)
		}
	}
	return stored, nil
}

// parsePort reads an interface that has all its fields.
func parsePort(body []byte, seeded trace.Port) trace.Port {
	port := seeded
	port.Tagged = nil
	was := map[string]string{"enabled": fmt.Sprint(!seeded.Disabled), "label": seeded.Label, "type": cmp.Or(seeded.Type, rest.PortType),
		"mtu": strings.TrimPrefix(fmt.Sprint(seeded.MTU), "0"), "lag": strings.TrimPrefix(fmt.Sprint(seeded.LAG), "0")}
	var other []string
	gjson.ParseBytes(body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			port.ID = int(value.Int())
		case "device":
			port.Device = int(rest.Written(value).Int())
		case "name":
			port.Name = value.Str
		case "description":
			port.Description = value.Str
		case "mode":
			port.Mode = rest.Written(value).Str
		case "untagged_vlan":
			port.Untagged = int(rest.Written(value).Int())
		case "tagged_vlans":
			for _, vlan := range value.Array() {
				port.Tagged = append(port.Tagged, int(rest.Written(vlan).Int()))
			}
		default:
			if text, ok := was[key.Str]; ok && text == rest.Written(value).String() {
				break
			} else if ok {
				other = append(other, key.Str+"="+rest.Written(value).String())
			} else if field, ok := rest.FindPortField(key.Str); ok && rest.Written(value).Raw != field.Seeded {
				other = append(other, key.Str+"="+rest.Written(value).String())
			}
		}
		return true
	})
	slices.Sort(port.Tagged)
	slices.Sort(other)
	port.Other = strings.Join(other, ", ")
	return port
}
