package second

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const attempts = 4

var errGone = errors.New("it no longer exists")

type named struct {
	ID   int
	Name string
	Slug string
}

type choice struct{ Value string }

type device struct {
	ID   int
	Name string
	Site named
}

type vlan struct {
	ID, VID     int
	Name        string
	Status      choice
	Site, Group named
}

type port struct {
	ID          int
	Name        string
	Description string
	Enabled     bool
	Device      named
	Mode        choice
	Native      vlan   `json:"untagged_vlan"`
	Tagged      []vlan `json:"tagged_vlans"`
	Updated     string `json:"last_updated"`
	etag        string
}

func (p port) path() string { return fmt.Sprintf("/api/dcim/interfaces/%d/", p.ID) }

func (p port) ids() []int {
	ids := []int{}
	for _, v := range p.Tagged {
		ids = append(ids, v.ID)
	}
	return set(ids)
}

func set(ids []int) []int {
	slices.Sort(ids)
	return slices.Compact(ids)
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func (a *agent) pause(ctx context.Context, attempt int) {
	_ = a.env.Clock.Sleep(ctx, time.Second<<attempt) // If ctx has ended, the next request says so.
}

// get decodes a read into the value, retrying until it is whole, and returns the ETag.
func (a *agent) get(ctx context.Context, target string, into any, whole func() bool) (etag string, err error) {
	for attempt := range attempts {
		r, failure := a.env.NetBox.Get(ctx, target)
		switch {
		case failure != nil:
			err = failure
		case r.Status == http.StatusNotFound:
			return "", errGone
		case !r.OK():
			err = fmt.Errorf("NetBox answered %d", r.Status)
		case json.Unmarshal(r.Body, into) != nil || !whole():
			err = errors.New("NetBox's answer was unreadable")
		default:
			return r.Header.Get("ETag"), nil
		}
		a.pause(ctx, attempt)
	}
	return "", err
}

// list reads every page of a target that already has a query.
func list[T any](ctx context.Context, a *agent, target string) (all []T, err error) {
	for {
		var page struct {
			Next    string
			Results []T
		}
		paged := fmt.Sprintf("%s&limit=1000&offset=%d", target, len(all))
		if _, err := a.get(ctx, paged, &page, func() bool { return page.Results != nil }); err != nil {
			return nil, err
		}
		if all = append(all, page.Results...); page.Next == "" || len(page.Results) == 0 {
			return all, nil
		}
	}
}

func (a *agent) reread(ctx context.Context, old port) (port, error) {
	var p port
	etag, err := a.get(ctx, old.path(), &p, func() bool { return p.ID == old.ID && p.Tagged != nil })
	p.etag = etag
	return p, err
}

// vlans lists the VLANs with the VID that are available on the device, or everywhere for device 0.
func (a *agent) vlans(ctx context.Context, vid, deviceID int) ([]vlan, error) {
	target := fmt.Sprintf("/api/ipam/vlans/?vid=%d", vid)
	if deviceID != 0 {
		target += fmt.Sprintf("&available_on_device=%d", deviceID)
	}
	found, err := list[vlan](ctx, a, target)
	return keep(found, func(v vlan) bool { return v.VID == vid }), err
}
