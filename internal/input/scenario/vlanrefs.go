package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

type vlanIndex struct {
	vlansByVID  map[int][]*object
	vlansByName map[string][]*object
	// replaced holds, by VID, the VLANs that the steps delete and create anew.
	replaced map[int]*object
	// scopes holds the devices and VLANs with their sites and groups.
	scopes *world.State
}

func newVLANIndex() vlanIndex {
	return vlanIndex{vlansByVID: map[int][]*object{}, vlansByName: map[string][]*object{}, replaced: map[int]*object{}}
}

func (x vlanIndex) indexVLAN(v *object) {
	vid, name := v.value("vid").Int(), vlanName(v)
	x.vlansByVID[vid] = append(x.vlansByVID[vid], v)
	x.vlansByName[name] = append(x.vlansByName[name], v)
}

func vlanName(v *object) string { return v.value("name").Plain() }

// vlans resolves a list, or one text, of VIDs, ranges, names and {id: N} to a set.
// Where several VLANs fit, it takes the only one available on the device, which may be nil.
func (net *network) vlans(list yamlfile.Node, device *object) (vlans []*object) {
	for _, item := range list.Items() {
		if net.missing || item.Hopeless() {
			return nil
		}
		vlans = append(vlans, net.vlansOfItem(item, device)...)
	}
	slices.SortFunc(vlans, func(a, b *object) int { return a.ID - b.ID })
	return slices.Compact(vlans)
}

// attachable is vlans for those that are to be put on a port of the device.
func (net *network) attachable(list yamlfile.Node, device *object) []*object {
	vlans := net.vlans(list, device)
	checkAttachable(list, vlans, device)
	return vlans
}

func checkAttachable(at yamlfile.Node, vlans []*object, device *object) {
	if device == nil {
		return
	}
	site := device.referent("site")
	for _, v := range vlans {
		if own := v.referent("site"); own.ID != 0 && site.ID != 0 && own != site {
			at.Errorf("VLAN %s (%s) belongs to another site, and NetBox would refuse it on this interface", v.key(), vlanName(v))
		}
	}
}

func (net *network) vlansOfItem(item yamlfile.Node, device *object) (vlans []*object) {
	if item.IsMapping() {
		if vlan := net.pinned(formOf[kinds.VLANs], item); vlan.ID > 0 {
			return []*object{vlan}
		}
		return nil
	}
	text := item.Text()
	ranges, numeric := parseRanges(text)
	named := net.vlansByName[text]
	switch {
	case text == "":
	case len(named) > 0 && (!numeric || len(net.vlansByVID[ranges[0].low]) == 0):
		return net.choose(item, named, device, "the name "+yamlfile.Quote(text), `pin an "id" on the right one and write {id: N}`)
	case numeric:
		for _, r := range ranges {
			vlans = append(vlans, net.vlansInRange(item, r, device)...)
		}
	case strings.Contains(text, ","):
		for _, part := range item.Split() {
			vlans = append(vlans, net.vlansOfItem(part, device)...)
		}
	case strings.Trim(text, "0123456789.-+ ") == "":
		item.Errorf("%s is not a VID, or a range such as 20-25", yamlfile.Quote(text))
	default:
		yamlfile.Unknown(item, "VLAN", text, collect.Map(net.ofKind[kinds.VLANs], vlanName))
	}
	return vlans
}

func (net *network) vlansInRange(at yamlfile.Node, r vidRange, device *object) (vlans []*object) {
	if r.low > r.high {
		at.Errorf("the range %d-%d runs backwards", r.low, r.high)
		return nil
	}
	for vid := r.low; vid <= r.high && !net.missing; vid++ {
		candidates := net.vlansByVID[vid]
		if len(candidates) == 0 {
			at.Errorf("the inventory has no VLAN with VID %d", vid)
			return vlans
		}
		net.countReferences(at, "VLANs", len(candidates))
		if len(candidates) == 1 {
			vlans = append(vlans, candidates[0])
		} else {
			vlans = append(vlans, net.choose(at, candidates, device, fmt.Sprint("VID ", vid), "write the right one's name")...)
		}
	}
	return vlans
}

func (net *network) choose(at yamlfile.Node, candidates []*object, device *object, shared, cure string) []*object {
	fitting := candidates
	if len(candidates) > 1 && device != nil {
		fitting = slices.DeleteFunc(slices.Clone(candidates), func(v *object) bool { return !net.scopes.Available(v.Ref, device.Ref) })
	}
	if fitting = net.inView(fitting); len(fitting) == 1 {
		return fitting
	}
	at.Errorf("%d VLANs have %s; %s", len(candidates), shared, cure)
	return nil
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
