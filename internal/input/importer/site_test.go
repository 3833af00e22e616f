package importer_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/fakenetbox"
	"vlanbench/internal/input/importer"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
)

// company has a site hq. Whatever has the description "unrelated" is no part of it.
const company = `
tenants: [retail, {name: office, description: unrelated}]
regions: [{name: europe}, {name: east, parent: europe}, {name: west, description: unrelated}]
sites:
  - {name: Main Hall, slug: bld-12, region: east}
  - {name: annex}
locations: [{name: row-a, site: Main Hall}]
racks: [{name: R1, site: Main Hall, location: row-a, width: 23}, {name: R1, site: annex, id: 9}]
vrfs: [{name: red, rd: '65000:2'}, {name: blue, description: unrelated}]
vlan_groups: [{name: campus, scope: {region: europe}, vid_ranges: 100-199}]
vlans: [{vid: 100, name: staff, group: campus}, {vid: 7, site: annex, description: unrelated}]
clusters: [{name: compute, type: kvm, scope: {site: Main Hall}}]
devices:
  - name: sw-1
    site: Main Hall
    location: row-a
    rack: {name: R1, site: Main Hall}
    position: 10.5
    face: front
    tenant: retail
    custom_fields: {change_freeze: true}
    primary_ip4: {address: 10.0.0.1/24, vrf: red}
    interfaces:
      - {name: eth0, mode: tagged, tagged: [100], speed: 1000000}
      - {name: eth0.100, type: virtual, parent: eth0}
  - {site: Main Hall, virtual_chassis: stack, interfaces: [{name: eth0}]}
  - {name: sw-1, site: annex, rack: {id: 9}, interfaces: [{name: eth0}, {name: eth1, description: unrelated}]}
virtual_machines: [{name: web, site: Main Hall, cluster: compute, vcpus: 2, interfaces: [{name: eth0}]}]
cables:
  - a_terminations: [{interface: {device: {name: sw-1, site: Main Hall}, name: eth0}}]
    b_terminations: [{interface: {device: {name: sw-1, site: annex}, name: eth0}}]
prefixes:
  - {prefix: 10.0.0.0/24, vrf: red, vlan: 100}
  - {prefix: 10.0.0.0/24, vrf: blue, description: unrelated}
  - {prefix: 10.8.0.0/16, scope: {site: Main Hall}, status: container}
  - {prefix: 10.8.1.0/24}
ip_addresses:
  - {address: 10.0.0.1/24, vrf: red, assigned_object: {interface: {device: {name: sw-1, site: Main Hall}, name: eth0.100}}}
  - {address: 10.0.0.2/24, vrf: red, status: reserved}
  - {address: 10.0.0.2/24, vrf: blue, description: unrelated}
  - {address: 10.8.1.5/24}
  - {address: 192.0.2.1/24, assigned_object: {vm_interface: {virtual_machine: web, name: eth0}}}
`

func serving(t testing.TB, state *world.State) *fakenetbox.Server {
	t.Helper()
	server, err := fakenetbox.New(state, fakenetbox.Options{OpenExtras: true})
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// described lists the objects with names in the place of IDs.
func described(s *world.State) (lines []string) {
	for _, e := range s.Entries() {
		object := maps.Clone(e.Object)
		for _, link := range e.Links() {
			object[link.Field.Name] = ""
		}
		for _, link := range e.Links() {
			object[link.Field.Name] += world.Text(s.Value(link.To, "name").Plain() + s.Value(link.To, "address").Plain() + " at " + s.Value(s.Follow(link.To, "site"), "name").Plain())
		}
		if e.Object["description"] != `"unrelated"` {
			lines = append(lines, string(e.Kind)+string(object.Value()))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestASiteComesWithAllThatItRefersTo(t *testing.T) {
	source := load(t, []byte(company))
	client := netbox.NewClient("http://netbox.test", readOnly{t, serving(t, source), strings.NewReplacer()})
	result, err := importer.Site(t.Context(), client, " main hall")
	if err != nil || result.Warnings != nil {
		t.Fatal(err, result.Warnings)
	}
	if diff := cmp.Diff(described(source), described(load(t, result.YAML))); diff != "" || strings.Contains(string(result.YAML), "unrelated") {
		t.Errorf("%s\n%s", diff, result.YAML)
	}
	for _, want := range []string{"slug: bld-12", "tenant: retail", "change_freeze: true"} {
		if !strings.Contains(string(result.YAML), want) {
			t.Errorf("no %q in\n%s", want, result.YAML)
		}
	}
	_, err = importer.Site(t.Context(), client, "bld-13")
	if failure.CauseOf(err) != failure.BadInput || !strings.Contains(fmt.Sprint(err), `did you mean "bld-12"`) {
		t.Errorf("a misspelt site gave %v", err)
	}
}

func TestWhatCannotBeHeldOrSeenIsNamed(t *testing.T) {
	fake := serving(t, load(t, []byte(company)))
	restricted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/tenants/") || strings.Contains(r.URL.Path, "/ip-addresses/") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fake.ServeHTTP(w, r)
	})
	client := netbox.NewClient("http://netbox.test", readOnly{t, restricted, strings.NewReplacer(
		`"platform":null`, `"platform":{"id":3,"name":"junos"}`, `"power_port_count":0`, `"power_port_count":2`,
		`"local_context_data":null`, `"local_context_data":{"snmp":"hunter2"}`, `"object_type":"dcim.interface"`, `"object_type":"dcim.frontport"`,
	)})
	result, err := importer.Device(t.Context(), client, "sw-1", "bld-12")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{
		"left out power ports of device sw-1",
		"the token may not view ipam/ip-addresses, so they are missing or incomplete",
		"the token may not view tenancy/tenants, so they are missing or incomplete",
		"the token may not view tenant retail, so only its name is kept",
		fmt.Sprintf("left out cable #%d, since the file cannot hold its a_terminations", fake.State().All("dcim/cables")[0].ID),
		"left out local_context_data of device sw-1",
		"left out platform of device sw-1",
		"left out primary_ip4 of device sw-1",
	}, result.Warnings); diff != "" {
		t.Error(diff)
	}
	if load(t, result.YAML); strings.Contains(string(result.YAML), "hunter2") || !strings.Contains(string(result.YAML), "tenant: retail") {
		t.Errorf("got\n%s", result.YAML)
	}
}
