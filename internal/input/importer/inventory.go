package importer

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"vlanbench/netbox"
)

// Result is an imported device.
type Result struct {
	// YAML is an inventory file.
	YAML []byte
	// Interfaces and VLANs count what it holds.
	Interfaces, VLANs int
	// Warnings name what an inventory cannot express, and so differs from NetBox.
	Warnings []string
}

// Device reads the named device with the rest of its stack, their interfaces, the VLANs that are on them or available to
// them, and those VLANs' groups. Site, a name or a slug, is needed only if the name is ambiguous.
// Its errors say whether the input or NetBox is at fault.
func Device(ctx context.Context, client *netbox.Client, name, site string) (Result, error) {
	src, err := read(ctx, client, strings.TrimSpace(name), strings.TrimSpace(site))
	if err != nil {
		return Result{}, err
	}
	c := newConverter(src)
	file := c.inventory()
	text, err := render(file)
	return Result{YAML: text, Interfaces: len(src.ports), VLANs: len(file.VLANs), Warnings: c.warnings}, err
}

type inventoryFile struct {
	Sites   []string      `yaml:"sites,flow"`
	Groups  []groupEntry  `yaml:"groups,omitempty"`
	VLANs   []vlanEntry   `yaml:"vlans,omitempty"`
	Devices []deviceEntry `yaml:"devices"`
}

type groupEntry struct {
	Name string `yaml:"name"`
	Site string `yaml:"site,omitempty"`
}

type vlanEntry struct {
	VID    int    `yaml:"vid"`
	Name   string `yaml:"name"`
	Status string `yaml:"status,omitempty"`
	Site   string `yaml:"site,omitempty"`
	Group  string `yaml:"group,omitempty"`
	ID     int    `yaml:"id,omitempty"`
}

type deviceEntry struct {
	Name       string      `yaml:"name"`
	Site       string      `yaml:"site"`
	Chassis    string      `yaml:"virtual_chassis,omitempty"`
	Interfaces []portEntry `yaml:"interfaces,omitempty"`
}

type portEntry struct {
	Name         string               `yaml:"name"`
	Mode         string               `yaml:"mode,omitempty"`
	Untagged     *vlanRef             `yaml:"untagged,omitempty"`
	Tagged       []vlanRef            `yaml:"tagged,omitempty"`
	Description  string               `yaml:"description,omitempty"`
	Type         string               `yaml:"type,omitempty"`
	LAG          string               `yaml:"lag,omitempty"`
	Enabled      *bool                `yaml:"enabled,omitempty"`
	MTU          int                  `yaml:"mtu,omitempty"`
	Label        string               `yaml:"label,omitempty"`
	Tags         []string             `yaml:"tags,omitempty"`
	CustomFields map[string]yaml.Node `yaml:"custom_fields,omitempty"`
}

// vlanRef names a VLAN by its VID or, where several share that, by its ID.
type vlanRef struct {
	vid, id int
	shared  bool
}

func (r vlanRef) MarshalYAML() (any, error) {
	if r.shared {
		return map[string]int{"id": r.id}, nil
	}
	return r.vid, nil
}

type converter struct {
	source
	vlanByID   map[int]object
	vids       map[int]int // how many VLANs have each
	names      map[scopedName]int
	groupNames map[int]string
	sites      []string
	warnings   []string
}

type scopedName struct {
	site, group int
	name        string
}

func scopedNameOf(vlan object) scopedName {
	return scopedName{vlan.one("site").ID, vlan.one("group").ID, vlan.name()}
}

func vidOf(vlan object) int { return vlan.value("vid").Int() }

func newConverter(src source) *converter {
	c := &converter{
		source: src, vlanByID: map[int]object{}, vids: map[int]int{}, names: map[scopedName]int{}, groupNames: map[int]string{},
	}
	for _, v := range src.vlans {
		c.vlanByID[v.ID] = v
		c.vids[vidOf(v)]++
		c.names[scopedNameOf(v)]++
	}
	return c
}

func (c *converter) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

func (c *converter) inventory() inventoryFile {
	var file inventoryFile
	c.site(c.device.one("site").name())
	for _, g := range c.groups {
		file.Groups = append(file.Groups, c.group(g, file.Groups))
	}
	for _, v := range c.vlans {
		file.VLANs = append(file.VLANs, c.vlan(v))
	}
	for i, member := range c.members {
		file.Devices = append(file.Devices, c.member(member, i+1))
	}
	file.Sites = c.sites
	c.warnings = append(c.warnings, c.lost.warnings()...)
	return file
}

// member gives a device that the inventory will put at this position of its stack.
func (c *converter) member(d object, position int) deviceEntry {
	chassis, site, held := d.one("virtual_chassis"), d.one("site"), d.value("vc_position").Int()
	// A member of a stack may have no name of its own.
	name := cmp.Or(d.name(), fmt.Sprintf("%.58s:%d", chassis.name(), held))
	entry := deviceEntry{Name: name, Site: c.site(site.name()), Chassis: chassis.name()}
	if chassis.ID != 0 && held != position {
		c.warnf("%s has the position %d in its virtual chassis, which is written as %d", name, held, position)
	}
	if chassis.ID != 0 && chassis.one("master").ID == 0 && position == 1 {
		c.warnf("virtual chassis %q has no master, so %s is written as that", chassis.name(), name)
	}
	for _, p := range c.ports {
		if p.one("device").ID == d.ID {
			entry.Interfaces = append(entry.Interfaces, c.port(p, site.ID))
		}
	}
	return entry
}

// site adds a site to the inventory, which ignores the case of its name.
func (c *converter) site(name string) string {
	if name != "" && !slices.ContainsFunc(c.sites, func(s string) bool { return strings.EqualFold(s, name) }) {
		c.sites = append(c.sites, name)
	}
	return name
}

// group turns any scope into a site, in a way that keeps whether the device may use the group's VLANs.
func (c *converter) group(g object, earlier []groupEntry) groupEntry {
	entry := groupEntry{Name: g.name()}
	if slices.ContainsFunc(earlier, func(e groupEntry) bool { return strings.EqualFold(e.Name, g.name()) }) {
		entry.Name = fmt.Sprintf("%.80s (%d)", g.name(), g.ID)
		c.warnf("two VLAN groups are named %q, so one is written as %q", g.name(), entry.Name)
	}
	c.groupNames[g.ID] = entry.Name
	scope, scopeType := g.one("scope_id"), g.text("scope_type")
	if scope.ID == 0 || scopeType == "dcim.site" {
		entry.Site = c.site(scope.name())
		return entry
	}
	if slices.ContainsFunc(c.vlans, func(v object) bool { return v.one("group").ID == g.ID && c.offered[v.ID] }) {
		entry.Site = c.device.one("site").name()
	} else {
		entry.Site = c.site("elsewhere")
	}
	c.warnf("VLAN group %q is scoped to the %s %q, which is written as the site %q", g.name(), scopeType, scope.name(), entry.Site)
	return entry
}

// vlan keeps NetBox's ID in two cases: where only that tells the VLAN from a namesake, and where it is
// the VID of another VLAN, so that a mix-up lands where it would in the user's own NetBox.
func (c *converter) vlan(v object) vlanEntry {
	entry := vlanEntry{VID: vidOf(v), Name: v.name(), Site: c.site(v.one("site").name()), Group: c.groupNames[v.one("group").ID]}
	switch status := v.text("status"); status {
	case "active":
	case "reserved", "deprecated":
		entry.Status = status
	default:
		entry.Status = "reserved"
		c.warnf("VLAN %d (%s) has the custom status %q, which is written as reserved", vidOf(v), v.name(), status)
	}
	if c.vids[vidOf(v)] > 1 || c.names[scopedNameOf(v)] > 1 || v.ID != vidOf(v) && c.vids[v.ID] > 0 {
		entry.ID = v.ID
	}
	return entry
}

const heading = `Written by bench import. A scenario uses it with "inventory: PATH".`

func render(file inventoryFile) ([]byte, error) {
	var document yaml.Node
	if err := document.Encode(file); err != nil {
		return nil, err
	}
	document.HeadComment = heading
	oneLinePerObject(&document)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

func oneLinePerObject(mapping *yaml.Node) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		for _, item := range mapping.Content[i+1].Content {
			if mapping.Content[i].Value == "devices" {
				oneLinePerObject(item)
			} else if item.Kind == yaml.MappingNode {
				item.Style = yaml.FlowStyle
			}
		}
	}
}
