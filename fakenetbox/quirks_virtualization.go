package fakenetbox

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func virtualizationQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{
		kinds.ClusterTypes: {bytewise: true, rank: byBytes},
		kinds.Clusters: {
			readers: map[string]func(*form, *column){"scope_type": readPairType},
			computed: map[string]computation{
				"allocated_vcpus": allocated("vcpus"), "allocated_memory": allocated("memory"), "allocated_disk": allocated("disk"),
			},
		},
		kinds.VirtualMachines: {
			computed: map[string]computation{"interface_count": countOf(backReference{kinds.VMInterfaces, "virtual_machine"})},
			inLink:   bareLink,
			filters: map[string]filter{
				"q": searchFilter(func(db *store, machine object, q string) bool {
					return db.mentions(q, machine, "name", "description", "comments", "serial") || db.isPrimaryHost(machine, q)
				}),
				"name":               caseless(fieldFilter("name")),
				"mac_address":        noMACAddress,
				"local_context_data": flagFilter(func(machine object) bool { return machine.fields["local_context_data"] != "" }),
				"has_primary_ip":     flagFilter(hasPrimaryIP),
			},
			readers: map[string]func(*form, *column){"vcpus": decimalReader(6, 2, 0.01)},
		},
		kinds.VMInterfaces: {
			rank:    rankPort,
			inLink:  append([]string{"virtual_machine"}, bareLink...),
			reverse: map[string]backReference{"bridge_interfaces": {kinds.VMInterfaces, "bridge"}, "child_interfaces": {kinds.VMInterfaces, "parent"}},
			filters: vlanPortFilters(),
			lacks:   []string{"mac_address"},
		},
	}
}

// allocated adds up a field of a cluster's virtual machines. It is null if none has it.
func allocated(field string) computation {
	return func(db *store, cluster object) world.Value {
		machines := db.objects(db.referring(cluster.Ref, backReference{kinds.VirtualMachines, "cluster"}))
		machines = slices.DeleteFunc(machines, func(machine object) bool { return machine.fields[field] == "" })
		if len(machines) == 0 {
			return world.Null
		}
		hundredths := 0
		for _, machine := range machines {
			hundredths += int(machine.fields[field].Float()*100 + 0.5)
		}
		if machines[0].model.named[field].Type == kinds.Decimal {
			return world.Decimal(float64(hundredths) / 100)
		}
		return world.Number(hundredths / 100)
	}
}
