package world

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/record/trace"
)

// DeviceName is the name of the port's device.
func (s *State) DeviceName(port trace.Port) string {
	device, _ := s.inventory.Device(port.Device)
	return device.Name
}

// PortName reads like "ge-0/0/0 on rtr-lab-01", as the port was seeded. Where
// two devices share the name, it gives the site too.
func (s *State) PortName(id int) string {
	port, ok := s.inventory.Port(id)
	if !ok {
		port, ok = s.knownPort(id)
	}
	if !ok {
		return fmt.Sprintf("interface ID %d", id)
	}
	device, _ := s.inventory.Device(port.Device)
	name := port.Name + " on " + device.Name
	for _, other := range s.inventory.Devices {
		if other.ID != device.ID && strings.EqualFold(other.Name, device.Name) {
			return name + " at " + s.siteName(device.Site)
		}
	}
	return name
}

// VLANName reads like "VLAN 20 (voice)", or "VLAN 20 (voice, site lab)" for one
// that is not global.
func (s *State) VLANName(id int) string {
	vlan, ok := s.knownVLAN(id)
	if !ok {
		return fmt.Sprintf("unknown ID %d", id)
	}
	return "VLAN " + s.label(vlan)
}

func (s *State) label(vlan trace.VLAN) string {
	scope := ""
	if group, grouped := s.inventory.Group(vlan.Group); grouped {
		scope = ", group " + group.Name
	} else if vlan.Site != 0 {
		scope = ", site " + s.siteName(vlan.Site)
	}
	if vlan.Name == "" && scope == "" {
		return strconv.Itoa(vlan.VID)
	}
	return fmt.Sprintf("%d (%s%s)", vlan.VID, vlan.Name, scope)
}

// VLANNames names the first few of the VLANs, and counts the rest.
func (s *State) VLANNames(ids []int) string {
	const most = 3
	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		names = append(names, s.VLANName(id))
	}
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(ids)-most)
	}
	return strings.Join(names, ", ")
}

func (s *State) siteName(id int) string {
	for _, site := range s.inventory.Sites {
		if site.ID == id {
			return site.Name
		}
	}
	return "no site"
}

// ModeName reads like "access mode" or "no mode".
func ModeName(mode string) string {
	if mode == "" {
		return "no mode"
	}
	return mode + " mode"
}

// List writes a set of VLAN IDs by VID, as a switch would: "10, 20-25". A VLAN
// whose VID another has too comes last, with its name.
func (s *State) List(ids []int) string {
	all, holders := s.allVLANs(), map[int]int{}
	for _, vlan := range all {
		holders[vlan.VID]++
	}
	var vids []int
	var shared []string
	for _, vlan := range all {
		if Has(ids, vlan.ID) && holders[vlan.VID] > 1 {
			shared = append(shared, s.label(vlan))
		} else if Has(ids, vlan.ID) {
			vids = append(vids, vlan.VID)
		}
	}
	slices.Sort(vids)
	if parts := append(ranges(vids), shared...); parts != nil {
		return strings.Join(parts, ", ")
	}
	return "none"
}

func ranges(sorted []int) []string {
	var parts []string
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n] == sorted[0]+n {
			n++
		}
		if n < 3 {
			n, parts = 1, append(parts, strconv.Itoa(sorted[0]))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", sorted[0], sorted[n-1]))
		}
		sorted = sorted[n:]
	}
	return parts
}
