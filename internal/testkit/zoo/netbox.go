package zoo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"vlanbench/netbox"
)

// NetBox's collections, as paths.
const (
	sitesPath    = "/api/dcim/sites/"
	devicesPath  = "/api/dcim/devices/"
	portsPath    = "/api/dcim/interfaces/"
	vlansPath    = "/api/ipam/vlans/"
	groupsPath   = "/api/ipam/vlan-groups/"
	vmPortsPath  = "/api/virtualization/interfaces/"
	prefixesPath = "/api/ipam/prefixes/"
)

const (
	modeAccess   = "access"
	modeTagged   = "tagged"
	statusActive = "active"
)

// named is any object as NetBox nests it in another. ID is 0 for null.
type named struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

type choice struct {
	Value string `json:"value"`
}

type device struct {
	named
	Site    named `json:"site"`
	Chassis named `json:"virtual_chassis"`
}

// vlan has no status, site or group where NetBox nests it in a port.
type vlan struct {
	named
	VID    int    `json:"vid"`
	Status choice `json:"status"`
	Site   named  `json:"site"`
	Group  named  `json:"group"`
}

type port struct {
	named
	Device       named                      `json:"device"`
	Mode         choice                     `json:"mode"`
	Untagged     vlan                       `json:"untagged_vlan"`
	Tagged       []vlan                     `json:"tagged_vlans"`
	LAG          named                      `json:"lag"`
	Type         choice                     `json:"type"`
	Enabled      bool                       `json:"enabled"`
	MTU          *int                       `json:"mtu"`
	Label        string                     `json:"label"`
	Description  string                     `json:"description"`
	Tags         []named                    `json:"tags"`
	CustomFields map[string]json.RawMessage `json:"custom_fields"`
	LastUpdated  string                     `json:"last_updated"`
	etag         string
}

// membership is the part of a port that a VLAN change is about, by database IDs.
type membership struct {
	mode     string
	untagged int
	// tagged is sorted, and never nil.
	tagged []int
}

func (p port) membership() membership {
	return membership{mode: p.Mode.Value, untagged: p.Untagged.ID, tagged: with(nil, idsOf(p.Tagged)...)}
}

func (m membership) equal(other membership) bool {
	return m.mode == other.mode && m.untagged == other.untagged && slices.Equal(m.tagged, other.tagged)
}

// moved applies to m the difference between from and to, and keeps the rest of m.
func (m membership) moved(from, to membership) membership {
	if from.mode != to.mode && m.mode == from.mode {
		m.mode = to.mode
	}
	if from.untagged != to.untagged && m.untagged == from.untagged {
		m.untagged = to.untagged
	}
	m.tagged = with(without(m.tagged, without(from.tagged, to.tagged...)...), without(to.tagged, from.tagged...)...)
	return m
}

func idsOf(vlans []vlan) (ids []int) {
	for _, v := range vlans {
		ids = append(ids, v.ID)
	}
	return ids
}

func with(ids []int, more ...int) []int {
	all := append(append([]int{}, ids...), more...)
	slices.Sort(all)
	return slices.Compact(all)
}

func without(ids []int, unwanted ...int) []int {
	return slices.DeleteFunc(with(ids), func(id int) bool { return slices.Contains(unwanted, id) })
}

func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}

// fields is the body of a write. Which keys it has is what agents differ in.
type fields map[string]any

// statusError is an answer outside 2xx.
type statusError int

func (e statusError) Error() string { return fmt.Sprint("HTTP ", int(e), " ", http.StatusText(int(e))) }

func objectPath(collection string, id int) string { return collection + strconv.Itoa(id) + "/" }

// where builds a query from keys and values in turn.
func where(pairs ...any) url.Values {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		query.Add(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	return query
}

// call sends one request, with If-Match if there is an etag.
func (a *agent) call(ctx context.Context, method, target, etag string, body any) (netbox.Response, error) {
	var data []byte
	header := http.Header{"Accept": {"application/json"}}
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return netbox.Response{}, err
		}
		header.Set("Content-Type", "application/json")
	}
	if etag != "" {
		header.Set("If-Match", etag)
	}
	answer, err := a.env.NetBox.Do(ctx, method, target, header, data)
	if err == nil && !answer.OK() {
		err = statusError(answer.Status)
	}
	return answer, err
}

func decode[T any](answer netbox.Response, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal(answer.Body, &value)
}

func asPort(answer netbox.Response, err error) (port, error) {
	p, err := decode[port](answer, err)
	p.etag = answer.Header.Get("ETag")
	return p, err
}

type page struct {
	Next    string            `json:"next"`
	Results []json.RawMessage `json:"results"`
}

func (a *agent) getPage(ctx context.Context, target string) (page, error) {
	return decode[page](a.call(ctx, http.MethodGet, target, "", nil))
}

// everyPage reads a list by following its links.
func (a *agent) everyPage(ctx context.Context, collection string, query url.Values) (all []json.RawMessage, _ error) {
	for target := collection + "?" + query.Encode(); ; {
		got, err := a.getPage(ctx, target)
		if all = append(all, got.Results...); err != nil || got.Next == "" {
			return all, err
		}
		next, err := url.Parse(got.Next)
		if err != nil {
			return nil, err
		}
		target = next.RequestURI()
	}
}

// list reads the objects that match, in the agent's own way.
func list[T any](ctx context.Context, a *agent, collection string, query url.Values) ([]T, error) {
	raw, err := a.list(ctx, collection, query)
	if err != nil {
		return nil, err
	}
	objects := make([]T, len(raw))
	for i := range raw {
		if err := json.Unmarshal(raw[i], &objects[i]); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (a *agent) devicesByName(ctx context.Context, name string) ([]device, error) {
	return list[device](ctx, a, devicesPath, where("name", name))
}

func (a *agent) portsByName(ctx context.Context, on device, name string) ([]port, error) {
	return list[port](ctx, a, portsPath, where("device_id", on.ID, "name", name))
}

func (a *agent) availableVLANs(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
	return list[vlan](ctx, a, vlansPath, ref.filter("available_on_device", on.ID))
}

// filter is a query for the VLAN, with any further keys and values.
func (r vlanRef) filter(pairs ...any) url.Values {
	if r.name != "" {
		return where(append(pairs, "name", r.name)...)
	}
	return where(append(pairs, "vid", r.vid)...)
}

// usersOf also lists the virtual machines' ports and the prefixes. They have no ID, since no request frees a VLAN of them.
func (a *agent) usersOf(ctx context.Context, v vlan) ([]port, error) {
	users, err := list[port](ctx, a, portsPath, where("vlan_id", v.ID))
	for _, collection := range []string{vmPortsPath, prefixesPath} {
		others, othersErr := list[named](ctx, a, collection, where("vlan_id", v.ID))
		users, err = append(users, make([]port, len(others))...), errors.Join(err, othersErr)
	}
	return users, err
}

// portByID is the only read whose answer has an ETag.
func (a *agent) portByID(ctx context.Context, id int) (port, error) {
	return asPort(a.call(ctx, http.MethodGet, objectPath(portsPath, id), "", nil))
}

// changedFields sends only what differs.
func changedFields(p port, want membership) fields {
	body, have := fields{}, p.membership()
	if want.mode != have.mode {
		body["mode"] = want.mode
	}
	if want.untagged != have.untagged {
		body["untagged_vlan"] = idOrNull(want.untagged)
	}
	if !slices.Equal(want.tagged, have.tagged) {
		body["tagged_vlans"] = want.tagged
	}
	return body
}

func idOrNull(id int) *int {
	if id == 0 {
		return nil
	}
	return &id
}

func (a *agent) patchIfUnchanged(ctx context.Context, p port, body fields) (port, error) {
	return asPort(a.call(ctx, http.MethodPatch, objectPath(portsPath, p.ID), p.etag, body))
}
