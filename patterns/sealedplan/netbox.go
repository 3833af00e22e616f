package sealedplan

import (
	"bytes"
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
	"vlanbench/patterns/internal/lookup"
)

const (
	vlansPath = "/api/ipam/vlans/"
	portsPath = "/api/dcim/interfaces/"
	// attempts bounds the wait for a read that fails or lags, and the tries at an undo.
	attempts = 8
)

var errLagging = errors.New("NetBox's reads do not show the last write")

// client reads NetBox as a source that may fail, or lag behind a write.
type client struct {
	netbox *netbox.Client
	clock  patterns.Clock
	// notes holds the change-log message of each write that it has sent.
	notes []string
}

// persist repeats an attempt, on the trial's clock, until it works.
func (c *client) persist(ctx context.Context, attempt func() error) error {
	for n := 1; ; n++ {
		if err := attempt(); err == nil || n == attempts || c.clock.Sleep(ctx, time.Second) != nil {
			return err
		}
	}
}

// get reads until two answers in a row agree, because one alone may be out of date.
func (c *client) get(ctx context.Context, target string) (netbox.Response, error) {
	var last netbox.Response
	for n := 1; ; n++ {
		answer, err := lookup.Checked(c.netbox.Get(ctx, target))
		switch {
		case err == nil && bytes.Equal(answer.Body, last.Body):
			return answer, nil
		case err == nil && n < attempts:
			last = answer
		case err == nil:
			return answer, errors.New("NetBox's answers keep changing")
		case n == attempts || refused(err) || c.clock.Sleep(ctx, time.Second) != nil:
			return answer, err
		}
	}
}

// list returns every match, or an error if they do not fit NetBox's largest page.
func list[T any](ctx context.Context, c *client, path, fields string, query url.Values) ([]T, error) {
	answer, err := c.get(ctx, path+"?limit=0&fields="+fields+"&"+query.Encode())
	if err != nil {
		return nil, err
	}
	var page struct {
		Next    string `json:"next"`
		Results []T    `json:"results"`
	}
	if err = json.Unmarshal(answer.Body, &page); err == nil && page.Next != "" {
		err = errors.New("too many objects match")
	}
	return page.Results, err
}

// listByID reads objects in as few requests as a URL's length allows.
func listByID[T any](ctx context.Context, c *client, path, fields string, ids []int) (all []T, _ error) {
	const idsPerRead = 200
	for some := range slices.Chunk(ids, idsPerRead) {
		found, err := list[T](ctx, c, path, fields, idQuery("id", some...))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// note returns a message for the change log by which a write can be found again.
func (c *client) note(purpose string) string {
	note := fmt.Sprintf("%s write %d: %.120s", c.clock.Now().Format(time.RFC3339), len(c.notes)+1, purpose)
	c.notes = append(c.notes, note)
	return note
}

func (c *client) send(ctx context.Context, method, target, etag string, body any) (netbox.Response, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return netbox.Response{}, err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	if etag != "" {
		header.Set("If-Match", etag)
	}
	return lookup.Checked(c.netbox.Do(ctx, method, target, header, encoded))
}

func statusOf(err error) int {
	answered, _ := errors.AsType[lookup.StatusError](err)
	return answered.Status
}

// refused reports an error that proves that nothing was stored, as a 5xx or a lost answer does not.
func refused(err error) bool {
	return statusOf(err)/100 == 4 && statusOf(err) != http.StatusTooManyRequests
}

func idQuery(name string, ids ...int) url.Values {
	query := url.Values{}
	for _, id := range ids {
		query.Add(name, strconv.Itoa(id))
	}
	return query
}

// ref is a related object. Its ID is 0 for null.
type ref struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

type device struct {
	ref
	Site ref `json:"site"`
}

type group struct {
	ref
	ScopeType string `json:"scope_type"`
	ScopeID   int    `json:"scope_id"`
}

// site is the ID of the site that the group is scoped to, or 0.
func (g group) site() int {
	if g.ScopeType != "dcim.site" {
		return 0
	}
	return g.ScopeID
}

// vlan is a VLAN. One that the plan has yet to create has a negative ID.
type vlan struct {
	lookup.VLAN
	Site  ref `json:"site"`
	Group ref `json:"group"`
}

func (c *client) vlans(ctx context.Context, query url.Values) ([]vlan, error) {
	return list[vlan](ctx, c, vlansPath, lookup.VLANFields+",site,group", query)
}

// inScope returns those of the VLANs that are in a group, and at a site or in one of its groups. An ID of 0 is any.
func (c *client) inScope(ctx context.Context, vlans []vlan, siteID, groupID int) (_ []vlan, err error) {
	var groups []ref
	if siteID != 0 && slices.ContainsFunc(vlans, func(v vlan) bool { return v.Group.ID != 0 }) {
		groups, err = list[ref](ctx, c, "/api/ipam/vlan-groups/", "id", idQuery("site", siteID))
	}
	return where(vlans, func(v vlan) bool {
		atSite := siteID == 0 || v.Site.ID == siteID || slices.Contains(groups, ref{ID: v.Group.ID})
		return atSite && (groupID == 0 || v.Group.ID == groupID)
	}), err
}

// carriers returns the interfaces that have a VLAN, tagged or not.
func (c *client) carriers(ctx context.Context, vlanID int) ([]ref, error) {
	return list[ref](ctx, c, portsPath, "id", idQuery("vlan_id", vlanID))
}
