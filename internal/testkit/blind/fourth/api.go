package fourth

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const attempts = 4

type (
	choice struct{ Value string }
	site   struct {
		ID         int
		Name, Slug string
	}
	device struct {
		ID   int
		Name string
		Site site
	}
	vlan struct {
		ID, VID int
		Name    string
		Status  choice
	}
	port struct {
		ID                int
		Name, Description string
		Enabled           bool
		Device            device
		Mode              choice
		Native            vlan   `json:"untagged_vlan"`
		Tagged            []vlan `json:"tagged_vlans"`
		Updated           string `json:"last_updated"`
		etag              string
	}
)

func (p port) path() string { return fmt.Sprintf("/api/dcim/interfaces/%d/", p.ID) }

func ids(vlans []vlan) []int {
	all := []int{}
	for _, v := range vlans {
		all = append(all, v.ID)
	}
	slices.Sort(all)
	return all
}

// get decodes target into out and returns its ETag. It retries what may be a passing failure.
func (a *agent) get(ctx context.Context, target string, out any) (string, error) {
	for try := 1; ; try++ {
		r, err := a.env.NetBox.Get(ctx, target)
		if err == nil && !r.OK() {
			err = fmt.Errorf("status %d", r.Status)
		}
		if err == nil {
			if err = json.Unmarshal(r.Body, out); err == nil {
				return r.Header.Get("ETag"), nil
			}
		}
		if try == attempts || r.Status/100 == 4 && r.Status != 429 || a.pause(ctx, r.Header.Get("Retry-After")) != nil {
			return "", err
		}
	}
}

func (a *agent) pause(ctx context.Context, retryAfter string) error {
	seconds, _ := strconv.Atoi(retryAfter)
	return a.env.Clock.Sleep(ctx, time.Duration(max(seconds, 2))*time.Second)
}

// list reads every page of a collection.
func list[T any](ctx context.Context, a *agent, target string) (all []T, err error) {
	for range 1000 {
		var page struct {
			Next    string
			Results []T
		}
		if _, err = a.get(ctx, target, &page); err != nil && a.bug != "outage-is-absence" {
			return nil, err
		}
		if all = append(all, page.Results...); page.Next == "" {
			return all, nil
		}
		next, err := url.Parse(page.Next)
		if err != nil {
			return nil, err
		}
		target = next.RequestURI()
	}
	return nil, fmt.Errorf("the pages of %s do not end", target)
}

func (a *agent) read(ctx context.Context, p port) (now port, err error) {
	now.etag, err = a.get(ctx, p.path(), &now)
	if err == nil && (now.ID != p.ID || now.Tagged == nil) {
		err = fmt.Errorf("an incomplete answer for %s", p.Name)
	}
	return now, err
}

func (a *agent) ports(ctx context.Context, d device) ([]port, error) {
	if a.bug == "cached-ports" && a.seen[d.ID] != nil {
		return a.seen[d.ID], nil
	}
	all, err := list[port](ctx, a, fmt.Sprintf("/api/dcim/interfaces/?limit=1000&device_id=%d", d.ID))
	a.seen[d.ID] = keep(all, func(p port) bool { return p.Device.ID == d.ID })
	return a.seen[d.ID], err
}

// usable returns the VLANs with a VID that may be added on a device.
func (a *agent) usable(ctx context.Context, d device, vid int) ([]vlan, error) {
	target := fmt.Sprintf("/api/ipam/vlans/?vid=%d", vid)
	if a.bug != "any-site-vlan" {
		target += fmt.Sprintf("&available_on_device=%d", d.ID)
	}
	all, err := list[vlan](ctx, a, target)
	return keep(all, func(v vlan) bool {
		return v.VID == vid && (v.Status.Value == "active" || a.bug == "ignores-status")
	}), err
}
