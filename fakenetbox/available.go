package fakenetbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// allocation is a request for what is free in a VLAN group or a prefix.
type allocation struct {
	*request
	container object
	// made is the kind that is listed or created.
	made *model
}

// serveAvailable lists what is free in the route's object, or creates objects with the lowest of it.
func (r *request) serveAvailable(to kinds.Route) *response {
	if r.Method == http.MethodOptions {
		return describeView(r.URL.Path, "GET, POST, HEAD, OPTIONS", nil)
	}
	if !r.reads() && r.Method != http.MethodPost {
		return r.methodNotAllowed()
	}
	id, _ := django.ParseInt(to.Object)
	a := allocation{r, r.server.get(to.Path, id), models[to.Allocates().Path]}
	switch {
	case !a.container.exists():
		return refuse(http.StatusNotFound, "No %s matches the given query.", to.Kind.Model)
	case r.Method == http.MethodPost:
		return r.transaction(func(*request) *response { return a.create() })
	}
	return a.list()
}

// lowest returns at most n free keys.
func (a allocation) lowest(state *world.State, n, length int) (keys []world.Value) {
	for key := range state.Free(a.container.Ref, a.made.Path, length) {
		if len(keys) == n {
			break
		}
		keys = append(keys, key)
	}
	return keys
}

// list applies the limit to addresses and VIDs. Free prefixes are always listed whole.
func (a allocation) list() *response {
	free := a.lowest(a.server.state, a.limit(), 0)
	if a.made.Path == kinds.Prefixes {
		free = slices.Collect(a.server.state.Free(a.container.Ref, kinds.Prefixes, 0))
	}
	field, holder := a.holder()
	e := a.encoder()
	e.raw("[")
	for _, key := range free {
		e.comma()
		e.object(func(e *encoder) {
			if a.container.Kind == kinds.Prefixes {
				e.int("family", world.Family(a.container.network()))
			}
			e.fixed(string(key), a.made.nameField)
			e.key(field)
			e.reference(holder, false)
		})
	}
	e.raw("]")
	return &response{status: http.StatusOK, body: e.buf}
}

// holder is the group or the VRF that the container gives to what is made in it.
func (a allocation) holder() (field string, holder object) {
	if a.container.Kind == kinds.Prefixes {
		return "vrf", a.server.follow(a.container, "vrf")
	}
	return "group", a.container
}

// create takes one object or a list. It overrules any key, group or VRF that was sent.
func (a allocation) create() *response {
	body, refusal := a.json()
	if refusal != nil {
		return refusal
	}
	items := []gjson.Result{body}
	if body.IsArray() {
		items = body.Array()
	}
	lengths, refusal := a.lengths(items)
	if refusal != nil {
		return refusal
	}
	keys := a.keys(lengths)
	if len(keys) < len(items) {
		return refuse(http.StatusConflict, "Insufficient resources are available to satisfy the request")
	}
	field, holder := a.holder()
	holderID := world.Null
	if holder.exists() {
		holderID = world.Number(holder.ID)
	}
	rows, problems, failed := make([]object, len(items)), make([]fieldErrors, len(items)), false
	for i, item := range items {
		if item.IsObject() {
			item = withFields(item, fmt.Sprintf(`%q:%s,%q:%s`, a.made.nameField, keys[i], field, holderID))
		}
		rows[i], problems[i] = a.made.save(a.request, 0, item)
		failed = failed || problems[i] != nil
	}
	// NetBox checks a VLAN's fields while the body is still wrapped in a list.
	if failed && !body.IsArray() && a.made.Path != kinds.VLANs {
		return reply(http.StatusBadRequest, problems[0])
	}
	if failed {
		return reply(http.StatusBadRequest, problems)
	}
	e := a.encoder()
	if body.IsArray() {
		e.rows(rows, a.unreadColumns())
	} else {
		e.columns(rows[0], a.unreadColumns())
	}
	return &response{status: http.StatusCreated, body: e.buf}
}

// unreadColumns show an object that NetBox has not read back: it has no counts, and no place among the prefixes.
func (a allocation) unreadColumns() (columns []*column) {
	for _, c := range a.made.columns {
		switch {
		case c.counts:
		case c.Name == "children" || c.Name == "_depth":
			columns = append(columns, &column{Field: c.Field, key: c.key, compute: always("0"), write: writeValue})
		default:
			columns = append(columns, c)
		}
	}
	return columns
}

// keys chooses a key for each of the lengths. It stops at the first for which there is no room.
func (a allocation) keys(lengths []int) (keys []world.Value) {
	if a.made.Path != kinds.Prefixes {
		keys = a.lowest(a.server.state, len(lengths), 0)
		for i, key := range keys {
			if host, _, masked := strings.Cut(key.Plain(), "/"); masked && lengths[i] != 0 {
				keys[i] = world.Text(fmt.Sprint(host, "/", lengths[i]))
			}
		}
		return keys
	}
	state, vrf := a.server.state, cmp.Or(a.container.fields["vrf"], world.Null)
	for i, length := range lengths {
		free := a.lowest(state, 1, length)
		if free == nil || length < 1 {
			break
		}
		keys = append(keys, free[0])
		held := world.Ref{Kind: kinds.Prefixes, ID: -1 - i}
		state = state.With([]world.Delta{
			{Ref: held, Op: world.OpCreate},
			{Ref: held, Op: world.OpSet, Field: "prefix", Value: free[0]},
			{Ref: held, Op: world.OpSet, Field: "vrf", Value: vrf},
		})
	}
	return keys
}

const noProblem world.Value = "{}"

// lengths reads each item's prefix_length, which is 0 where there is none.
func (a allocation) lengths(items []gjson.Result) ([]int, *response) {
	lengths, problems, failed := make([]int, len(items)), make([]world.Value, len(items)), false
	for i, item := range items {
		problems[i] = noProblem
		switch {
		case a.made.Path == kinds.VLANs:
		case !item.IsObject():
			problems[i] = world.Value(marshal(notAnObject(item)))
		case a.made.Path == kinds.Prefixes:
			lengths[i], problems[i] = prefixLength(item.Get("prefix_length"), a.container)
		default:
			lengths[i], problems[i] = addressLength(item.Get("prefix_length"), a.container)
		}
		failed = failed || problems[i] != noProblem
	}
	if failed {
		return nil, &response{status: http.StatusBadRequest, body: []byte(world.List(problems))}
	}
	return lengths, nil
}

// lengthProblem is bare text, where NetBox's other problems are lists.
func lengthProblem(format string, args ...any) world.Value {
	return world.Object{"prefix_length": world.Text(fmt.Sprintf(format, args...))}.Value()
}

func prefixLength(v gjson.Result, parent object) (length int, problem world.Value) {
	length, _ = toInt(v)
	switch network := parent.network(); {
	case v.Type == gjson.Null:
		return 0, lengthProblem("this field can not be missing")
	case typeName(v) != "int":
		return 0, lengthProblem("this field must be int type")
	case length > network.Addr().BitLen():
		return 0, lengthProblem("Invalid prefix length (%d) for IPv%d", length, world.Family(network))
	}
	return length, noProblem
}

func addressLength(v gjson.Result, parent object) (length int, problem world.Value) {
	length, isWhole := parseWhole(str(v))
	switch network := parent.network(); {
	case !v.Exists():
		return 0, noProblem
	case v.Type == gjson.Null:
		return 0, `{"prefix_length":["This field may not be null."]}`
	case !isWhole:
		return 0, `{"prefix_length":["A valid integer is required."]}`
	case length < network.Bits():
		return 0, lengthProblem("Prefix length must be greater than or equal to the parent mask length (%d)", network.Bits())
	case length > network.Addr().BitLen():
		otherFamily := 4 + 6 - world.Family(network) // NetBox has the two the wrong way round
		return 0, lengthProblem("Invalid prefix length (%d) for IPv%d", length, otherFamily)
	}
	return length, noProblem
}

// withFields appends to a JSON object. Of two keys with one name, a form takes the last.
func withFields(object gjson.Result, fields string) gjson.Result {
	if len(object.Map()) > 0 {
		fields = "," + fields
	}
	return gjson.Parse(strings.TrimSuffix(strings.TrimSpace(object.Raw), "}") + fields + "}")
}
