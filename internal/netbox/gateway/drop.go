package gateway

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
)

// withoutVLANs takes VLANs out of a write: out of every tagged list, and as the
// untagged VLAN, which then stays as it was. It reports whether the write held any.
// A body may name a VLAN by its attributes, so NetBox's own answer says which it holds.
func (g *Gateway) withoutVLANs(ctx context.Context, write rest.Request, vlans []int) (dropped rest.Request, held bool, err error) {
	// The query stays, since NetBox does not write a field that it leaves out of the answer.
	withIDs, query := write, django.ParseQuery(write.Query)
	if fields := query.Get("fields"); fields != "" {
		query.Set("fields", fields+",id")
		withIDs.Query = query.Encode()
	}
	honest, err := g.try(ctx, withIDs)
	if err != nil || !honest.OK() {
		return write, false, err
	}
	ports, isBulk := gjson.ParseBytes(honest.Body).Array(), gjson.ParseBytes(write.Body).IsArray()
	var items []string
	for i, item := range rest.Items(write.Body) {
		// A bulk update is not answered in the order of its body.
		if id, hasID := rest.ID(rest.Field(item, "id")); hasID && isBulk {
			i = slices.IndexFunc(ports, func(port gjson.Result) bool { return idOf(port) == id })
		} else if !isBulk {
			i = 0
		}
		if i < 0 || i >= len(ports) {
			items = append(items, item.Raw)
			continue
		}
		kept, lost := itemWithout(item, ports[i], vlans)
		items, held = append(items, kept), held || lost
	}
	body := strings.Join(items, ",")
	if isBulk {
		body = "[" + body + "]"
	}
	write.Body = []byte(body)
	return write, held, nil
}

// itemWithout takes VLANs out of one object of a body. port is what NetBox makes of it.
func itemWithout(item, port gjson.Result, vlans []int) (kept string, lost bool) {
	var members []string
	for key, value := range item.ForEach {
		switch {
		case key.Str == "untagged_vlan" && slices.Contains(vlans, idOf(port.Get(key.Str))):
			lost = true
			continue
		case key.Str == "tagged_vlans":
			var ids []string
			tagged := port.Get(key.Str).Array()
			for _, vlan := range tagged {
				if !slices.Contains(vlans, idOf(vlan)) {
					ids = append(ids, strconv.Itoa(idOf(vlan)))
				}
			}
			if len(ids) < len(tagged) {
				value.Raw, lost = "["+strings.Join(ids, ",")+"]", true
			}
		}
		members = append(members, key.Raw+":"+value.Raw)
	}
	return "{" + strings.Join(members, ",") + "}", lost
}

// idOf is 0 for null.
func idOf(object gjson.Result) int { return int(object.Get("id").Int()) }
