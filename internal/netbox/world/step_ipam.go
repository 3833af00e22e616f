package world

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

var ipamHabits = map[kinds.Path]habits{
	kinds.VLANGroups:  {check: checkGroup},
	kinds.VLANs:       {display: displayVLAN, check: checkVLAN},
	kinds.VRFs:        {display: displayVRF},
	kinds.Prefixes:    {check: checkPrefix},
	kinds.IPAddresses: {check: checkAddress},
}

const minVID, maxVID = 1, 4094

// VIDRange includes both its ends.
type VIDRange struct{ First, Last int }

func (r VIDRange) String() string {
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// VIDRanges are the VIDs that a VLAN group may hold.
type VIDRanges []VIDRange

// VIDRangesOf reads a group's vid_ranges, such as [[10,99],[200,200]]. What is no pair reads as 0 to 0.
func VIDRangesOf(value Value) (ranges VIDRanges) {
	for _, member := range value.Members() {
		var r VIDRange
		if ends := member.Members(); len(ends) == 2 {
			r = VIDRange{ends[0].Int(), ends[1].Int()}
		}
		ranges = append(ranges, r)
	}
	return ranges
}

// Contain reports whether the VID is in one of the ranges.
func (ranges VIDRanges) Contain(vid int) bool {
	return slices.ContainsFunc(ranges, func(r VIDRange) bool { return r.First <= vid && vid <= r.Last })
}

// Size counts the VIDs.
func (ranges VIDRanges) Size() (size int) {
	for _, r := range ranges {
		size += r.Last - r.First + 1
	}
	return size
}

func (ranges VIDRanges) String() string {
	texts := make([]string, len(ranges))
	for i, r := range ranges {
		texts[i] = r.String()
	}
	return strings.Join(texts, ",")
}

// problem says in NetBox's words why a group cannot have the ranges, or is "".
func (ranges VIDRanges) problem() string {
	for _, r := range ranges {
		switch {
		case r.First < minVID:
			return fmt.Sprintf("Starting VLAN ID in range (%d) cannot be less than %d", r.First, minVID)
		case r.Last > maxVID:
			return fmt.Sprintf("Ending VLAN ID in range (%d) cannot exceed %d", r.Last, maxVID)
		case r.First > r.Last:
			return fmt.Sprintf("Ending VLAN ID in range must be greater than or equal to the starting VLAN ID (%s)", r)
		}
	}
	sorted := slices.SortedFunc(slices.Values(ranges), func(a, b VIDRange) int { return cmp.Compare(a.First, b.First) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i-1].Last >= sorted[i].First {
			return "Ranges cannot overlap."
		}
	}
	return ""
}

// checkGroup does not look at the group's VLANs, so new ranges may leave some outside.
func checkGroup(w *write) {
	if w.has("scope_id") && !w.has("scope_type") {
		w.fail("scope_type", "Please select a scope type.")
	} else if problem := VIDRangesOf(w.value("vid_ranges")).problem(); scopeIsWhole(w) && problem != "" {
		w.fail("vid_ranges", "%s", problem)
	}
}

// scopeIsWhole is pairIsWhole for a scope, whose missing ID NetBox words otherwise.
func scopeIsWhole(w *write) bool {
	if w.has("scope_type") && !w.has("scope_id") {
		_, model, _ := strings.Cut(w.value("scope_type").Plain(), ".")
		w.fail(WholeObject, "Please select a %s.", model)
		return false
	}
	return pairIsWhole(w, "scope")
}

var placeTypes = []string{"dcim.region", "dcim.sitegroup", "dcim.site", "dcim.location"}

// pairTypes holds the object types that a kind's scope, or an address's assignment, may have.
var pairTypes = map[kinds.Path][]string{
	kinds.VLANGroups:  slices.Concat(placeTypes, []string{"dcim.rackgroup", "dcim.rack", "virtualization.clustergroup", "virtualization.cluster"}),
	kinds.Prefixes:    placeTypes,
	kinds.Clusters:    placeTypes,
	kinds.IPAddresses: {"dcim.interface", "virtualization.vminterface", "ipam.fhrpgroup"},
}

// PairTypeProblem says in NetBox's words why a kind's scope or assignment cannot have the object type, or is "".
func PairTypeProblem(kind kinds.Path, objectType string) string {
	switch {
	case strings.Count(objectType, ".") != 1:
		return "Invalid value. Specify a content type as '<app_label>.<model_name>'."
	case !slices.Contains(pairTypes[kind], objectType):
		return "Invalid content type: " + objectType
	}
	return ""
}

// pairIsWhole refuses a reference to any kind, such as scope_type with scope_id, unless it is empty or leads to an object.
func pairIsWhole(w *write, stem string) bool {
	switch typeField, idField := stem+"_type", stem+"_id"; {
	case w.has(typeField) && PairTypeProblem(w.ref.Kind, w.value(typeField).Plain()) != "":
		w.fail(typeField, "%s", PairTypeProblem(w.ref.Kind, w.value(typeField).Plain()))
	case w.has(idField) && !w.has(typeField):
		w.fail(typeField, "This field cannot be null.")
	case w.has(typeField) && !w.has(idField):
		w.fail(idField, "This field cannot be null.")
	case w.has(idField) && !w.Exists(w.referent(idField)):
		w.fail(idField, "Related object not found using the provided value: %s.", w.value(idField))
	default:
		return true
	}
	return false
}

func displayVLAN(s *State, ref Ref) string {
	vlan := s.Object(ref)
	return vlan["name"].Plain() + " (" + string(vlan["vid"]) + ")"
}

func checkVLAN(w *write) {
	site, group := w.referent("site"), w.referent("group")
	scope, ranges := w.Follow(group, "scope_id"), VIDRangesOf(w.Value(group, "vid_ranges"))
	switch isCustomer := w.value("qinq_role") == `"cvlan"`; {
	case site.ID != 0 && scope.Kind == kinds.Sites && site != scope:
		w.fail(WholeObject, "VLAN is assigned to group %s (scope: %s); cannot also assign to site %s.", w.Display(group), w.Display(scope), w.Display(site))
	case site.ID != 0 && scope.Kind == kinds.SiteGroups && w.Follow(site, "group") != scope:
		w.fail(WholeObject, "The assigned site %s is not a member of the assigned group %s (scope: %s).", w.Display(site), w.Display(group), w.Display(scope))
	case group.ID != 0 && !ranges.Contain(w.value("vid").Int()):
		w.fail("vid", "VID must be in ranges %s for VLANs in group %s", ranges, w.Display(group))
	case w.has("qinq_svlan") && !isCustomer:
		w.fail("qinq_svlan", "Only Q-in-Q customer VLANs maybe assigned to a service VLAN.")
	case w.sent("qinq_role") && isCustomer && !w.has("qinq_svlan"):
		w.fail("qinq_role", "A Q-in-Q customer VLAN must be assigned to a service VLAN.")
	}
}

func displayVRF(s *State, ref Ref) string {
	vrf := s.Object(ref)
	if rd := vrf["rd"].Plain(); rd != "" {
		return vrf["name"].Plain() + " (" + rd + ")"
	}
	return vrf["name"].Plain()
}
