package fakenetbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/kinds"
)

func TestWhatTheFakeLacksIsNamedAndChangesNothing(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	before := mustSend(t, server, "GET", "/api/dcim/interfaces/", "").Raw
	for _, c := range []struct{ method, target, body, named string }{
		{"GET", "/api/extras/tags/?content_type_id=1", "", "content_type_id"},
		{"GET", "/api/dcim/interfaces/?ordering=tagged_vlans", "", "tagged_vlans"},
		{"PATCH", "/api/dcim/interfaces/1/?background=true", `{"mtu":9000}`, "background"},
		{"PATCH", "/api/dcim/interfaces/1/", `{"mtu":9000,"mac_address":"00:11:22:33:44:55"}`, "mac_address"},
		{"PATCH", "/api/dcim/interfaces/", `[{"id":1,"mtu":9000},{"id":2,"tx_power":3}]`, "tx_power"},
		{"PATCH", "/api/dcim/interfaces/1/", `{"untagged_vlan":{"name__iexact":"VOICE"}}`, "name__iexact"},
		{"POST", "/api/ipam/aggregates/", `{"prefix":"10.0.0.0/8"}`, "ipam/aggregates"},
		{"GET", "/api/users/users/", "", "users/users"},
	} {
		if got := send(server, c.method, c.target, c.body); got.Code != http.StatusNotImplemented || !strings.Contains(got.Body.String(), c.named) {
			t.Errorf("%s %s %s: %d %s", c.method, c.target, c.body, got.Code, got.Body)
		}
	}
	if mustSend(t, server, "GET", "/api/dcim/interfaces/", "").Raw != before {
		t.Error("the interfaces changed")
	}
}

// serverWithEveryKind holds an object of each kind. One that takes more than a name needs a line here.
func serverWithEveryKind(t *testing.T) *fakenetbox.Server {
	t.Helper()
	server := newServer(t, fakenetbox.Options{OpenExtras: true})
	mustSend(t, server, "PATCH", "/api/dcim/interfaces/1/", `{"tags":[{"name":"a"}],"custom_fields":{"b":1}}`)
	mustSend(t, server, "POST", "/api/dcim/virtual-chassis/", `{"name":"stack","master":1}`)
	mustSend(t, server, "POST", "/api/extras/journal-entries/", `{"assigned_object_type":"dcim.site","assigned_object_id":1,"comments":"c"}`)
	for _, c := range [][2]string{
		{"dcim/locations", `{"name":"a","slug":"a","site":1}`},
		{"dcim/racks", `{"name":"a","site":1}`},
		{"dcim/cables", `{"a_terminations":[{"object_type":"dcim.interface","object_id":1}],"b_terminations":[{"object_type":"dcim.interface","object_id":2}]}`},
		{"virtualization/cluster-types", `{"name":"a","slug":"a"}`},
		{"virtualization/clusters", `{"name":"a","type":1}`},
		{"virtualization/virtual-machines", `{"name":"a","site":1}`},
		{"virtualization/interfaces", `{"name":"a","virtual_machine":1}`},
		{"ipam/prefixes", `{"prefix":"10.0.0.0/8"}`},
		{"ipam/ip-addresses", `{"address":"10.0.0.1/8"}`},
	} {
		mustSend(t, server, "POST", kinds.Path(c[0]).List(), c[1])
	}
	for _, kind := range kinds.All() {
		if mustSend(t, server, "GET", kind.Path.List(), "").Get("count").Int() == 0 {
			mustSend(t, server, "POST", kind.Path.List(), `{"name":"a","slug":"a"}`)
		}
	}
	return server
}

// A filter that is ignored passes every object, both with a value that none has and with its opposite.
func TestNoFilterOfNetBoxIsIgnored(t *testing.T) {
	server := serverWithEveryKind(t)
	for _, kind := range kinds.All() {
		whole := mustSend(t, server, "GET", kind.Path.List()+"?fields=id", "").Raw
		for _, filter := range kind.Filters {
			values := []string{"987654"}
			if filter.Type == kinds.Boolean {
				values = []string{"true", "false"}
			}
			heeded := false
			for _, value := range values {
				heeded = heeded || send(server, "GET", fmt.Sprintf("%s?fields=id&%s=%s", kind.Path.List(), filter.Name, value), "").Body.String() != whole
			}
			if !heeded {
				t.Errorf("%s ignores the filter %s", kind.Path, filter.Name)
			}
		}
	}
}

func TestNoFieldOfNetBoxIsIgnored(t *testing.T) {
	whole := serverWithEveryKind(t)
	for _, path := range []kinds.Path{
		kinds.Sites, kinds.Devices, kinds.Interfaces, kinds.VLANs, kinds.VLANGroups, kinds.DeviceTypes,
		kinds.Roles, kinds.VRFs, kinds.Prefixes, kinds.IPAddresses,
	} {
		for _, field := range kinds.Find(path).Fields {
			if field.ReadOnly {
				continue
			}
			server, value := whole.Clone(), "77"
			if field.Type == kinds.Boolean {
				value = fmt.Sprint(field.Initial() == "false")
			}
			before := mustSend(t, server, "GET", path.Object(1), "").Get(field.Name).Raw
			answer := send(server, "PATCH", path.Object(1), fmt.Sprintf(`{%q:%s}`, field.Name, value))
			if answer.Code == http.StatusOK && mustSend(t, server, "GET", path.Object(1), "").Get(field.Name).Raw == before {
				t.Errorf("%s ignores a write of %s", path, field.Name)
			}
		}
	}
}

func TestInventoryCarriesStacksTagsAndCustomFields(t *testing.T) {
	server := serverOf(t, `{
		"sites": [{"id": 1, "name": "lab"}],
		"virtual_chassis": [{"id": 9, "name": "stack", "master": 1}],
		"devices": [
			{"id": 1, "name": "a", "site": 1, "virtual_chassis": 9, "vc_position": 1},
			{"id": 2, "name": "b", "site": 1, "virtual_chassis": 9, "vc_position": 2}],
		"interfaces": [
			{"id": 1, "device": 1, "name": "ae0", "type": "lag", "tags": ["Core Link"], "custom_fields": {"circuit": "C-17"}},
			{"id": 2, "device": 2, "name": "eth0", "lag": 1}]}`, fakenetbox.Options{})
	got := mustSend(t, server.Clone(), "GET", "/api/dcim/interfaces/?virtual_chassis_member_id=2", "").Get("results.#.[name,tags.#.slug,custom_fields]").Raw
	if want := `[["ae0",["core-link"],{"circuit":"C-17"}],["eth0",[],{"circuit":null}]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOpenExtrasDefinesOnFirstUse(t *testing.T) {
	const body = `{"add_tags":[{"name":"Managed"}],"custom_fields":{"owner":"bot"}}`
	if got := send(newServer(t, fakenetbox.Options{}), "PATCH", "/api/dcim/interfaces/1/", body); got.Code != http.StatusBadRequest {
		t.Errorf("without the option: %d", got.Code)
	}
	got := mustSend(t, newServer(t, fakenetbox.Options{OpenExtras: true}), "PATCH", "/api/dcim/interfaces/1/", body).Get("[tags.#.slug,custom_fields]").Raw
	if want := `[["managed"],{"owner":"bot"}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFirstIDStartsOneSequenceThatNeverRepeats(t *testing.T) {
	server := newServer(t, fakenetbox.Options{FirstID: 5000})
	vlan := mustSend(t, server, "POST", "/api/ipam/vlans/", `{"vid":7,"name":"new"}`).Get("id").Int()
	mustSend(t, server, "DELETE", "/api/ipam/vlans/5000/", "")
	site := mustSend(t, server.Clone(), "POST", "/api/dcim/sites/", `{"name":"new","slug":"new"}`).Get("id").Int()
	if vlan != 5000 || site != 5001 {
		t.Errorf("the IDs are %d and %d", vlan, site)
	}
}
