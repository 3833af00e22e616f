package scenario

import (
	"cmp"
	"fmt"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const maxVID = 4094

var (
	vlanKeys = []string{"vid", "name", "status", "site", "group", "id"}
	statuses = []string{world.StatusActive, "reserved", "deprecated"}
)

// readVLAN reads one VLAN, or one for each VID of a range.
func (net *network) readVLAN(n yamlfile.Node) {
	if !n.Only(vlanKeys...) {
		return
	}
	vids, name := readVIDs(n.Need("a VLAN", "vid")), n.Get("name")
	vlan := trace.VLAN{
		Status: cmp.Or(yamlfile.Word(n.Get("status"), statuses...), world.StatusActive),
		Site:   net.site(n.Get("site")),
		Group:  net.group(n.Get("group")),
	}
	if vids.low == 0 || !net.hasRoom(n, vids.high-vids.low) {
		return
	}
	if vids.low < vids.high && n.Get("id").Present() {
		n.Refuse("cannot be pinned on a range of VLANs", "id")
		return
	}
	for vlan.VID = vids.low; vlan.VID <= vids.high; vlan.VID++ {
		vlan.ID, vlan.Name = net.id("VLAN", n), name.Text()
		if vlan.Name == "" {
			vlan.Name = fmt.Sprintf("VLAN%04d", vlan.VID)
		} else if vids.low < vids.high {
			vlan.Name = fmt.Sprintf("%s-%d", vlan.Name, vlan.VID)
		}
		limited(name.WithText(vlan.Name), longestName)
		net.addVLAN(n, vlan)
	}
}

// readVIDs gives the zero range for a value that is missing or wrong.
func readVIDs(n yamlfile.Node) vidRange {
	if n.IsList() || n.IsMapping() {
		n.Int(1, maxVID)
		return vidRange{}
	}
	ranges, _ := parseRanges(n.Text())
	if len(ranges) != 1 || ranges[0].low == ranges[0].high {
		vid := n.Int(1, maxVID)
		return vidRange{vid, vid}
	}
	if r := ranges[0]; r.low < 1 || r.high > maxVID || r.low > r.high {
		n.Errorf("a range of VIDs must run upwards within 1-%d, not %d-%d", maxVID, r.low, r.high)
		return vidRange{}
	}
	return ranges[0]
}

func (net *network) addVLAN(n yamlfile.Node, vlan trace.VLAN) {
	// Outside a group NetBox lets a name repeat. A pinned ID shows that this is
	// meant, and gives ports a way to tell the two apart.
	if vlan.Group != 0 {
		scope := [2]int{0, vlan.Group}
		net.unique(n.Get("vid"), claim{"VID in one group", fmt.Sprint(vlan.VID), scope})
		net.unique(n.Get("name"), claim{"VLAN name", vlan.Name, scope})
	} else if vlan.ID < 0 {
		net.unique(n.Get("name"), claim{"VLAN name", vlan.Name, [2]int{vlan.Site}})
	}
	net.VLANs = append(net.VLANs, vlan)
	net.index(vlan)
}
