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
	// Unique holds the sets of fields in which NetBox lets no two objects be alike. A set in which an
	// object has a null does not apply to it, unless that field is among the NullIsValue.
	Unique      [][]string
	NullIsValue []string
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

var (
	byName      = []string{"name"}
	nameAndSlug = [][]string{{"name"}, {"slug"}}
)

var overlays = map[Path]Overlay{
	Tags:          {Name: "tag", Plural: "tags", Key: byName, Unique: nameAndSlug},
	CustomFields:  {Name: "custom_field", Plural: "custom_fields", Key: byName, Unique: [][]string{{"name"}}},
	Manufacturers: {Name: "manufacturer", Plural: "manufacturers", Key: byName, Unique: nameAndSlug},
	DeviceTypes: {
		Name: "device_type", Plural: "device_types", Key: []string{"model"}, Scope: []string{"manufacturer"},
		Unique: [][]string{{"manufacturer", "model"}, {"manufacturer", "slug"}},
	},
	DeviceRoles: {
		Name: "device_role", Plural: "device_roles", Key: byName, Cascades: []string{"parent"},
		Unique: [][]string{{"parent", "name"}, {"parent", "slug"}}, NullIsValue: []string{"parent"},
	},
	Sites: {Name: "site", Plural: "sites", Key: byName, Unique: nameAndSlug, FoldCase: true, Clears: []string{"region", "group"}},
	Devices: {
		Name: "device", Plural: "devices", Key: byName, Scope: []string{"site", "tenant"}, FoldCase: true, AlsoNamedBy: "virtual_chassis",
		Unique:      [][]string{{"asset_tag"}, {"name", "site", "tenant"}, {"rack", "position", "face"}, {"virtual_chassis", "vc_position"}},
		NullIsValue: []string{"tenant"},
		Clears:      []string{"platform", "primary_ip4", "primary_ip6", "oob_ip", "cluster", "virtual_chassis"},
	},
	VirtualChassis: {Name: "virtual_chassis", Plural: "virtual_chassis", Key: byName, Unique: [][]string{{"master"}}, FoldCase: true},
	VLANGroups: {
		Name: "vlan_group", Plural: "vlan_groups", Key: byName, Scope: []string{"scope_id"}, FoldCase: true, Cascades: []string{"scope_id"},
		Unique: [][]string{{"scope_type", "scope_id", "name"}, {"scope_type", "scope_id", "slug"}},
	},
	VLANs: {
		Name: "vlan", Plural: "vlans", Key: []string{"vid"}, Scope: []string{"site", "group"}, Clears: []string{"role"},
		Unique: [][]string{{"group", "vid"}, {"group", "name"}, {"qinq_svlan", "vid"}, {"qinq_svlan", "name"}},
	},
	Interfaces: {
		Name: "interface", Plural: "interfaces", Key: []string{"device", "name"}, Unique: [][]string{{"device", "name"}},
		Cascades: []string{"device", "module"}, Clears: []string{"bridge", "lag", "untagged_vlan", "qinq_svlan", "vrf", "primary_mac_address"},
	},
	JournalEntries: {Name: "journal_entry", Plural: "journal_entries", Cascades: []string{"assigned_object_id"}},
	Changes:        {Name: "object_change", Plural: "object_changes"},
}

// lay completes a kind with its overlay.
func (k *Kind) lay(o Overlay) {
	k.Overlay = o
	for i := range k.Fields {
		switch field := &k.Fields[i]; {
		case slices.Contains(o.Cascades, field.Name):
			field.OnDelete = Cascade
		case slices.Contains(o.Clears, field.Name), field.Type == References:
			field.OnDelete = Clear
		}
	}
}

// Number is the field of the Key that is a number, and so can be mistaken for an ID. It is "" if there is none.
func (k *Kind) Number() string {
	for _, name := range k.Key {
		if k.Field(name).Type == Integer {
			return name
		}
	}
	return ""
}
