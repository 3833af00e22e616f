package fakenetbox_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/kinds"
)

func TestGraphQL(t *testing.T) {
	server := newServer(t, fakenetbox.Options{})
	mustSend(t, server, "PATCH", "/api/dcim/interfaces/1/", `{"tagged_vlans":[2,1]}`)
	for _, c := range []struct{ query, variables, want string }{
		{
			`query($port: String!) { device_list(filters: {name: {i_exact: "RTR-LAB-01"}}) {
				interfaces(filters: {name: {exact: $port}}) { id mode tagged_vlans { vid } ip_addresses { address } } } }`,
			`{"port":"ge-0/0/0"}`,
			`200 {"data":{"device_list":[{"interfaces":[{"id":"1","mode":"tagged","tagged_vlans":[{"vid":10},{"vid":20}],"ip_addresses":[]}]}]}}`,
		},
		{
			`query($f: VLANFilter, $no: Boolean!) { a: vlan_list(filters: $f) { ...F name @skip(if: $no) } } fragment F on VLANType { vid }`,
			`{"f":{"vid":{"comparison_lookup":{"lt":11}}},"no":true}`, `200 {"data":{"a":[{"vid":10}]}}`,
		},
		{`{ vlan(id: 99) { id } }`, "null", `200 {"data":null,"errors":[{"message":"VLAN matching query does not exist."`},
		{`{ vlan_list { nope } }`, "null", `200 {"data":null,"errors":[{"message":"Cannot query field 'nope' on type 'VLANType'.`},
		{`mutation { x }`, "null", `200 {"data":null,"errors":[`},
		{`{ vlan_list(filters: {l2vpn_terminations: {id: {exact: 1}}}) { id } }`, "null", `501 {"detail":"The fake NetBox does not support the GraphQL filter \"l2vpn_terminations\"`},
		{`{ interface_list { _name } }`, "null", `501 {"detail":"The fake NetBox does not support the GraphQL field \"_name\"`},
		{"{ device_list {" + strings.Repeat("interfaces { device {", 20) + strings.Repeat("x", 5000) + ": id" + strings.Repeat("}", 42), "null", "501 "},
	} {
		answer := send(server, "POST", "/graphql/", fmt.Sprintf(`{"query":%q,"variables":%s}`, c.query, c.variables))
		if got := fmt.Sprint(answer.Code, " ", answer.Body); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\ngot  %.300s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestEveryGraphQLFieldIsAnsweredOrNamed(t *testing.T) {
	server := serverWithEveryKind(t)
	query := func(text string) *httptest.ResponseRecorder {
		return send(server, "POST", "/graphql/", fmt.Sprintf(`{"query":%q}`, text))
	}
	for _, kind := range kinds.All() {
		root := strings.ReplaceAll(strings.ToLower(kind.Noun), " ", "_") + "_list"
		if kind.Path == kinds.Changes {
			continue // it is reached only from the object that changed
		}
		if kind.Path == kinds.VMInterfaces {
			root = "vm_interface_list" // its noun is that of a device's interface
		}
		described := query(`{ __type(name: "` + kind.Model + `Type") { fields { name type { kind ofType { kind ofType { ofType { kind } } } } } } }`)
		fields := gjson.Get(described.Body.String(), "data.__type.fields").Array()
		if len(fields) == 0 {
			t.Errorf("%s has no fields: %s", kind.Model, described.Body)
		}
		for _, field := range fields {
			name, selection := field.Get("name").Str, ""
			if types := field.Get("type").Raw; strings.Contains(types, "OBJECT") || strings.Contains(types, "UNION") {
				selection = "{ __typename }"
			}
			answer := query(fmt.Sprintf("{ rows: %s { %s %s } }", root, name, selection))
			answered := gjson.Valid(answer.Body.String()) && gjson.Get(answer.Body.String(), "data.rows.0."+name).Exists()
			if !answered && (answer.Code != http.StatusNotImplemented || !strings.Contains(answer.Body.String(), name)) {
				t.Errorf("%s.%s: %d %.200s", kind.Model, name, answer.Code, answer.Body)
			}
		}
	}
}
