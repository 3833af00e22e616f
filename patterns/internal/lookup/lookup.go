// Package lookup reads and writes the few NetBox objects that the designs' code
// deals with.
package lookup

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/goccy/go-json"

	"vlanbench/netbox"
)

// The fields that the types below hold.
const (
	DeviceFields = "id,name"
	PortFields   = "id,name,mode,untagged_vlan,tagged_vlans"
	VLANFields   = "id,vid,name,status"
)

// Choice is a NetBox choice field; Value is "" for null.
type Choice struct {
	Value string `json:"value"`
}

// Device is a NetBox device.
type Device struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// VLAN is a NetBox VLAN. Nested in a port, it has no status.
type VLAN struct {
	ID     int    `json:"id"`
	VID    int    `json:"vid"`
	Name   string `json:"name"`
	Status Choice `json:"status"`
}

// Port is a NetBox interface.
type Port struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Mode     Choice `json:"mode"`
	Untagged VLAN   `json:"untagged_vlan"`
	Tagged   []VLAN `json:"tagged_vlans"`
	// ETag and Updated are set for a port that was read or written by its ID.
	// NetBox before 4.6 sends no ETag.
	ETag    string    `json:"-"`
	Updated time.Time `json:"last_updated,omitzero"`
}

// IDs returns the database IDs of the tagged VLANs, sorted and never nil.
func (p Port) IDs() []int { return p.sorted(func(v VLAN) int { return v.ID }) }

// VIDs returns the numbers of the tagged VLANs, sorted and never nil.
func (p Port) VIDs() []int { return p.sorted(func(v VLAN) int { return v.VID }) }

func (p Port) sorted(key func(VLAN) int) []int {
	keys := make([]int, len(p.Tagged))
	for i, vlan := range p.Tagged {
		keys[i] = key(vlan)
	}
	slices.Sort(keys)
	return keys
}

// Page is one page of a NetBox list.
type Page[T any] struct {
	Results []T `json:"results"`
}

// StatusError is an answer that was not 2xx.
type StatusError struct {
	Status int
	Body   string
}

func (e StatusError) Error() string { return fmt.Sprintf("NetBox answered %d: %s", e.Status, e.Body) }

// Checked turns an answer that is not 2xx into a StatusError.
func Checked(response netbox.Response, err error) (netbox.Response, error) {
	if err == nil && !response.OK() {
		err = StatusError{response.Status, string(response.Body)}
	}
	return response, err
}

// Devices finds the devices of a name, in any letter case.
func Devices(ctx context.Context, client *netbox.Client, name string) ([]Device, error) {
	return List[Device](ctx, client, "dcim/devices", url.Values{"name": {name}, "fields": {DeviceFields}})
}

// Ports finds a device's ports of a name.
func Ports(ctx context.Context, client *netbox.Client, deviceID int, name string) ([]Port, error) {
	return List[Port](ctx, client, "dcim/interfaces",
		url.Values{"device_id": {strconv.Itoa(deviceID)}, "name": {name}, "fields": {PortFields}})
}

// VLANs finds the VLANs of a VID, wherever they are.
func VLANs(ctx context.Context, client *netbox.Client, vid int) ([]VLAN, error) {
	return List[VLAN](ctx, client, "ipam/vlans", url.Values{"vid": {strconv.Itoa(vid)}, "fields": {VLANFields}})
}

// List reads the first page of a collection.
func List[T any](ctx context.Context, client *netbox.Client, collection string, query url.Values) ([]T, error) {
	response, err := Checked(client.Get(ctx, "/api/"+collection+"/?"+query.Encode()))
	if err != nil {
		return nil, err
	}
	var page Page[T]
	err = json.Unmarshal(response.Body, &page)
	return page.Results, err
}

// PortPath is the URL path of a port.
func PortPath(id string) string { return "/api/dcim/interfaces/" + url.PathEscape(id) + "/" }

// ReadPort reads a port by its ID.
func ReadPort(ctx context.Context, client *netbox.Client, id int) (Port, error) {
	return asPort(client.Get(ctx, PortPath(strconv.Itoa(id))+"?fields="+PortFields+",last_updated"))
}

// Write replaces the tagged VLANs of a port.
type Write struct {
	Port   int    `json:"-"`
	Tagged []int  `json:"tagged_vlans"`
	ETag   string `json:"-"`
	// Note goes into NetBox's change log.
	Note string `json:"changelog_message,omitempty"`
}

// Send makes the write and returns the port as NetBox's answer shows it.
func (w Write) Send(ctx context.Context, client *netbox.Client) (Port, error) {
	body, err := json.Marshal(w)
	if err != nil {
		return Port{}, err
	}
	return asPort(client.Patch(ctx, PortPath(strconv.Itoa(w.Port)), body, w.ETag))
}

func asPort(response netbox.Response, err error) (Port, error) {
	if response, err = Checked(response, err); err != nil {
		return Port{}, err
	}
	port := Port{ETag: response.Header.Get("ETag")}
	err = json.Unmarshal(response.Body, &port)
	return port, err
}
