package importer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/fakenetbox"
	"vlanbench/internal/input/importer"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
	"vlanbench/netbox"
)

// readOnly fails the test on a write. It can reword answers, for what the fake cannot hold.
type readOnly struct {
	t       testing.TB
	handler http.Handler
	reword  *strings.Replacer
}

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		r.t.Errorf("sent %s %s", request.Method, request.URL)
	}
	answer := httptest.NewRecorder()
	r.handler.ServeHTTP(answer, request)
	body := r.reword.Replace(answer.Body.String())
	answer.Body.Reset()
	answer.Body.WriteString(body)
	return answer.Result(), nil
}

func fakeOf(t *testing.T, inventory string, options fakenetbox.Options) *fakenetbox.Server {
	t.Helper()
	state, err := fakenetbox.Load([]byte(inventory))
	if err != nil {
		t.Fatal(err)
	}
	server, err := fakenetbox.New(state, options)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func clientOf(t *testing.T, inventory string, rewordings ...string) *netbox.Client {
	t.Helper()
	return netbox.NewClient("http://netbox.test", readOnly{t, fakeOf(t, inventory, fakenetbox.Options{}), strings.NewReplacer(rewordings...)})
}

const campus = `{
	"sites": [{"id": 1, "name": "Zürich HQ", "slug": "hq"}, {"id": 2, "name": "edge"}],
	"devices": [{"id": 1, "name": "sw1", "site": 1}, {"id": 2, "name": "sw1", "site": 2}],
	"vlan_groups": [
		{"id": 1, "name": "access", "scope_type": "dcim.site", "scope_id": 1},
		{"id": 2, "name": "Access", "scope_type": "dcim.site", "scope_id": 2}
	],
	"vlans": [
		{"id": 10, "vid": 10, "name": "mgmt"},
		{"id": 20, "vid": 999, "name": "null", "status": "deprecated"},
		{"id": 21, "vid": 20, "name": "voice, #1: {x}", "group": 1},
		{"id": 22, "vid": 30, "name": "data", "site": 1},
		{"id": 23, "vid": 30, "name": "data"},
		{"id": 24, "vid": 60, "name": "borrowed", "group": 2},
		{"id": 25, "vid": 70, "name": "left behind", "site": 2},
		{"id": 26, "vid": 80, "name": "unrelated", "site": 2}
	],
	"interfaces": [
		{"id": 1, "device": 1, "name": "1/1", "mode": "tagged", "untagged_vlan": 10, "tagged_vlans": [21, 22, 24, 25]},
		{"id": 2, "device": 1, "name": "1.10", "description": "two\nlines"},
		{"id": 3, "device": 2, "name": "other"}
	]
}`

// load reads an imported file as a scenario's inventory.
func load(t testing.TB, imported []byte) *world.State {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "imported.yaml"), imported, 0o600); err != nil {
		t.Fatal(err)
	}
	text := "inventory: ./imported.yaml\nsteps: [{say: hello, means: other, expect: refusal}]\n"
	scenarios, err := scenario.Parse(filepath.Join(folder, "uses-it.yaml"), []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, imported)
	}
	return scenarios[0].Script(1, 0, false).Inventory
}

func TestImportedFileLoadsAsTheDeviceIs(t *testing.T) {
	result, err := importer.Device(t.Context(), clientOf(t, campus), " SW1", "zürich hq")
	if err != nil {
		t.Fatal(err)
	}
	want := `# Written by bench import. A scenario uses it with "inventory: PATH".
manufacturers:
  - {name: Generic}
device_types:
  - {model: Box, manufacturer: Generic}
device_roles:
  - {name: Router}
sites:
  - {name: Zürich HQ, slug: hq}
  - {name: edge}
devices:
  - name: sw1
    device_type: Box
    role: Router
    site: Zürich HQ
    interfaces:
      - {name: 1/1, mode: tagged, untagged_vlan: 10, tagged_vlans: [20, {id: 22}, 60]}
      - {name: "1.10", description: "two\nlines"}
vlan_groups:
  - {name: access, scope: {site: Zürich HQ}}
  - {name: Access (2), slug: access, scope: {site: edge}}
vlans:
  - {vid: 10, name: mgmt}
  - {vid: 999, name: "null", status: deprecated, id: 20}
  - {vid: 20, group: access, name: 'voice, #1: {x}'}
  - {vid: 30, site: Zürich HQ, name: data, id: 22}
  - {vid: 30, name: data, id: 23}
  - {vid: 60, group: Access (2), name: borrowed}
  - {vid: 70, site: edge, name: left behind}
`
	if diff := cmp.Diff(want, string(result.YAML)); diff != "" {
		t.Error(diff)
	}
	wantWarnings := []string{
		`two VLAN groups are named "Access", so one is written as "Access (2)"`,
		"1/1: left out VLAN 70 (left behind), which belongs to the site edge",
	}
	if diff := cmp.Diff(wantWarnings, result.Warnings); diff != "" {
		t.Error(diff)
	}
	loaded := load(t, result.YAML)
	vlans, ports := loaded.All(kinds.VLANs), loaded.All(kinds.Interfaces)
	got := fmt.Sprintf("%s|%s|%s|%d", loaded.Value(vlans[1], "name").Plain(), loaded.Value(vlans[2], "name").Plain(),
		loaded.Key(ports[1]), len(loaded.Referents(ports[0], world.FieldTagged)))
	if want := "null|voice, #1: {x}|1.10|3"; got != want {
		t.Errorf("loaded %s, want %s", got, want)
	}
}

func TestTextInCurlyQuotesLoadsAsItIs(t *testing.T) {
	result, err := importer.Device(t.Context(), clientOf(t, campus, "mgmt", "“mgmt”"), "sw1", "hq")
	if err != nil {
		t.Fatal(err)
	}
	loaded := load(t, result.YAML)
	if got := loaded.Value(loaded.All(kinds.VLANs)[0], "name").Plain(); got != "“mgmt”" {
		t.Errorf("loaded %s", got)
	}
}

func TestACustomStatusDoesNotBecomeActive(t *testing.T) {
	result, err := importer.Device(t.Context(), clientOf(t, campus, `"value":"deprecated"`, `"value":"quarantined"`), "sw1", "hq")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(result.YAML), "status: reserved") || result.Warnings[0] != `VLAN 999: the custom status "quarantined" is written as reserved` {
		t.Errorf("got %q with\n%s", result.Warnings, result.YAML)
	}
	load(t, result.YAML)
}

func TestAStackIsKeptWithItsPortsDetailsAndTheRestIsNamed(t *testing.T) {
	const stack = `{
		"sites": [{"id": 1, "name": "hq"}],
		"virtual_chassis": [{"id": 1, "name": "stack", "master": 2}],
		"devices": [
			{"id": 1, "name": "sw-b", "site": 1, "virtual_chassis": 1, "vc_position": 5},
			{"id": 2, "name": "sw-a", "site": 1, "virtual_chassis": 1, "vc_position": 1}
		],
		"vlans": [{"id": 1, "vid": 10, "name": "mgmt", "description": "out of band"}],
		"interfaces": [
			{"id": 1, "device": 2, "name": "ae0", "type": "lag", "mgmt_only": true},
			{"id": 2, "device": 1, "name": "xe-1/0/0", "type": "10gbase-x-sfpp", "lag": 1, "enabled": false, "mtu": 9216, "label": "07",
				"mgmt_only": true, "tags": ["to-core", "uplink"], "custom_fields": {"circuit": "17", "billed": true, "cost": 3, "zones": "A LIST"}}
		]
	}`
	result, err := importer.Device(t.Context(), clientOf(t, stack, `"A LIST"`, `["a"]`), "sw-b", "")
	if err != nil {
		t.Fatal(err)
	}
	loaded := load(t, result.YAML)
	ports := loaded.All(kinds.Interfaces)
	slices.Reverse(ports)
	want := world.Object{
		"device": world.Number(loaded.All(kinds.Devices)[0].ID), "name": `"xe-1/0/0"`, "type": `"10gbase-x-sfpp"`, "lag": world.Number(ports[0].ID),
		"mgmt_only": "true", "enabled": "false", "mtu": "9216", "label": `"07"`, "tags": `["to-core","uplink"]`,
		"custom_fields.circuit": `"17"`, "custom_fields.billed": "true", "custom_fields.cost": "3",
	}
	if master := loaded.Follow(ports[1], "device", "virtual_chassis", "master"); !cmp.Equal(loaded.Object(ports[1]), want) || loaded.Key(master) != "sw-a" {
		t.Errorf("loaded %+v from\n%s", loaded.Entries(), result.YAML)
	}
	if diff := cmp.Diff([]string{"left out custom_fields.zones of interface xe-1/0/0"}, result.Warnings); diff != "" {
		t.Error(diff)
	}
}

func TestEveryPageIsRead(t *testing.T) {
	var more strings.Builder
	for vid := 1000; vid < 3100; vid++ {
		fmt.Fprintf(&more, `{"id": %d, "vid": %d, "name": "v%[2]d"},`, 5000+vid, vid)
	}
	inventory := strings.Replace(campus, `"vlans": [`, `"vlans": [`+more.String(), 1)
	result, err := importer.Device(t.Context(), clientOf(t, inventory), "sw1", "hq")
	if err != nil {
		t.Fatal(err)
	}
	if got := len(load(t, result.YAML).All(kinds.VLANs)); got != 2107 || !slices.Contains(result.Counts, "vlans: 2107") {
		t.Errorf("loaded %d VLANs and counted %q, want 2107", got, result.Counts)
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	locked := fakeOf(t, campus, fakenetbox.Options{Token: "secret"})
	loginPage := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") })
	serve := func(h http.Handler) *netbox.Client {
		return netbox.NewClient("http://netbox.test", readOnly{t, h, strings.NewReplacer()})
	}
	for _, test := range []struct {
		client           *netbox.Client
		name, site, want string
		code             failure.Cause
	}{
		{clientOf(t, campus), "sw1", "", "in the sites hq, edge; choose one with --site", failure.BadInput},
		{clientOf(t, campus), "sw1", "edgy", `did you mean "edge"`, failure.BadInput},
		{clientOf(t, campus), "sw9", "", `no device named "sw9"`, failure.BadInput},
		{clientOf(t, campus), " ", "", "name is empty", failure.BadInput},
		{serve(locked), "sw1", "", "NETBOX_TOKEN needs permission", failure.ServiceDown},
		{serve(http.NotFoundHandler()), "sw1", "", "base path", failure.ServiceDown},
		{serve(loginPage), "sw1", "", "not a list from NetBox", failure.ServiceDown},
	} {
		_, err := importer.Device(t.Context(), test.client, test.name, test.site)
		if code := failure.CauseOf(err); code != test.code || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got cause %d, %v; want cause %d, %q", code, err, test.code, test.want)
		}
	}
}
