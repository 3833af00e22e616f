package scenario

import (
	"fmt"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

const maxVID = 4094

// readVLANs reads one VLAN, or one for each VID of a range.
func (r reading) readVLANs(n yamlfile.Node) {
	f, vids, nameAt := formOf[kinds.VLANs], readVIDs(n.Need("a VLAN", "vid")), n.Get("name")
	if vids.low == 0 || !r.hasRoom(n, vids.high-vids.low) {
		return
	}
	if vids.low < vids.high && n.Get("id").Present() {
		n.Refuse("cannot be pinned on a range of VLANs", "id")
		return
	}
	for vid := vids.low; vid <= vids.high; vid++ {
		name := nameAt.Text()
		if name == "" {
			name = defaultVLANName(vid)
		} else if vids.low < vids.high {
			name = fmt.Sprintf("%s-%d", name, vid)
		}
		preset := world.Object{"vid": world.Number(vid), "name": readText(f.Field("name"), nameAt.WithText(name))}
		if vlan := r.declare(f, n, preset); vlan != nil {
			r.claimVLAN(vlan, name)
			r.indexVLAN(vlan)
		}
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

// claimVLAN refuses a repeated name. Outside a group NetBox lets a name repeat: a pinned ID shows
// that this is meant, and gives ports a way to tell the two apart.
func (net *network) claimVLAN(vlan *object, name string) {
	nameAt := vlan.at.Get("name")
	if group := vlan.referent("group"); group.ID != 0 {
		vidIsFree := net.unique(vlan.at.Get("vid"), claim{"VID in one group", vlan.key(), group})
		vlan.duplicate = !net.unique(nameAt, claim{"VLAN name", name, group}) || !vidIsFree
	} else if vlan.ID < 0 {
		vlan.duplicate = !net.unique(nameAt, claim{"VLAN name", name, vlan.referent("site")})
	}
}
