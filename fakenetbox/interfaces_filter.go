package fakenetbox

import (
	"slices"
	"strings"
)

func portFilters() map[string]filter[*port] {
	deviceByName, deviceByID := textFilter((*device).String), numberFilter(idOf[*device])
	filters := map[string]filter[*port]{
		"q":         searchFilter(func(p *port, q string) bool { return mentions(q, p.name, p.label, p.description) }),
		"name":      textFilter(func(p *port) string { return p.name }),
		"mode":      choiceFilter(portModes, func(p *port) string { return p.mode }, (*port).modeIsNull),
		"kind":      searchFilter((*port).isOfKind),
		"lag_id":    idFilter(hasID(portRows), func(p *port) int { return idOf(p.lag) }),
		"parent_id": idFilter(hasID(portRows), func(p *port) int { return idOf(p.parent) }),
		"bridge_id": idFilter(hasID(portRows), func(p *port) int { return idOf(p.bridge) }),
		"cabled":    flagFilter(never[*port]),
		"connected": flagFilter(never[*port]),
		"occupied":  flagFilter(func(p *port) bool { return p.markConnected }),
		"vlan": decimalFilter(func(p *port, vid int) bool {
			return p.carries(func(v *vlan) bool { return v.vid == vid })
		}),
		"vlan_id": decimalFilter(func(p *port, id int) bool {
			return p.carries(func(v *vlan) bool { return v.id == id })
		}),
		"device_status": choiceFilter(deviceKind.Field("status").Choices, func(p *port) string { return plainText(p.device, "status") }, nil),

		"virtual_chassis_member":              memberFilter(deviceByName, false),
		"virtual_chassis_member_id":           memberFilter(deviceByID, false),
		"virtual_chassis_member_or_master":    memberFilter(deviceByName, true),
		"virtual_chassis_member_or_master_id": memberFilter(deviceByID, true),
	}
	withRelation(filters, "device", deviceRows, (*device).String, func(p *port) *device { return p.device })
	withRelation(filters, "site", siteRows, (*site).key, func(p *port) *site { return p.device.site })
	withRelation(filters, "device_type", deviceTypeRows, (*entry).String, func(p *port) *entry { return p.device.deviceType })
	withRelation(filters, "device_role", roleRows, (*entry).key, func(p *port) *entry { return p.device.role })
	withRelation(filters, "virtual_chassis", chassisRows, (*chassis).String, func(p *port) *chassis { return p.device.chassis })
	return filters
}

// memberFilter selects the ports of the devices that pass a filter, and the ports of the other members
// of their virtual chassis but for those for management. With masterOnly, only a master brings in the others.
func memberFilter(deviceFilter filter[*device], masterOnly bool) filter[*port] {
	return func(c condition) (func(*port) bool, string) {
		named, problem := deviceFilter(c)
		if named == nil {
			return nil, problem
		}
		chosen := c.devices.where(named)
		return func(p *port) bool {
			return slices.ContainsFunc(chosen, func(d *device) bool {
				stacked := d.chassis != nil && d.chassis == p.device.chassis && (!masterOnly || d.chassis.master == d)
				return p.device == d || stacked && !p.mgmtOnly
			})
		}, ""
	}
}

func (p *port) isOfKind(name string) bool {
	switch strings.ToLower(name) {
	case "physical":
		return !p.isVirtual() && !p.isWireless()
	case "virtual":
		return p.isVirtual()
	case "wireless":
		return p.isWireless()
	}
	return false
}
