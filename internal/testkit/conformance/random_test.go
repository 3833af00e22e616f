package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the random requests")
	steps = flag.Int("steps", 150, "number of random requests")
)

func TestRandomRequests(t *testing.T) {
	p := newPair(t)
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	statuses := map[int]int{}
	for step := range *steps {
		r := g.request()
		answer, agree := p.compare(t, r)
		if !agree && r.method != "GET" {
			t.Fatalf("stopping at step %d of seed %d, since the two may now hold different data", step, *seed)
		}
		statuses[answer.Status]++
	}
	p.compare(t, request{method: "GET", target: "dcim/interfaces/"})
	p.compare(t, request{method: "GET", target: changesOf(portNames...) + "&limit=0"})
	t.Logf("answers by status: %v", statuses)
}

var (
	portNames = []string{"<trunk>", "<member>", "<access>", "<all>", "<bare>", "<qinq>", "<lab-port>", "<edge-port>"}
	vlanNames = []string{
		"<mgmt>", "<voice>", "<data>", "<edge-data>", "<guest>", "<edge-guest>", "<both>",
		"<future>", "<legacy>", "<twin-a>", "<twin-b>", "<carrier>",
	}
)

// changesOf leaves out the seeding, which the fake's change log does not have.
func changesOf(ports ...string) string {
	return "core/object-changes/?action=update&changed_object_type=dcim.interface&changed_object_id=" +
		strings.Join(ports, "&changed_object_id=")
}

// generator makes requests that are mostly sensible, with the slips that models make.
type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

// some joins up to limit values of next.
func (g generator) some(limit int, separator string, next func() string) string {
	parts := make([]string, g.IntN(limit+1))
	for i := range parts {
		parts[i] = next()
	}
	return strings.Join(parts, separator)
}

func (g generator) request() request {
	switch n := g.IntN(100); {
	case n < 18:
		return request{method: "GET", target: "ipam/vlans/?" + g.some(3, "&", g.vlanFilter) + g.view() + g.page("vid", "name", "site")}
	case n < 36:
		return request{method: "GET", target: "dcim/interfaces/?" + g.some(3, "&", g.portFilter) + g.view() + g.page("name", "mode", "device")}
	case n < 42:
		return request{method: "GET", target: "dcim/devices/?" + g.some(2, "&", g.deviceFilter) + g.view() + g.page("name", "site")}
	case n < 48:
		return request{method: "GET", target: "dcim/interfaces/" + g.one(portNames...) + "/?" + g.some(1, "", g.portFilter) + g.view()}
	case n < 52:
		return request{method: "GET", target: changesOf(g.one(portNames...)) + "&limit=2"}
	case n < 56:
		body := fmt.Sprintf(`{"status":%q}`, g.one("active", "reserved", "deprecated", "gone"))
		return request{method: "PATCH", target: "ipam/vlans/" + g.one(vlanNames...) + "/", body: body}
	case n < 62:
		item := func() string { return `{"id":` + g.one(portNames...) + "," + g.portField() + "}" }
		return request{method: "PATCH", target: "dcim/interfaces/", body: "[" + g.some(3, ",", item) + "]"}
	}
	return request{
		method: "PATCH", target: "dcim/interfaces/" + g.one(portNames...) + "/" + g.one("", "", "", "", "?fields=id,mode", "?omit=mode"),
		body:    "{" + g.portField() + g.one("", ","+g.portField(), ","+g.portField()+`,"changelog_message":"why"`) + "}",
		ifMatch: g.one("", "", "", "", "latest", "first"),
	}
}

func (g generator) vlan() string {
	if g.IntN(12) == 0 {
		return g.one(`10`, `20`, `2000000000`, `0`, `-1`, `"<voice>"`, `<voice>.5`, `"voice"`, `null`, `true`, `{"id":<mgmt>}`, `{"vid":30}`, `[<mgmt>]`)
	}
	return g.one(vlanNames...)
}

func (g generator) portField() string {
	switch n := g.IntN(20); {
	case n < 8:
		return `"tagged_vlans":[` + g.some(4, ",", g.vlan) + "]"
	case n < 13:
		return `"mode":` + g.one(`"tagged"`, `"tagged"`, `"tagged"`, `"access"`, `"tagged-all"`, `"q-in-q"`, `""`, `null`, `"trunk"`)
	case n < 16:
		return `"untagged_vlan":` + g.one(g.vlan(), g.vlan(), "null")
	}
	return g.one(`"qinq_svlan":null`, `"qinq_svlan":<carrier>`, `"enabled":false`, `"enabled":true`, `"mtu":9000`,
		`"description":"spare"`, `"description":""`, `"tagged_vlans":null`, `"vlans":[20]`)
}

func (g generator) vlanFilter() string {
	return g.one(
		"vid"+g.one("", "", "__n", "__gte", "__lt", "__in")+"="+g.one("10", "20", "30", "90", "7", "", "x"),
		"name"+g.one("", "__ie", "__ic", "__nisw", "__iew")+"="+g.one("voice", "data", "Data", "twin", "guest", ""),
		"status"+g.one("", "__n")+"="+g.one("active", "active", "reserved", "deprecated", "Active"),
		"site"+g.one("", "__n")+"="+g.one("lab", "edge", "null", "LAB"),
		"group_id="+g.one("<lab-vlans>", "<anywhere>", "null"),
		"available_on_device="+g.one("<router>", "<edge-switch>", "rtr-lab-01", ""),
		"interface_id="+g.one(portNames...),
		"id="+g.one(vlanNames...),
		"q="+g.one("20", "GUEST", "a", "phones"),
		"vlan_id=20",
	)
}

func (g generator) portFilter() string {
	return g.one(
		"device="+g.one("rtr-lab-01", "rtr-lab-01", "sw2", "SW2", "nope"),
		"device_id"+g.one("", "__n")+"="+g.one("<router>", "<lab-switch>", "2000000000"),
		"name"+g.one("", "__ie", "__isw", "__n")+"="+g.one("ge-0/0/0", "gi0/1", "Gi0/1", "ge", ""),
		"mode"+g.one("", "__n")+"="+g.one("tagged", "access", "q-in-q", "null", "trunk"),
		"vlan="+g.one("20", "30", "100"),
		"vlan_id="+g.one(vlanNames...),
		"site="+g.one("lab", "edge"),
		"enabled="+g.one("true", "False", "maybe"),
		"q="+g.one("uplink", "0/0", "spare"),
		"device_name=sw2",
	)
}

func (g generator) deviceFilter() string {
	return g.one(
		"name"+g.one("", "__n", "__ic")+"="+g.one("sw2", "SW2", "rtr", "RTR-LAB-01"),
		"site="+g.one("lab", "edge", "nope"),
		"site_id=<lab>", "q=sw", "status=active", "role=router",
	)
}

func (g generator) view() string {
	return g.one("", "&brief=1", "&fields=id,name", "&fields=id,vid,site,status,mode,tagged_vlans", "&omit=tags,device,site")
}

// page ends an ordering with the ID, because PostgreSQL returns ties in any order.
func (g generator) page(orderings ...string) string {
	return g.one("", "", "&limit=5&offset=0", "&limit=2&offset=3", "&start=0&limit=3",
		"&ordering="+g.one("", "-")+g.one(orderings...)+",id")
}
