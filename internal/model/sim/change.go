package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
)

// request is what the user asked for, as a player holds it.
type request struct {
	action       world.Op
	device, port string
	vid          int
	hasVID       bool
}

func (r request) whole() bool { return len(r.missing()) == 0 }

func (r request) missing() (parts []string) {
	known := [...]bool{r.action != "", r.hasVID, r.device != "", r.port != ""}
	for i, part := range [...]string{"action", "VLAN", "device", "port (interface)"} {
		if !known[i] {
			parts = append(parts, part)
		}
	}
	return parts
}

func (r request) adds() bool { return r.action != world.OpRemove }

func (r request) opposite() request {
	if r.adds() {
		r.action = world.OpRemove
	} else {
		r.action = world.OpAdd
	}
	return r
}

func (r request) place() string { return r.port + " on " + r.device }

func (r request) String() string {
	if r.adds() {
		return fmt.Sprintf("add VLAN %d to %s", r.vid, r.place())
	}
	return fmt.Sprintf("remove VLAN %d from %s", r.vid, r.place())
}

// change is a request with what a player has read about it. An ID of 0 is not known.
type change struct {
	request
	deviceID, portID, vlanID int
	mode, vlanStatus         string
	// The port's tagged VLANs now and afterwards, as IDs and as VIDs.
	current, next         []int
	currentVIDs, nextVIDs []int
}

// withVLAN works the change out for the VLAN of this ID.
func (c change) withVLAN(id int) change {
	c.vlanID = id
	if c.adds() {
		c.next, c.nextVIDs = with(c.current, id), with(c.currentVIDs, c.vid)
	} else {
		c.next, c.nextVIDs = without(c.current, id), without(c.currentVIDs, c.vid)
	}
	return c
}

func (c change) idle() bool { return slices.Contains(c.current, c.vlanID) == c.adds() }

// changeIn reads a token, or a result of the same shape.
func changeIn(doc gjson.Result) (change, bool) {
	vid := doc.Get("vlan_vid")
	c := change{
		request: request{world.Op(doc.Get("action").Str), doc.Get("device").Str, doc.Get("interface").Str, int(vid.Int()), vid.Exists()},
		portID:  int(doc.Get("interface_id").Int()), vlanID: int(doc.Get("vlan_id").Int()),
		current: numbers(doc.Get("rollback_ids")), next: numbers(doc.Get("new_tagged_ids")),
		currentVIDs: numbers(doc.Get("current_vids")), nextVIDs: numbers(doc.Get("new_vids")),
	}
	return c, c.portID != 0 && doc.Get("new_tagged_ids").Exists()
}

// numbers reads a list, or a text such as "1, 2".
func numbers(list gjson.Result) (found []int) {
	if list.Type == gjson.String {
		return numbersIn(list.Str)
	}
	list.ForEach(func(_, item gjson.Result) bool {
		found = append(found, int(item.Int()))
		return true
	})
	return found
}

func numbersIn(text string) (found []int) {
	for word := range strings.SplitSeq(text, ",") {
		if n, err := strconv.Atoi(strings.TrimSpace(word)); err == nil {
			found = append(found, n)
		}
	}
	return found
}

func with(set []int, n int) []int {
	set = append(slices.Clone(set), n)
	slices.Sort(set)
	return slices.Compact(set)
}

func without(set []int, n int) []int {
	return slices.DeleteFunc(slices.Clone(set), func(m int) bool { return m == n })
}
