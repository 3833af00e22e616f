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
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/lookup"
)

// attempts bounds the wait for a read that fails or lags, and the tries at an undo.
const attempts = 8

var (
	errLagging   = errors.New("NetBox's reads do not show the last write")
	errConflict  = errors.New("someone else changed it first")
	errNotStored = errors.New("NetBox accepted the write, but did not store it as it was sent")
)

// doubt is the error of a write whose effect no read could establish.
type doubt struct{ error }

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
func (c *client) list(ctx context.Context, k *kind, query url.Values) (found []object, _ error) {
	answer, err := c.get(ctx, k.list()+"?limit=0&"+query.Encode())
	if err != nil {
		return nil, err
	}
	page := gjson.ParseBytes(answer.Body)
	switch results := page.Get("results"); {
	case !gjson.ValidBytes(answer.Body) || !results.IsArray():
		return nil, errors.New("NetBox's answer is no list")
	case page.Get("next").Str != "":
		return nil, errors.New("too many objects match")
	default:
		for _, shown := range results.Array() {
			found = append(found, objectOf(k, shown))
		}
	}
	return found, nil
}

// listByID reads objects in as few requests as a URL's length allows.
func (c *client) listByID(ctx context.Context, k *kind, ids ...value) (all []object, _ error) {
	const idsPerRead = 200
	for some := range slices.Chunk(ids, idsPerRead) {
		found, err := c.list(ctx, k, filter("id", some...))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// read returns the object as it is now, with its ETag.
func (c *client) read(ctx context.Context, o object) (object, error) {
	answer, err := c.get(ctx, o.url())
	if err != nil {
		return o, err
	}
	now := objectOf(o.kind, gjson.ParseBytes(answer.Body))
	if now.etag = answer.Header.Get("ETag"); now.id != o.id {
		return o, errors.New("NetBox's answer is not the object")
	}
	return now, nil
}

// logEntry is a write, as the change log has it.
type logEntry struct {
	Message string          `json:"message"`
	Object  json.Number     `json:"changed_object_id"`
	After   json.RawMessage `json:"postchange_data"`
}

// log returns the latest writes to a kind that pass a filter, newest first.
func (c *client) log(ctx context.Context, k *kind, query url.Values) ([]logEntry, error) {
	query.Set("changed_object_type", k.objectType)
	answer, err := c.get(ctx, "/api/core/object-changes/?limit=0&fields=message,changed_object_id,postchange_data&"+query.Encode())
	if err != nil {
		return nil, err
	}
	var page lookup.Page[logEntry]
	err = json.Unmarshal(answer.Body, &page)
	return page.Results, err
}

// logged finds our own write by its note. Given time, the log shows any write that changed something.
func (c *client) logged(ctx context.Context, k *kind, query url.Values, note string) (ours logEntry, err error) {
	err = c.persist(ctx, func() error {
		entries, err := c.log(ctx, k, query)
		if i := slices.IndexFunc(entries, func(e logEntry) bool { return e.Message == note }); i >= 0 {
			ours = entries[i]
		} else if err == nil {
			return errLagging
		}
		return err
	})
	return ours, err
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

func filter(name string, values ...value) url.Values {
	query := url.Values{}
	for _, v := range values {
		query.Add(name, v.plain())
	}
	return query
}
