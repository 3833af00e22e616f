package third

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

const attempts = 3

var errGone = errors.New("it is not in NetBox")

type ref struct {
	ID         int
	Name, Slug string
}

type choice struct{ Value string }

type device struct {
	ID   int
	Name string
	Site ref
}

type vlan struct {
	ID, VID     int
	Name        string
	Status      choice
	Site, Group ref
}

type port struct {
	ID       int
	Name     string
	Device   ref
	Mode     choice
	Untagged vlan   `json:"untagged_vlan"`
	Tagged   []vlan `json:"tagged_vlans"`
	etag     string
}

func (p port) path() string { return fmt.Sprintf("/api/dcim/interfaces/%d/", p.ID) }

func (p port) has(id int) bool { return slices.Contains(ids(p.Tagged), id) }

func (p port) same(q port) bool {
	return p.Mode == q.Mode && p.Untagged.ID == q.Untagged.ID && slices.Equal(ids(p.Tagged), ids(q.Tagged))
}

func ids(vlans []vlan) []int {
	all := []int{}
	for _, v := range vlans {
		all = append(all, v.ID)
	}
	slices.Sort(all)
	return all
}

// get reads an object, retrying until it is one that whole accepts, and returns its ETag.
func (a *agent) get(ctx context.Context, target string, into any, whole func() bool) (string, error) {
	for try := 1; ; try++ {
		r, err := a.env.NetBox.Get(ctx, target)
		switch {
		case err != nil:
		case r.Status == http.StatusNotFound:
			return "", errGone
		case !r.OK():
			err = fmt.Errorf("NetBox answered %d", r.Status)
		case json.Unmarshal(r.Body, into) != nil || !whole():
			err = errors.New("NetBox's answer was incomplete")
		default:
			return r.Header.Get("ETag"), nil
		}
		if try == attempts || !a.pause(ctx) {
			return "", err
		}
	}
}

func (a *agent) pause(ctx context.Context) bool { return a.env.Clock.Sleep(ctx, 2*time.Second) == nil }

func (a *agent) readPort(ctx context.Context, id int) (p port, err error) {
	etag, err := a.get(ctx, port{ID: id}.path(), &p, func() bool { return p.ID == id && p.Tagged != nil })
	p.etag = etag
	return p, err
}

// list reads every page. The target has a query already.
func list[T any](ctx context.Context, a *agent, target string) (all []T, err error) {
	if a.bug != "first-page" {
		target += "&limit=1000"
	}
	for range 200 {
		var page struct {
			Next    string
			Results []T
		}
		if _, err := a.get(ctx, target, &page, func() bool { return page.Results != nil }); err != nil && a.bug != "error-as-empty" {
			return nil, err
		}
		all = append(all, page.Results...)
		if page.Next == "" || a.bug == "first-page" {
			return all, nil
		}
		next, err := url.Parse(page.Next)
		if err != nil {
			return nil, err
		}
		target = next.RequestURI()
	}
	return nil, errors.New("NetBox's list has no end")
}

func unreadable(err error) *reply {
	return say("failed", "I could not read what I need from NetBox (%v). I changed nothing.", err)
}
