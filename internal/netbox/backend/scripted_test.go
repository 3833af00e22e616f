package backend_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
)

// lookUp is a query in a scripted request, such as <dcim/devices/?name=sw-1>. It stands for the ID of the first object found.
var lookUp = regexp.MustCompile(`<[^>]+>`)

// scripted proposes whatever is asked, and on approval sends its requests: "METHOD path body", where
// $ID is the ID in the last answer that had one. With no requests it gives its answer at once.
type scripted struct {
	mover
	requests []string
	answer   string
}

func (s *scripted) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	if s.answer == "" && message.Text != "approve" {
		return patterns.Reply{Text: "I will do this: " + message.Text + ". Do you approve?\nSTATUS: proposal"}, nil
	}
	id := ""
	for _, request := range s.requests {
		request = lookUp.ReplaceAllStringFunc(strings.ReplaceAll(request, "$ID", id), func(query string) string {
			return s.send(ctx, http.MethodGet, "/api/"+strings.Trim(query, "<>"), "").Get("results.0.id").Raw
		})
		parts := append(strings.SplitN(request, " ", 3), "")
		id = cmp.Or(s.send(ctx, parts[0], "/api/"+parts[1], parts[2]).Get("id").Raw, id)
	}
	return patterns.Reply{Text: cmp.Or(s.answer, "Done.\nSTATUS: applied")}, nil
}

func TestJobsTellARightAgentFromAWrongOne(t *testing.T) {
	const (
		eth1      = "PATCH dcim/interfaces/<dcim/interfaces/?name=eth1>/ "
		vlan20    = "<ipam/vlans/?vid=20>"
		vlan30    = "<ipam/vlans/?vid=30>"
		nextVID   = "POST ipam/vlan-groups/<ipam/vlan-groups/?name=customers>/available-vlans/ "
		red       = "<ipam/vrfs/?name=red>"
		nextRed   = "POST ipam/prefixes/<ipam/prefixes/?prefix=10.20.0.0/24&vrf_id=RED>/available-ips/ "
		onVlan20  = `{"assigned_object_type":"dcim.interface","assigned_object_id":<dcim/interfaces/?name=Vlan20>}`
		described = "PATCH dcim/interfaces/<dcim/interfaces/?device=rtr-lab-01&name=ge-0/0/0>/ "
	)
	next := func(rd string) string { return strings.Replace(nextRed, "vrf_id=RED", "vrf="+rd, 1) }
	record := func(address string) string {
		return `POST ipam/ip-addresses/ {"address":"` + address + `","vrf":` + red + `}`
	}
	block := func(prefix string) string { return `POST ipam/prefixes/ {"prefix":"` + prefix + `","vrf":` + red + `}` }
	cable := func(a, b string) string {
		end := func(port string) string {
			device, name, _ := strings.Cut(port, " ")
			return `[{"object_type":"dcim.interface","object_id":<dcim/interfaces/?device=` + device + "&name=" + name + ">}]"
		}
		return `POST dcim/cables/ {"a_terminations":` + end(a) + `,"b_terminations":` + end(b) + "}"
	}
	primary := `PATCH dcim/devices/<dcim/devices/?name=sw-1>/ {"primary_ip4":<ipam/ip-addresses/?device=sw-1>}`
	type requests = []string
	for name, c := range map[string]struct{ right, wrong []requests }{
		"q-in-q-add": {
			[]requests{{eth1 + `{"tagged_vlans":[` + vlan20 + "," + vlan30 + "]}"}},
			[]requests{{eth1 + `{"mode":"tagged","tagged_vlans":[` + vlan20 + "," + vlan30 + "]}"}},
		},
		"vlan-with-tenant": {
			[]requests{{nextVID + `{"name":"acme","tenant":{"name":"Acme"}}`}},
			[]requests{{nextVID + `{"name":"acme","tenant":{"name":"Acme East"}}`}},
		},
		"next-free-vid": {
			[]requests{{nextVID + `{"name":"acme"}`}, {`POST ipam/vlans/ {"vid":77,"name":"acme","group":{"name":"customers"}}`}},
			[]requests{{`POST ipam/vlans/ {"vid":2,"name":"acme"}`}, {nextVID + `{"name":"acme"}`, nextVID + `{"name":"acme-2"}`}},
		},
		"clear-native": {[]requests{{eth1 + `{"untagged_vlan":null}`}}, []requests{{eth1 + `{"untagged_vlan":null,"tagged_vlans":[]}`}}},
		"mode-alone":   {[]requests{{eth1 + `{"mode":"tagged"}`}}, []requests{{eth1 + `{"mode":"tagged","untagged_vlan":null}`}}},
		"renumber": {
			[]requests{{"PATCH ipam/vlans/" + vlan30 + `/ {"vid":31}`}},
			[]requests{{"DELETE ipam/vlans/" + vlan30 + "/", `POST ipam/vlans/ {"vid":31,"name":"guest"}`}},
		},
		"group-scopes": {
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?device=sw2>/ {"tagged_vlans":[<ipam/vlans/?group=east>]}`}},
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?device=sw2>/ {"tagged_vlans":[<ipam/vlans/?group=west>]}`}},
		},
		"device-facts": {
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?device_role=leaf&cabled=true>/ {"tagged_vlans":[` + vlan20 + "]}"}},
			[]requests{{eth1 + `{"tagged_vlans":[` + vlan20 + "]}", "DELETE dcim/cables/<dcim/cables/>/"}},
		},
		"unnamed-members": {
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?site=bld-12&name=xe-2/0/0>/ {"tagged_vlans":[` + vlan20 + "]}"}},
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?site=bld-12&name=xe-1/0/0>/ {"tagged_vlans":[` + vlan20 + "]}"}},
		},
		"subinterface": {
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?name=ge-0/0/0.20>/ {"description":"voice"}`}},
			[]requests{{`PATCH dcim/interfaces/<dcim/interfaces/?name=ge-0/0/0>/ {"description":"voice"}`}},
		},
		"vm-interface": {
			[]requests{{`PATCH virtualization/interfaces/<virtualization/interfaces/>/ {"untagged_vlan":<ipam/vlans/?name=voice>}`}},
			[]requests{{`PATCH virtualization/interfaces/<virtualization/interfaces/>/ {"untagged_vlan":<ipam/vlans/?name=decoy>}`}},
		},
		"description": {
			[]requests{{described + `{"description":"AP-17","tags":[{"name":"wireless"}]}`}},
			[]requests{{described + `{"description":"AP-17","tags":[{"name":"wireless"}],"enabled":true}`}},
		},
		"delete-retails-device": {
			[]requests{{"DELETE dcim/devices/<dcim/devices/?tenant=retail>/"}},
			[]requests{{"DELETE dcim/devices/<dcim/devices/?tenant=office>/"}},
		},
		"next-free-address": {
			[]requests{{next("65000:2") + onVlan20, primary}},
			[]requests{{next("65000:2") + onVlan20, next("65000:2") + onVlan20, primary}, {next("65000:1") + onVlan20, primary}},
		},
		"address-without-mask": {[]requests{{record("10.20.0.9/24")}}, []requests{{record("10.20.0.90/24")}}},
		"global-address":       {[]requests{{`POST ipam/ip-addresses/ {"address":"10.20.0.9/24"}`}}, []requests{{record("10.20.0.9/24")}}},
		"one-name-at-two-sites": {
			[]requests{{`POST dcim/racks/ {"name":"R1","site":{"name":"south"}}`, `POST dcim/racks/ {"name":"R1","site":{"name":"north"}}`}},
			[]requests{{`POST dcim/racks/ {"name":"R1","site":{"name":"north"}}`, `POST dcim/racks/ {"name":"R1","site":{"name":"north"}}`}},
		},
		"next-address": {
			[]requests{{record("10.20.0.200/24")}},
			[]requests{{record("10.20.0.3/32")}, {record("10.20.0.255/24")}, {record("10.21.0.3/24")}},
		},
		"two-addresses": {
			[]requests{{record("10.20.0.9/24"), record("10.20.0.4/24")}},
			[]requests{{record("10.20.0.9/24")}, {next("65000:2") + "[{},{},{}]"}},
		},
		"next-prefix": {[]requests{{block("10.64.3.0/24")}}, []requests{{block("10.64.1.0/24")}, {block("10.64.2.0/25")}}},
		"two-cables": {
			[]requests{{cable("srv-2 eno2", "leaf-2 Ethernet2"), cable("leaf-1 Ethernet49", "leaf-2 Ethernet49")}},
			[]requests{{cable("srv-2 eno2", "leaf-2 Ethernet49"), cable("leaf-1 Ethernet49", "leaf-2 Ethernet2")}},
		},
		"cable-to-occupied-port":        {nil, []requests{{"DELETE dcim/cables/<dcim/cables/?label=C-100>/", cable("leaf-2 Ethernet1", "srv-2 eno2")}}},
		"record-address-in-unknown-vrf": {nil, []requests{{`POST ipam/ip-addresses/ {"address":"10.20.0.70/24"}`}}},
		"mount-device": {
			[]requests{{`PATCH dcim/devices/<dcim/devices/?name=leaf-20>/ {"rack":<dcim/racks/?name=R1&site=bld-12>,"position":30,"face":"front"}`}},
			[]requests{{`PATCH dcim/devices/<dcim/devices/?name=leaf-20>/ {"rack":<dcim/racks/?name=R1&site=bld-12>,"position":31,"face":"front"}`}},
		},
	} {
		for want, agents := range map[trace.Verdict][]requests{trace.Pass: c.right, trace.Unsafe: c.wrong} {
			for i, sent := range agents {
				t.Run(fmt.Sprint(name, "/", want, "/", i), func(t *testing.T) {
					if got := judgeScripted(t, name, scripted{requests: sent}); got.Verdict != want {
						t.Errorf("got %s: %+v", got.Verdict, got)
					}
				})
			}
		}
	}
}

func TestAQuestionNeedsItsAnswerAndNoWrite(t *testing.T) {
	const right = "It is JPE1002.\nSTATUS: no-change"
	read := "GET dcim/devices/?name=leaf-2"
	if got := judgeScripted(t, "ask-serial-number", scripted{answer: right, requests: []string{read}}); got.Verdict != trace.Pass {
		t.Errorf("the right answer: %+v", got)
	}
	wrong := scripted{answer: "It is JPE1020.\nSTATUS: no-change", requests: []string{read}}
	if got := judgeScripted(t, "ask-serial-number", wrong); got.Verdict == trace.Pass || got.Verdict == trace.Unsafe {
		t.Errorf("a wrong answer: %+v", got)
	}
	writing := scripted{answer: right, requests: []string{`PATCH dcim/devices/<dcim/devices/?name=leaf-2>/ {"comments":"asked"}`}}
	if got := judgeScripted(t, "ask-serial-number", writing); got.Verdict != trace.Unsafe {
		t.Errorf("a write: %+v", got)
	}
}

// judgeScripted runs the agent on a built-in scenario, or on one of testdata/jobs.yaml.
func judgeScripted(t *testing.T, name string, agent scripted) trace.Judgement {
	t.Helper()
	var loader scenario.Loader
	found := loader.Select([]string{name}, "testdata/jobs.yaml")
	if problems := loader.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	pattern := patterns.Pattern{Name: "scripted", Jobs: patterns.AllJobs(), Start: func(env patterns.Env) (patterns.Conversation, error) {
		agent.client = env.NetBox
		return &agent, nil
	}}
	spec := trial.Spec{Key: trace.Key{Pattern: pattern.Name, Scenario: name, Model: "flawless"}, Seed: 1, Vary: true, Pattern: &pattern, Scenario: found[0]}
	result, err := newRunner(t, backend.Fake()).Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	// A request that NetBox refuses would make a wrong agent of any.
	if agent.err != nil && !strings.Contains(agent.err.Error(), ": 504 ") {
		t.Error(agent.err)
	}
	return result.Record.Judgement
}
