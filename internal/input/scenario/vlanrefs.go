package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

type vlanIndex struct {
	vlanByID    map[int]trace.VLAN
	vlansByVID  map[int][]trace.VLAN
	vlansByName map[string][]trace.VLAN
	// replaced holds, by VID, the VLANs that the steps delete and create anew.
	replaced map[int]trace.VLAN
}

func newVLANIndex() vlanIndex {
	return vlanIndex{map[int]trace.VLAN{}, map[int][]trace.VLAN{}, map[string][]trace.VLAN{}, map[int]trace.VLAN{}}
}

func (x vlanIndex) index(v trace.VLAN) {
	x.vlanByID[v.ID] = v
	x.vlansByVID[v.VID] = append(x.vlansByVID[v.VID], v)
	x.vlansByName[v.Name] = append(x.vlansByName[v.Name], v)
}

// vlans resolves a list, or one text, of VIDs, ranges, names and {id: N} to a set
// of IDs. Where several VLANs fit, it takes the only one available at site.
func (net *network) vlans(list yamlfile.Node, site int) []int {
	ids := []int{}
	for _, item := range list.Items() {
		if net.missing || item.Hopeless() {
			return nil
		}
		ids = append(ids, net.vlansOfItem(item, site)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// attachable is vlans for those that are to be put on a port at site.
func (net *network) attachable(list yamlfile.Node, site int) []int {
	ids := net.vlans(list, site)
	for _, id := range ids {
		if v := net.vlanByID[id]; v.Site != 0 && site != 0 && v.Site != site {
			list.Errorf("VLAN %d (%s) belongs to another site, and NetBox would refuse it on this interface", v.VID, v.Name)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return ids
}

func (net *network) vlansOfItem(item yamlfile.Node, site int) (ids []int) {
	if item.IsMapping() && item.Only("id") {
		id := item.Need("a reference to a VLAN", "id").Int(1, maxID)
		if _, pinned := net.vlanByID[id]; pinned {
			return []int{id}
		} else if id != 0 {
			item.Errorf("no VLAN has the pinned ID %d", id)
		}
		return nil
	}
	text := item.Text()
	ranges, numeric := parseRanges(text)
	named := net.vlansByName[text]
	switch {
	case text == "":
	case len(named) > 0 && (!numeric || len(net.vlansByVID[ranges[0].low]) == 0):
		return net.choose(item, named, site, "the name "+yamlfile.Quote(text), `pin an "id" on the right one and write {id: N}`)
	case numeric:
		for _, r := range ranges {
			ids = append(ids, net.vlansInRange(item, r, site)...)
		}
	case strings.Contains(text, ","):
		for _, part := range item.Split() {
			ids = append(ids, net.vlansOfItem(part, site)...)
		}
	case strings.Trim(text, "0123456789.-+ ") == "":
		item.Errorf("%s is not a VID, or a range such as 20-25", yamlfile.Quote(text))
	default:
		yamlfile.Unknown(item, "VLAN", text, names(net.VLANs, func(v trace.VLAN) string { return v.Name }))
	}
	return ids
}

func (net *network) vlansInRange(at yamlfile.Node, r vidRange, site int) (ids []int) {
	if r.low > r.high {
		at.Errorf("the range %d-%d runs backwards", r.low, r.high)
		return nil
	}
	for vid := r.low; vid <= r.high && !net.missing; vid++ {
		candidates := net.vlansByVID[vid]
		if len(candidates) == 0 {
			at.Errorf("the inventory has no VLAN with VID %d", vid)
			return ids
		}
		if net.references += len(candidates); net.references > maxReferences {
			at.Errorf("the scenario is over the limit of %d references to VLANs", maxReferences)
			net.missing = true
		}
		if len(candidates) == 1 {
			ids = append(ids, candidates[0].ID)
		} else {
			ids = append(ids, net.choose(at, candidates, site, fmt.Sprint("VID ", vid), "write the right one's name")...)
		}
	}
	return ids
}

func (net *network) choose(at yamlfile.Node, candidates []trace.VLAN, site int, shared, cure string) []int {
	if len(candidates) == 1 {
		return []int{candidates[0].ID}
	}
	if fitting := net.available(candidates, site); len(fitting) == 1 && site != 0 {
		return []int{fitting[0].ID}
	}
	at.Errorf("%d VLANs have %s; %s", len(candidates), shared, cure)
	return nil
}

// available keeps the VLANs that a device at site may use.
func (net *network) available(vlans []trace.VLAN, site int) []trace.VLAN {
	return slices.DeleteFunc(slices.Clone(vlans), func(v trace.VLAN) bool {
		return !world.Available(v, net.groupSite[v.Group], site)
	})
}

type vidRange struct{ low, high int }

// parseRanges reads "10,20-25" as a switch's configuration has it, also with
// spaces or semicolons between the parts.
func parseRanges(text string) (ranges []vidRange, ok bool) {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }), " ")
	text = strings.ReplaceAll(text, "–", "-")
	text = strings.ReplaceAll(strings.ReplaceAll(text, " -", "-"), "- ", "-")
	for part := range strings.FieldsSeq(text) {
		first, last, isRange := strings.Cut(part, "-")
		if !isRange {
			last = first
		}
		low, lowErr := strconv.ParseUint(first, 10, 31)
		high, highErr := strconv.ParseUint(last, 10, 31)
		if lowErr != nil || highErr != nil {
			return nil, false
		}
		ranges = append(ranges, vidRange{int(low), int(high)})
	}
	return ranges, len(ranges) > 0
}
