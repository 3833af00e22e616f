package kinds

import "slices"

// Overlay is what NetBox's schema does not say of a kind.
type Overlay struct {
	// Name is the kind's word in a scenario, as in "ip_address", and Plural that of its list in an inventory.
	Name, Plural string
	// Key holds the fields by which people name an object.
	Key []string
	// Scope holds the references within which a Key should be unique, the widest first.
	Scope []string
	// FoldCase is set if names that differ only in letter case are the same name.
	FoldCase bool
	// AlsoNamedBy is a reference whose object's name stands for this one, as a stack's does for its members.
	AlsoNamedBy string
	// Cascades and Clears name the references with that OnDelete. A list is always cleared, and the rest protect.
	Cascades, Clears []string
}

// OnDelete is Django's on_delete of a reference.
type OnDelete uint8

// Protect refuses the deletion, Cascade deletes the referring object too, and Clear takes the reference away.
const (
	Protect OnDelete = iota
	Cascade
	Clear
)

var byName = []string{"name"}

var overlays = map[Path]Overlay{
	Tags:          {Name: "tag", Plural: "tags", Key: byName},
	CustomFields:  {Name: "custom_field", Plural: "custom_fields", Key: byName},
	Manufacturers: {Name: "manufacturer", Plural: "manufacturers", Key: byName},
	DeviceTypes:   {Name: "device_type", Plural: "device_types", Key: []string{"model"}, Scope: []string{"manufacturer"}},
	DeviceRoles:   {Name: "device_role", Plural: "device_roles", Key: byName, Cascades: []string{"parent"}},
	Sites:         {Name: "site", Plural: "sites", Key: byName, FoldCase: true, Clears: []string{"region", "group"}},
	Devices: {
		Name: "device", Plural: "devices", Key: byName, Scope: []string{"site", "tenant"}, FoldCase: true, AlsoNamedBy: "virtual_chassis",
		Clears: []string{"platform", "primary_ip4", "primary_ip6", "oob_ip", "cluster", "virtual_chassis"},
	},
	VirtualChassis: {Name: "virtual_chassis", Plural: "virtual_chassis", Key: byName, FoldCase: true},
	VLANGroups: {
		Name: "vlan_group", Plural: "vlan_groups", Key: byName, Scope: []string{"scope_id"}, FoldCase: true, Cascades: []string{"scope_id"},
	},
	VLANs: {Name: "vlan", Plural: "vlans", Key: []string{"vid"}, Scope: []string{"site", "group"}, Clears: []string{"role"}},
	Interfaces: {
		Name: "interface", Plural: "interfaces", Key: []string{"device", "name"},
		Cascades: []string{"device", "module"}, Clears: []string{"bridge", "lag", "untagged_vlan", "qinq_svlan", "vrf", "primary_mac_address"},
	},
	JournalEntries: {Name: "journal_entry", Plural: "journal_entries", Cascades: []string{"assigned_object_id"}},
	Changes:        {Name: "object_change", Plural: "object_changes"},
}

func init() {
	for _, kind := range all {
		kind.Overlay = overlays[kind.Path]
		for i := range kind.Fields {
			switch field := &kind.Fields[i]; {
			case slices.Contains(kind.Cascades, field.Name):
				field.OnDelete = Cascade
			case slices.Contains(kind.Clears, field.Name), field.Type == References:
				field.OnDelete = Clear
			}
		}
	}
}

// Named returns the kind with this Name, or nil.
func Named(name string) *Kind { return first(func(k *Kind) bool { return k.Name == name }) }

// Number is the field of the Key that is a number, and so can be mistaken for an ID. It is "" if there is none.
func (k *Kind) Number() string {
	for _, name := range k.Key {
		if k.Field(name).Type == Integer {
			return name
		}
	}
	return ""
}
