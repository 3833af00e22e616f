package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

var small = &netbox{byModel: map[string]kinds.Path{"site": kinds.Sites, "vrf": "ipam/vrfs"}}

func TestFields(t *testing.T) {
	kind := &kinds.Kind{}
	err := small.addFields(kind, gjson.Parse(`{
		"vrf": {"allOf": [{"$ref": "#/components/schemas/BriefVRF"}], "nullable": true},
		"sites": {"type": "array", "items": {"$ref": "#/components/schemas/NestedSite"}},
		"scope_type": {"type": "string"},
		"scope_id": {"type": "integer", "minimum": 0, "maximum": 9223372036854775807},
		"dns_name": {"oneOf": [{"type": "string", "maxLength": 255}, {"type": "string", "maxLength": 0}]},
		"role": {"type": "object", "properties": {"value": {"enum": ["vip"], "description": "* \u0060vip\u0060 - VIP"}}}
	}`), gjson.Parse(`{"properties": {"role": {"nullable": true}}}`), gjson.Parse(`{"dns_name": {"required": true}}`))
	want := []kinds.Field{
		{Name: "vrf", Type: kinds.Reference, To: "ipam/vrfs", Nullable: true},
		{Name: "sites", Type: kinds.References, To: kinds.Sites},
		{Name: "scope_type", Type: kinds.ObjectType},
		{Name: "scope_id", Type: kinds.Integer, TypeField: "scope_type"},
		{Name: "dns_name", Type: kinds.Text, Max: 255, Required: true},
		{Name: "role", Type: kinds.Choice, Nullable: true, Choices: kinds.Choices{{Value: "vip", Label: "VIP"}}},
	}
	if diff := cmp.Diff(want, kind.Fields); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestEveryFilterOfIDsNeedsItsCollection(t *testing.T) {
	kind := &kinds.Kind{}
	err := small.addFilters(kind, gjson.Parse(`[
		{"name": "limit", "schema": {"type": "integer"}},
		{"name": "present_in_vrf_id", "schema": {"type": "string"}},
		{"name": "site", "schema": {"type": "array", "items": {"type": "string"}}}, {"name": "site__n"},
		{"name": "site_id", "schema": {"type": "array", "items": {"type": "integer"}}}, {"name": "site_id__n"},
		{"name": "export_target_id", "schema": {"type": "array", "items": {"type": "integer"}}}, {"name": "export_target_id__n"}
	]`))
	want := []kinds.Filter{
		{Name: "present_in_vrf_id", Type: kinds.Reference, To: "ipam/vrfs"},
		{Name: "site", Type: kinds.Key, To: kinds.Sites, Lookups: []string{"n"}},
		{Name: "site_id", Type: kinds.Reference, To: kinds.Sites, Lookups: []string{"n"}},
	}
	if diff := cmp.Diff(want, kind.Filters[:len(want)]); diff != "" {
		t.Error(diff)
	}
	if err == nil || !strings.Contains(err.Error(), "?export_target_id=") {
		t.Errorf("got %v", err)
	}
}
