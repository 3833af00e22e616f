package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
)

// valuesPerRequest keeps a URL within the 4 KB that gunicorn allows.
const valuesPerRequest = 60

// answer is an object as NetBox shows it.
type answer = gjson.Result

// reader gathers objects under NetBox's IDs.
type reader struct {
	client  *netbox.Client
	objects map[world.Ref]world.Object
	// order has the objects as they were read.
	order []world.Ref
	// briefs holds the short form of each object that another refers to. The token may not be allowed to read more.
	briefs map[world.Ref]string
	// forbidden holds the kinds that the token may not view.
	forbidden map[kinds.Path]bool
	lost      losses
}

func newReader(client *netbox.Client) *reader {
	return &reader{client: client, objects: map[world.Ref]world.Object{}, briefs: map[world.Ref]string{}, forbidden: map[kinds.Path]bool{}}
}

// selection is the objects of a kind that a filter finds for the objects of another that have been read.
type selection struct {
	kind   kinds.Path
	filter string
	by     kinds.Path
}

func byIDs(filter string, ids ...string) url.Values { return url.Values{filter: ids} }

// all lists a kind's objects by ID. A file's order becomes that of the drawn IDs, by which NetBox breaks ties.
func (r *reader) all(kind kinds.Path) (entries []world.Entry) {
	for _, ref := range r.order {
		if object := r.objects[ref]; ref.Kind == kind && object != nil {
			entries = append(entries, world.Entry{Ref: ref, Object: object})
		}
	}
	slices.SortFunc(entries, func(a, b world.Entry) int { return a.ID - b.ID })
	return entries
}

func (r *reader) addSelection(ctx context.Context, s selection) error {
	var ids []string
	for _, entry := range r.all(s.by) {
		ids = append(ids, strconv.Itoa(entry.ID))
	}
	// Of several values, NetBox reads only the last for these filters.
	size := valuesPerRequest
	if s.kind == kinds.VLANGroups || strings.HasPrefix(s.filter, "available_") {
		size = 1
	}
	for batch := range slices.Chunk(ids, size) {
		if err := r.add(ctx, s.kind, byIDs(s.filter, batch...)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addByID(ctx context.Context, kind kinds.Path, ids []string) error {
	for batch := range slices.Chunk(ids, valuesPerRequest) {
		if err := r.add(ctx, kind, byIDs("id", batch...)); err != nil {
			return err
		}
	}
	return nil
}

// add takes in the objects that a query finds.
func (r *reader) add(ctx context.Context, kind kinds.Path, query url.Values) error {
	answers, err := r.listIfAllowed(ctx, kind, query)
	for _, a := range answers {
		r.note(kinds.Find(kind), a)
	}
	return err
}

func refOf(kind kinds.Path, a answer) world.Ref {
	return world.Ref{Kind: kind, ID: int(a.Get("id").Int())}
}

func (r *reader) note(kind *kinds.Kind, a answer) {
	entry := world.Entry{Ref: refOf(kind.Path, a)}
	if r.objects[entry.Ref] != nil {
		return
	}
	entry.Object = rest.ParseObject(kind, a)
	r.objects[entry.Ref], r.order = entry.Object, append(r.order, entry.Ref)
	for key, value := range a.ForEach {
		switch {
		case strings.HasSuffix(key.Str, "_count") && value.Int() > 0 && !countsModelled(key.Str):
			r.lost.leftOut(entry, strings.ReplaceAll(strings.TrimSuffix(key.Str, "_count"), "_", " ")+"s")
		case value.Type == gjson.JSON:
			r.noteBriefs(entry, key.Str, value)
		}
	}
}

// countsModelled reports whether a field such as "virtualmachine_count" counts objects that an inventory can hold.
func countsModelled(field string) bool {
	counted := strings.ReplaceAll(strings.TrimSuffix(field, "_count"), "_", "")
	return counted == "member" || slices.ContainsFunc(kinds.All(), func(kind *kinds.Kind) bool { return strings.EqualFold(kind.Model, counted) })
}

func (r *reader) noteBriefs(entry world.Entry, key string, value gjson.Result) {
	kind := kinds.Find(entry.Kind)
	var to kinds.Path
	// A reference to any kind has its ID in "scope_id", and its brief form in "scope".
	if field := kind.Field(key + "_id"); field != nil && field.TypeField != "" {
		if other := kinds.OfType(entry.Object[field.TypeField].Plain()); other != nil {
			to = other.Path
		}
	} else if field := kind.Field(key); field != nil && !field.ReadOnly {
		to = field.To
	}
	if kinds.Find(to) == nil {
		return
	}
	for _, brief := range value.Array() {
		if ref := refOf(to, brief); r.briefs[ref] == "" {
			r.briefs[ref] = strings.Clone(brief.Raw)
		}
	}
}

// addReferents reads what the objects refer to, and what that refers to in turn.
func (r *reader) addReferents(ctx context.Context) error {
	asked := map[world.Ref]bool{}
	for done := 0; done < len(r.order); {
		wanted := slices.Collect(maps.Keys(r.briefs)) // which has the tags too
		for ; done < len(r.order); done++ {
			for _, link := range (world.Entry{Ref: r.order[done], Object: r.objects[r.order[done]]}).Links() {
				wanted = append(wanted, link.To)
			}
		}
		wanted = slices.DeleteFunc(wanted, func(ref world.Ref) bool { return asked[ref] || r.objects[ref] != nil || kinds.Find(ref.Kind) == nil })
		slices.SortFunc(wanted, world.Ref.Compare)
		wanted = slices.Compact(wanted)
		ids := map[kinds.Path][]string{}
		for _, ref := range wanted {
			asked[ref], ids[ref.Kind] = true, append(ids[ref.Kind], strconv.Itoa(ref.ID))
		}
		for _, kind := range kinds.All() {
			if err := r.addByID(ctx, kind.Path, ids[kind.Path]); err != nil {
				return err
			}
		}
		for _, ref := range wanted {
			r.makeDoWithBrief(ref)
		}
	}
	return nil
}

// makeDoWithBrief keeps the name of an object that the token may not view. A VLAN or an address has
// no name that would do, since its short form does not say where it lies.
func (r *reader) makeDoWithBrief(ref world.Ref) {
	kind := kinds.Find(ref.Kind)
	if r.objects[ref] == nil && r.briefs[ref] != "" && (ownKey(ref.Kind) == "name" || kind.Field("slug") != nil) {
		r.note(kind, gjson.Parse(r.briefs[ref]))
		r.lost.add("the token may not view %s, so only its name is kept", world.Entry{Ref: ref, Object: r.objects[ref]})
	}
}

// listIfAllowed takes a kind that the token may not view for empty, and warns of it.
func (r *reader) listIfAllowed(ctx context.Context, kind kinds.Path, query url.Values) ([]answer, error) {
	if r.forbidden[kind] {
		return nil, nil
	}
	answers, err := r.list(ctx, kind, query)
	if errors.Is(err, errForbidden) && !slices.Contains(essential, kind) {
		r.forbidden[kind] = true
		r.lost.notef("the token may not view %s, so they are missing or incomplete", kind)
		return nil, nil
	}
	return answers, err
}

// essential holds the kinds without which an import is of no use.
var essential = []kinds.Path{kinds.Devices, kinds.Interfaces, kinds.VLANs, kinds.VLANGroups}

var errForbidden = errors.New("NETBOX_TOKEN needs permission to view that collection")

// list reads every page. It counts the offset itself, because behind a proxy NetBox's "next" often
// names a host or a scheme that the user cannot reach.
func (r *reader) list(ctx context.Context, kind kinds.Path, query url.Values) ([]answer, error) {
	path := kind.List()
	query.Set("limit", "1000")
	var all []answer
	for {
		query.Set("offset", strconv.Itoa(len(all)))
		response, err := r.client.Get(ctx, path+"?"+query.Encode())
		if err != nil {
			return nil, failure.Service("no answer from NetBox: %w", err)
		}
		if !response.OK() {
			return nil, refusal(path, response)
		}
		page := gjson.ParseBytes(response.Body)
		results := page.Get("results")
		if !results.IsArray() || !gjson.ValidBytes(response.Body) {
			return nil, failure.Service("the answer to %s is not a list from NetBox; check the URL", path)
		}
		listed := results.Array()
		if all = append(all, listed...); page.Get("next").Str == "" || len(listed) == 0 {
			return all, nil
		}
	}
}

func refusal(path string, response netbox.Response) error {
	message := fmt.Sprintf("NetBox answered %d to %s", response.Status, path)
	if detail := gjson.GetBytes(response.Body, "detail").Str; detail != "" {
		message += fmt.Sprintf(" (%s)", detail)
	}
	switch {
	case response.Status == http.StatusForbidden:
		return failure.Service("%s; %w", message, errForbidden)
	case response.Status == http.StatusNotFound || response.Status/100 == 3:
		message += "; check the URL's scheme and base path"
	}
	return failure.Service("%s", message)
}
