package fifth

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// attempts bounds every retry.
const attempts = 3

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
	Site named `json:"site"`
}

type vlan struct {
	named
	VID    int    `json:"vid"`
	Status choice `json:"status"`
	Site   named  `json:"site"`
}

// port is an interface. A reference that is null has the ID 0.
type port struct {
	named
	Device named   `json:"device"`
	Mode   choice  `json:"mode"`
	Native vlan    `json:"untagged_vlan"`
	Tagged []vlan  `json:"tagged_vlans"`
	LAG    named   `json:"lag"`
	Tags   []named `json:"tags"`
	etag   string
}

func (p port) String() string { return p.Device.Name + " " + p.Name }

func (p port) carries(id int) bool { return slices.Contains(ids(p.Tagged), id) }

// ids is sorted, and never nil, since NetBox wants [] for no VLANs.
func ids(vlans []vlan) []int {
	list := []int{}
	for _, v := range vlans {
		list = append(list, v.ID)
	}
	slices.Sort(list)
	return list
}

func portPath(id int) string { return fmt.Sprintf("/api/dcim/interfaces/%d/", id) }

// get decodes target into result and returns its ETag. It retries what may be a passing fault.
func (a *agent) get(ctx context.Context, target string, result any) (string, error) {
	var last error
	for attempt := range attempts {
		if err := a.clock.Sleep(ctx, time.Duration(attempt)*time.Second); err != nil {
			return "", err
		}
		response, err := a.netbox.Get(ctx, target)
		switch {
		case err != nil:
			last = err
		case response.OK():
			if last = json.Unmarshal(response.Body, result); last == nil {
				return response.Header.Get("ETag"), nil
			}
		default:
			last = fmt.Errorf("HTTP %d", response.Status)
			if response.Status < 500 && response.Status != http.StatusTooManyRequests {
				return "", last
			}
		}
	}
	return "", last
}

// list reads every page of a collection.
func list[T any](ctx context.Context, a *agent, collection string, query url.Values) ([]T, error) {
	var all []T
	query.Set("limit", "250")
	for {
		var page struct {
			Next    string `json:"next"`
			Results []T    `json:"results"`
		}
		query.Set("offset", strconv.Itoa(len(all)))
		if _, err := a.get(ctx, "/api/"+collection+"/?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		all = append(all, page.Results...)
		if page.Next == "" || len(page.Results) == 0 {
			return all, nil
		}
	}
}

func (a *agent) readPort(ctx context.Context, id int) (p port, err error) {
	etag, err := a.get(ctx, portPath(id), &p)
	if err == nil && (p.ID != id || p.Tagged == nil) {
		err = fmt.Errorf("an incomplete answer for interface %d", id)
	}
	p.etag = etag
	return p, err
}
