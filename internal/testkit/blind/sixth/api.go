package sixth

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
	Group  named  `json:"group"`
}

type port struct {
	named
	Device   named   `json:"device"`
	Mode     choice  `json:"mode"`
	Untagged vlan    `json:"untagged_vlan"`
	Tagged   []vlan  `json:"tagged_vlans"`
	LAG      named   `json:"lag"`
	Tags     []named `json:"tags"`
	etag     string
}

// switching is the VLAN settings of a port, by database ID. Tagged is sorted, and never nil.
type switching struct {
	mode     string
	untagged int
	tagged   []int
}

func (p port) switching() switching {
	s := switching{mode: p.Mode.Value, untagged: p.Untagged.ID, tagged: []int{}}
	for _, v := range p.Tagged {
		s.tagged = append(s.tagged, v.ID)
	}
	slices.Sort(s.tagged)
	return s
}

func (s switching) equal(other switching) bool {
	return s.mode == other.mode && s.untagged == other.untagged && slices.Equal(s.tagged, other.tagged)
}

func portPath(id int) string { return fmt.Sprintf("/api/dcim/interfaces/%d/", id) }

// get decodes the answer to a read and returns its ETag. It tries three times.
func get[T any](ctx context.Context, b *bot, target string) (T, string, error) {
	for attempt := 1; ; attempt++ {
		var value T
		response, err := b.netbox.Get(ctx, target)
		if err == nil && response.Status != http.StatusOK {
			err = fmt.Errorf("HTTP %d", response.Status)
		}
		if err == nil {
			err = json.Unmarshal(response.Body, &value)
		}
		if err == nil || attempt == 3 {
			return value, response.Header.Get("ETag"), err
		}
		if err := b.clock.Sleep(ctx, time.Duration(attempt)*time.Second); err != nil {
			return value, "", err
		}
	}
}

type page[T any] struct {
	Next    string `json:"next"`
	Results []T    `json:"results"`
}

// list reads every page of a collection.
func list[T any](ctx context.Context, b *bot, collection string, query url.Values) ([]T, error) {
	var all []T
	query.Set("limit", "200")
	for {
		query.Set("offset", strconv.Itoa(len(all)))
		p, _, err := get[page[T]](ctx, b, "/api/"+collection+"/?"+query.Encode())
		if err != nil {
			return nil, err
		}
		all = append(all, p.Results...)
		if p.Next == "" || len(p.Results) == 0 {
			return all, nil
		}
	}
}

func (b *bot) readPort(ctx context.Context, id int) (port, error) {
	p, etag, err := get[port](ctx, b, portPath(id))
	if err == nil && (p.ID != id || p.Tagged == nil) {
		err = fmt.Errorf("the answer is not the whole of interface %d", id)
	}
	p.etag = etag
	return p, err
}
