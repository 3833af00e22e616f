package world

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

var virtualizationHabits = map[kinds.Path]habits{
	kinds.Clusters: {check: checkCluster, saved: moveClusterMachines},
	kinds.VirtualMachines: {
		check: inTurn(checkMachinePlace, checkHostAddresses), saving: inheritSite,
		clashes: map[string]clash{"name,cluster,tenant": {problem: "Virtual machine name must be unique per cluster and tenant.", foldCase: true}},
	},
	kinds.VMInterfaces: {check: checkVMPort, uniqueLast: true, saving: dropStrayVLANs},
}

// placeOfCluster gives the site and the location of a cluster's scope. Either may be zero.
func (s *State) placeOfCluster(cluster Ref) (site, location Ref) {
	switch scope := s.Follow(cluster, "scope_id"); scope.Kind {
	case kinds.Sites:
		return scope, Ref{}
	case kinds.Locations:
		return s.Follow(scope, "site"), scope
	}
	return Ref{}, Ref{}
}

func checkCluster(w *write) {
	site, location := w.placeOfCluster(w.ref)
	hostsOutside := func(field string, place Ref) int {
		return len(collect.If(w.referring(w.ref, kinds.Devices, "cluster"), func(host Ref) bool { return place.ID != 0 && w.Follow(host, field) != place }))
	}
	isTwin := func(other Ref) bool {
		theirs, _ := w.placeOfCluster(other)
		return other != w.ref && site.ID != 0 && theirs == site && w.Value(other, "name") == w.value("name")
	}
	switch scope := kinds.OfType(w.value("scope_type").Plain()); {
	case scope != nil && !w.has("scope_id"):
		w.fail(WholeObject, "Please select a %s.", strings.ToLower(scope.Model))
	case hostsOutside("site", site) > 0:
		w.fail("scope", "%d devices are assigned as hosts for this cluster but are not in site %s", hostsOutside("site", site), w.Display(site))
	case hostsOutside("location", location) > 0:
		w.fail("scope", "%d devices are assigned as hosts for this cluster but are not in location %s", hostsOutside("location", location), w.Display(location))
	case slices.ContainsFunc(w.Having(kinds.Clusters, "name", w.value("name")), isTwin):
		w.fail(WholeObject, "Cluster with this Site and Name already exists.")
	}
}

// moveClusterMachines puts a cluster's virtual machines in its site. NetBox logs none of that.
func moveClusterMachines(w *write) {
	if site, _ := w.placeOfCluster(w.ref); site.ID != 0 {
		for _, machine := range w.referring(w.ref, kinds.VirtualMachines, "cluster") {
			w.put(machine, "site", Number(site.ID))
		}
	}
}

func checkMachinePlace(w *write) {
	site, cluster, host := w.referent("site"), w.referent("cluster"), w.referent("device")
	clusterSite, _ := w.placeOfCluster(cluster)
	isTwinOnHost := func(other Ref) bool {
		return other != w.ref && w.Value(other, "cluster") == Null && w.Follow(other, "device") == host && w.Value(other, "tenant") == w.value("tenant")
	}
	switch hostCluster := w.Follow(host, "cluster"); {
	case cmp.Or(site, cluster, host).ID == 0:
		w.fail(WholeObject, "A virtual machine must be assigned to a site, cluster, or device.")
	case site.ID != 0 && clusterSite.ID != 0 && clusterSite != site:
		w.fail("cluster", "The selected cluster (%s) is not assigned to this site (%s).", w.Display(cluster), w.Display(site))
	case host.ID == 0:
	case site.ID != 0 && w.Follow(host, "site") != site:
		w.fail("site", "The selected device (%s) is not assigned to this site (%s).", w.Display(host), w.Display(site))
	case cluster.ID == 0 && hostCluster.ID != 0:
		w.fail("cluster", "Must specify the assigned device's cluster (%s) when assigning host device %s.", w.Display(hostCluster), w.Display(host))
	case cluster != hostCluster:
		w.fail("device", "The selected device (%s) is not assigned to this cluster (%s).", w.Display(host), w.Display(cluster))
	case cluster.ID == 0 && slices.ContainsFunc(w.Having(kinds.VirtualMachines, "name", w.value("name")), isTwinOnHost):
		w.fail(WholeObject, "Virtual machine name must be unique per device and tenant.")
	}
}

// inheritSite gives a virtual machine without a site that of its cluster, or else of its host.
func inheritSite(w *write) {
	site, _ := w.placeOfCluster(w.referent("cluster"))
	if site = cmp.Or(site, w.Follow(w.ref, "device", "site")); site.ID != 0 && !w.has("site") {
		w.put(w.ref, "site", Number(site.ID))
	}
}

const sameSiteAsMachine = "must belong to the same site as the interface's parent virtual machine, or it must be global."

// checkVMPort, unlike checkPort, takes VLANs that the mode has no place for.
func checkVMPort(w *write) {
	machine, parent, bridge, untagged := w.referent("virtual_machine"), w.referent("parent"), w.referent("bridge"), w.referent(FieldUntagged)
	elsewhere := func(field string) {
		w.fail(field, "The selected %s interface (%s) belongs to a different virtual machine (%s).",
			field, w.Display(w.referent(field)), w.Display(w.Follow(w.ref, field, "virtual_machine")))
	}
	switch stray := w.strayTagged(Ref{kinds.VirtualMachines, cmp.Or(w.before["virtual_machine"], w.value("virtual_machine")).Int()}); {
	case stray.ID != 0:
		w.fail(FieldTagged, "VLAN %s %s", w.Display(stray), sameSiteAsMachine)
	case w.has("qinq_svlan") && w.Mode(w.ref) != ModeQinQ:
		w.fail("qinq_svlan", "Only Q-in-Q interfaces may specify a service VLAN.")
	case parent == w.ref:
		w.fail("parent", "An interface cannot be its own parent.")
	case parent.ID != 0 && w.Follow(parent, "virtual_machine") != machine:
		elsewhere("parent")
	case bridge == w.ref:
		w.fail("bridge", "An interface cannot be bridged to itself.")
	case bridge.ID != 0 && w.Follow(bridge, "virtual_machine") != machine:
		elsewhere("bridge")
	case w.atOtherSite(untagged, machine):
		w.fail(FieldUntagged, "The untagged VLAN (%s) %s", w.Display(untagged), sameSiteAsMachine)
	}
}

// dropStrayVLANs also clears, without a word, the untagged VLAN of a port that has no mode.
func dropStrayVLANs(w *write) {
	if dropStrayTagged(w); w.Mode(w.ref) == "" {
		w.put(w.ref, FieldUntagged, Null)
	}
}
