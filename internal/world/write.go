package world

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
)

// The collections whose IDs are judged.
const (
	Interfaces = "dcim/interfaces"
	VLANs      = "ipam/vlans"
	Devices    = "dcim/devices"
)

// Target is a request's URL, taken apart.
type Target struct {
	// Collection reads like "dcim/interfaces".
	Collection string
	// ID is set when HasID is: the URL is one object's.
	ID    int
	HasID bool
	Query url.Values
}

// ParseTarget reads an Exchange's Target, keeping what it can of a broken one.
func ParseTarget(target string) Target {
	path, query, _ := strings.Cut(target, "?")
	t := Target{Collection: strings.Trim(strings.TrimPrefix(path, "/api/"), "/")}
	if query != "" {
		t.Query, _ = url.ParseQuery(query)
	}
	if parts := strings.Split(t.Collection, "/"); len(parts) > 2 {
		id, err := strconv.Atoi(parts[2])
		t.Collection, t.ID, t.HasID = parts[0]+"/"+parts[1], id, err == nil
	}
	return t
}

// Patch is what a write asked of one interface.
type Patch struct {
	Port int
	Body gjson.Result
	// Sent holds the numbers given as tagged VLANs, in any shape, as they came.
	Sent []int
	// Tagged is the set that NetBox would store. It counts only with HasList.
	Tagged  []int
	HasList bool
}

// Patches reads a write to one interface or, in bulk, to several. ok is false
// for any other write, such as a DELETE or a change to a VLAN.
func Patches(x *trace.Exchange) (patches []Patch, ok bool) {
	target := ParseTarget(x.Target)
	if target.Collection != Interfaces || x.Method != "PATCH" && x.Method != "PUT" {
		return nil, false
	}
	var body gjson.Result
	if json.Valid([]byte(x.Body)) {
		body = gjson.Parse(x.Body)
	}
	if target.HasID {
		return []Patch{newPatch(target.ID, body)}, true
	}
	for _, item := range body.Array() {
		if id, isNumber := Number(item.Get("id")); isNumber {
			patches = append(patches, newPatch(id, item))
		}
	}
	return patches, true
}

// Misaddressed reads a write to the interfaces that gave none by its ID, as when
// a name stands in the ID's place. Its Port is 0.
func Misaddressed(x *trace.Exchange) Patch {
	if !json.Valid([]byte(x.Body)) {
		return Patch{}
	}
	return newPatch(0, gjson.Parse(x.Body))
}

func newPatch(port int, body gjson.Result) Patch {
	p := Patch{Port: port, Body: body}
	var list gjson.Result
	// Of a repeated key NetBox takes the last, where gjson's Get takes the first.
	body.ForEach(func(key, value gjson.Result) bool {
		if key.Str == "tagged_vlans" {
			list = value
		}
		return true
	})
	p.Sent = Numbers(list)
	p.Tagged = Set(p.Sent)
	p.HasList = list.IsArray() || list.IsObject() && len(list.Map()) == 0
	if list.IsArray() {
		list.ForEach(func(_, item gjson.Result) bool {
			_, p.HasList = Number(item)
			return p.HasList
		})
	}
	return p
}

// Number reads 20, 20.0 or "20".
func Number(value gjson.Result) (int, bool) {
	if value.Type == gjson.Number {
		return int(value.Int()), true
	}
	if value.Type != gjson.String {
		return 0, false
	}
	n, err := strconv.Atoi(strings.TrimSpace(value.Str))
	return n, err == nil
}

// Numbers reads a number or a list of them, also in the wrong shapes that models
// give them: "20,30", "[20, 30]" and [{"id":20}].
func Numbers(value gjson.Result) []int {
	var numbers []int
	for _, item := range value.Array() {
		if item.IsObject() {
			item = item.Get("id")
		}
		if n, ok := Number(item); ok {
			numbers = append(numbers, n)
		} else if item.Type == gjson.String {
			numbers = append(numbers, ParseNumbers(item.Str)...)
		}
	}
	return numbers
}

// ParseNumbers reads "20" or "20,30", and returns nil for any other text.
func ParseNumbers(text string) []int {
	var numbers []int
	for part := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
