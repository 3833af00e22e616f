package seventh

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"vlanbench/netbox"
)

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
}

type port struct {
	named
	Device      named   `json:"device"`
	Mode        choice  `json:"mode"`
	Enabled     bool    `json:"enabled"`
	Description string  `json:"description"`
	LAG         *named  `json:"lag"`
	Tags        []named `json:"tags"`
	Untagged    *vlan   `json:"untagged_vlan"`
	Tagged      []vlan  `json:"tagged_vlans"`
	etag        string
}

// settings is the part of a port that is verified after a write, as the body that restores it.
type settings struct {
	Mode        string `json:"mode"`
	Enabled     bool   `json:"enabled"`
	Description string `json:"description"`
	Untagged    *int   `json:"untagged_vlan"`
	Tagged      []int  `json:"tagged_vlans"`
}

// listPatch is the body of a change.
type listPatch struct {
	Mode   string `json:"mode,omitempty"`
	Tagged []int  `json:"tagged_vlans"`
}

func (p port) settings() settings {
	s := settings{Mode: p.Mode.Value, Enabled: p.Enabled, Description: p.Description, Tagged: []int{}}
	if p.Untagged != nil {
		s.Untagged = &p.Untagged.ID
	}
	for _, v := range p.Tagged {
		s.Tagged = append(s.Tagged, v.ID)
	}
	slices.Sort(s.Tagged)
	return s
}

// get decodes the answer to a read. It retries what may pass: no answer, a 429, a 5xx or a broken body.
func get[T any](ctx context.Context, a *agent, target string) (T, http.Header, error) {
	for attempt := 1; ; attempt++ {
		var value T
		response, err := a.netbox.Get(ctx, target)
		if err == nil && !response.OK() {
			err = fmt.Errorf("HTTP %d", response.Status)
		}
		if err == nil {
			err = json.Unmarshal(response.Body, &value)
		}
		if err == nil || attempt == attempts || rejected(response) {
			return value, response.Header, err
		}
		if err := a.clock.Sleep(ctx, time.Second); err != nil {
			return value, nil, err
		}
	}
}

// rejected reports whether NetBox turned the request down, and would do so again.
func rejected(r netbox.Response) bool {
	return r.Status >= 400 && r.Status < 500 && r.Status != http.StatusTooManyRequests
}

// list reads every page of a collection.
func list[T any](ctx context.Context, a *agent, path string, query url.Values) ([]T, error) {
	type page struct {
		Next    string `json:"next"`
		Results []T    `json:"results"`
	}
	var all []T
	query.Set("limit", "200")
	for {
		query.Set("offset", strconv.Itoa(len(all)))
		p, _, err := get[page](ctx, a, path+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		all = append(all, p.Results...)
		if p.Next == "" || len(p.Results) == 0 {
			return all, nil
		}
	}
}

func portPath(id int) string { return fmt.Sprintf("/api/dcim/interfaces/%d/", id) }

func (a *agent) readPort(ctx context.Context, id int) (port, error) {
	p, header, err := get[port](ctx, a, portPath(id))
	if err != nil {
		return port{}, err
	}
	if p.ID != id || p.Tagged == nil {
		return port{}, fmt.Errorf("an incomplete answer for interface %d", id)
	}
	p.etag = header.Get("ETag")
	return p, nil
}

// patch writes to a port. The status is 0 if no answer came, which says nothing of what was stored.
func patch[T settings | listPatch](ctx context.Context, a *agent, id int, body T, etag string) netbox.Response {
	encoded, _ := json.Marshal(body) // Neither type can fail to encode.
	response, err := a.netbox.Patch(ctx, portPath(id), encoded, etag)
	if err != nil {
		return netbox.Response{}
	}
	return response
}
