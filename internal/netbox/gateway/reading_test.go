package gateway

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestGivenSaysWhatNetBoxTakesEachNumberFor(t *testing.T) {
	for request, want := range map[string]string{
		"GET " + portsPath + "?vlan=20,30&vlan_id=412&device_id=11&id=1&id=2&id__gt=5&vid=7": "device_id [11] dcim/devices; id [1 2] dcim/interfaces; " +
			"id__gt [5]; vid [7]; vlan [20 30] ipam/vlans key; vlan_id [412] ipam/vlans",
		"GET " + vlansPath + "?vid=20&name=voice": "name []; vid [20] ipam/vlans key",
		"GET /api/circuits/circuits/?id=3":        "id [3]",
		"PATCH " + trunkPath + ` {"tagged_vlans":[1],"mtu":9000,"tagged_vlans":["20,30",{"id":20},{"vid":40}]}`: "101.tagged_vlans [20 30 20] ipam/vlans; 101.mtu [9000]",
		"PATCH " + portsPath + ` [{"id":"102","untagged_vlan":20}]`:                                             "102.id [102]; 102.untagged_vlan [20] ipam/vlans",
		"POST " + vlansPath + ` {"vid":60,"site":1}`:                                                            "0.vid [60] ipam/vlans key; 0.site [1] dcim/sites",
		`POST /api/extras/journal-entries/ {"assigned_object_id":11,"assigned_object_type":"dcim.device"}`:      "0.assigned_object_id [11] dcim/devices; 0.assigned_object_type []",
		"PATCH " + trunkPath + ` {"tagged_vlans":[41`:                                                           "",
	} {
		var got []string
		for _, given := range open(t).request(request).Op.Given {
			words := fmt.Sprintf("%s %v %s", given.Name, given.Numbers, given.Kind)
			if given.InBody {
				words = fmt.Sprintf("%d.%s", given.Of, words)
			}
			if given.AsKey {
				words += " key"
			}
			got = append(got, strings.TrimSpace(words))
		}
		check(t, request, strings.Join(got, "; "), want)
	}
}

// speltShown writes "vlans.tagged_vlans [413]; …".
func speltShown(shown []trace.Shown) string {
	var list []string
	for _, s := range shown {
		_, collection, _ := strings.Cut(string(s.Kind), "/")
		list = append(list, fmt.Sprintf("%s.%s %v", collection, s.Via, s.IDs))
	}
	return strings.Join(list, "; ")
}

func TestShownHoldsTheIDsOfAnAnswer(t *testing.T) {
	const graphQL = "POST /graphql/ "
	for request, want := range map[string]string{
		"GET " + portsPath:                                                                       "interfaces. [101 102]; devices.device [11]; vlans.untagged_vlan [414]; vlans.tagged_vlans [412 413]",
		"GET " + vlansPath + "?vid=20&fields=url":                                                "vlans. [412]",
		"GET " + vlansPath + "?vid=30&fields=display_url":                                        "vlans. [413]",
		"GET " + vlansPath + "?fields=vid,name":                                                  "",
		"GET " + vlansPath + "9/":                                                                "",
		"GET /api/core/object-changes/?fields=changed_object_id":                                 "",
		"GET /api/core/object-changes/?fields=changed_object_type,prechange_data":                "devices.device [11]; vlans.untagged_vlan [414]; vlans.tagged_vlans [413]",
		"GET /api/core/object-changes/?fields=postchange_data":                                   "devices.device [11]; vlans.untagged_vlan [414]; vlans.tagged_vlans [412 413]",
		graphQL + `{"query":"{interface_list{id mtu description device{id} tagged_vlans{id}}}"}`: "interfaces. [101 102]; devices.device [11]; vlans.tagged_vlans [412 413]",
		graphQL + `{"query":"{ports:interface_list{key:id untagged_vlan{id}}}"}`:                 ". [101 102]; vlans.untagged_vlan [414]",
	} {
		r := open(t)
		r.patch(trunkPath, `{"tagged_vlans":[412,413],"description":"\\\"id\":7}\\"}`, "")
		r.patch(portsPath+"102/", `{"description":"8"}`, "")
		x := r.request(strings.Replace(request, "changes/?", "changes/?changed_object_id=101&", 1))
		got := strings.Split(speltShown(x.Shown), "; ")
		slices.Sort(got)
		check(t, request, got, slices.Sorted(strings.SplitSeq(want, "; ")))
	}
}

func TestShownInEndsOnAnyText(t *testing.T) {
	const whole = `{"results":[{"id":1,"name":"a\"\\","device":{"id":2}},[}],{{"id":}]}`
	for _, target := range []string{portsPath, "/graphql/"} {
		for end := range len(whole) + 1 {
			ShownIn(&trace.Exchange{Target: target, Status: 200, Response: `{"data":` + whole[:end]})
		}
	}
	check(t, "shown", speltShown(ShownIn(&trace.Exchange{Target: portsPath, Status: 200, Response: whole})), "interfaces. [1]; devices.device [2]")
}

func BenchmarkShownIn(b *testing.B) {
	x := open(b).request("GET " + portsPath)
	b.SetBytes(int64(len(x.Response)))
	for b.Loop() {
		ShownIn(x)
	}
}
