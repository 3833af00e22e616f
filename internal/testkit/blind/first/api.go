package first

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"vlanbench/netbox"
	"vlanbench/patterns"
)

const attempts = 4

var errGone = errors.New("it is no longer in NetBox")

type (
	ref struct {
		ID         int
		Name, Slug string
	}
	choice struct{ Value string }
	device struct {
		ID           int
		Name         string
		Site, Tenant ref
	}
	vlan struct {
		ID, VID     int
		Name        string
		Status      choice
		Site, Group ref
	}
	port struct {
		ID     int
		Name   string
		Device ref
		Mode   choice
		Native vlan   `json:"untagged_vlan"`
		Tagged []vlan `json:"tagged_vlans"`
		etag   string
	}
)

func (p port) path() string { return fmt.Sprintf("/api/dcim/interfaces/%d/", p.ID) }

// api reads NetBox, and tries again where that may help.
type api struct {
	client *netbox.Client
	clock  patterns.Clock
}

// pause backs off for as long as NetBox asks, if it does. A cancelled context fails the next request.
func (n api) pause(ctx context.Context, try int, header http.Header) {
	asked, _ := strconv.Atoi(header.Get("Retry-After"))
	_ = n.clock.Sleep(ctx, time.Duration(max(1<<try, min(asked, 120)))*time.Second)
}

// get returns the first answer that is JSON and complete, with its ETag.
func get[T any](ctx context.Context, n api, target string, complete func(T) bool) (T, string, error) {
	for try := 0; ; try++ {
		var value T
		r, err := n.client.Get(ctx, target)
		switch {
		case err != nil:
			err = errors.New("NetBox did not answer")
		case r.Status == http.StatusNotFound:
			return value, "", errGone
		case !r.OK():
			err = fmt.Errorf("NetBox answered %d", r.Status)
		case json.Unmarshal(r.Body, &value) != nil || !complete(value):
			err = errors.New("NetBox's answer made no sense")
		default:
			return value, r.Header.Get("ETag"), nil
		}
		if try == attempts-1 {
			return value, "", err
		}
		n.pause(ctx, try, r.Header)
	}
}

type page[T any] struct {
	Count   int
	Results []T
}

func (p page[T]) complete() bool { return len(p.Results) > 0 || p.Results != nil && p.Count == 0 }

// list reads all the pages of a collection.
func list[T any](ctx context.Context, n api, collection, query string) ([]T, error) {
	var all []T
	for {
		target := fmt.Sprintf("/api/%s/?%s&limit=1000&offset=%d", collection, query, len(all))
		p, _, err := get(ctx, n, target, page[T].complete)
		if err != nil {
			return nil, err
		}
		if all = append(all, p.Results...); len(all) >= p.Count {
			return all, nil
		}
	}
}

func (n api) port(ctx context.Context, id int) (port, error) {
	p, etag, err := get(ctx, n, port{ID: id}.path(), func(p port) bool { return p.ID == id && p.Tagged != nil })
	p.etag = etag
	return p, err
}

func (n api) ports(ctx context.Context, d device) ([]port, error) {
	all, err := list[port](ctx, n, "dcim/interfaces", fmt.Sprint("device_id=", d.ID))
	return keep(all, func(p port) bool { return p.Device.ID == d.ID }), err
}

// devices finds those that have any of the names, which are in lower case.
func (n api) devices(ctx context.Context, names ...string) ([]device, error) {
	var all []device
	for some := range slices.Chunk(names, 100) {
		found, err := list[device](ctx, n, "dcim/devices", url.Values{"name__ie": some}.Encode())
		if err != nil {
			return nil, err
		}
		all = append(all, keep(found, func(d device) bool { return slices.Contains(some, plain(d.Name)) })...)
	}
	return all, nil
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !wanted(v) })
}
