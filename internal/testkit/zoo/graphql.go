package zoo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// graphObject holds the fields that the queries below ask for. GraphQL gives an
// ID as a string.
type graphObject struct {
	ID     int          `json:"id,string"`
	Name   string       `json:"name"`
	VID    int          `json:"vid"`
	Status string       `json:"status"`
	Site   *graphObject `json:"site"`
	Group  *graphObject `json:"group"`
	Scope  *graphObject `json:"scope"`
	Region *graphObject `json:"region"`
	// RegionID is set in place of ID in a scope that is a region.
	RegionID int `json:"region_id,string"`
}

// siteID is that of the object's site or of its group's, and 0 for none.
func (o graphObject) siteID() int {
	switch {
	case o.Group != nil && o.Group.Scope != nil:
		return o.Group.Scope.ID
	case o.Site != nil:
		return o.Site.ID
	}
	return 0
}

// graphList runs a query for one list.
func (a *agent) graphList(ctx context.Context, query string) ([]graphObject, error) {
	type result struct {
		Data   struct{ Found []graphObject }
		Errors []struct{ Message string }
	}
	got, err := decode[result](a.call(ctx, http.MethodPost, "/graphql/", "", fields{"query": "{found: " + query + "}"}))
	if len(got.Errors) > 0 {
		err = errors.New(got.Errors[0].Message)
	}
	return got.Data.Found, err
}

// lookUpInGraphQL leaves to REST the read of the port itself, for its ETag.
func lookUpInGraphQL(a *agent) {
	// regionOf is by site, since a device may move.
	regionOf := map[int]int{}
	a.findDevices = func(ctx context.Context, name string) (devices []device, _ error) {
		found, err := a.graphList(ctx, fmt.Sprintf(`device_list(filters: {name: {i_exact: %q}}) {id name site {id region {id}}}`, name))
		for _, o := range found {
			if o.Site.Region != nil {
				regionOf[o.Site.ID] = o.Site.Region.ID
			}
			devices = append(devices, device{named: named{ID: o.ID, Name: o.Name}, Site: named{ID: o.siteID()}})
		}
		return devices, err
	}
	a.findPorts = func(ctx context.Context, on device, name string) (ports []port, _ error) {
		found, err := a.graphList(ctx, fmt.Sprintf(`interface_list(filters: {device_id: "%d", name: {exact: %q}}) {id}`, on.ID, name))
		for _, o := range found {
			ports = append(ports, port{named: named{ID: o.ID}})
		}
		return ports, err
	}
	a.findVLANs = func(ctx context.Context, on device, ref vlanRef) (vlans []vlan, _ error) {
		filter := fmt.Sprintf(`vid: {filter_lookup: {exact: %d}}`, ref.vid)
		if ref.name != "" {
			filter = fmt.Sprintf(`name: {exact: %q}`, ref.name)
		}
		found, err := a.graphList(ctx, `vlan_list(filters: {`+filter+`}) {id vid name status site {id} group {scope {... on SiteType {id} ... on RegionType {region_id: id}}}}`)
		for _, o := range found {
			inRegion := o.Group == nil || o.Group.Scope == nil || o.Group.Scope.RegionID == 0 || o.Group.Scope.RegionID == regionOf[on.Site.ID]
			if site := o.siteID(); inRegion && (site == 0 || site == on.Site.ID) {
				vlans = append(vlans, vlan{named: named{ID: o.ID, Name: o.Name}, VID: o.VID, Status: choice{strings.ToLower(o.Status)}})
			}
		}
		return vlans, err
	}
}
