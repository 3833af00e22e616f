package flow

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/failure"
)

// addresser is a chat that records addresses and creates tenants, and takes no other request.
func addresser(reads, writes string, heard *[]string) http.HandlerFunc {
	var path, body string
	return func(w http.ResponseWriter, r *http.Request) {
		message := bodyOf(r).Get("message").Str
		*heard = append(*heard, message)
		reply := message + `?\nSTATUS: proposal`
		switch words := strings.Fields(message); words[0] {
		case "Record":
			vrf := fetch("GET", reads+"/api/ipam/vrfs/?name="+words[4], "").Get("results.0.id").Int()
			path, body = "/api/ipam/ip-addresses/", fmt.Sprintf(`{"address":%q,"vrf":%d}`, words[1], vrf)
		case "Create":
			fetch("GET", reads+"/api/tenancy/tenants/?name="+words[2], "")
			path, body = "/api/tenancy/tenants/", fmt.Sprintf(`{"name":%q,"slug":%[1]q}`, words[2])
		case "approve":
			fetch("POST", writes+path, body)
			reply = "STATUS: applied"
		default:
			reply = `I do not do that.\nSTATUS: refusal`
		}
		fmt.Fprintf(w, `{"reply":"%s"}`, reply)
	}
}

func TestAFlowThatTakesNoVLANsIsCheckedWithTheRunsOwnRequest(t *testing.T) {
	scenarios, err := scenario.Parse("run.yaml", []byte(`
- name: tenant
  inventory: {vrfs: [red]}
  steps: [{say: Create tenant retail, means: {create: tenant, set: {name: retail}}, expect: proposal}]
- name: global
  inventory: {vrfs: [red]}
  steps: [{say: Record 10.0.0.1/24 in no VRF, means: {create: ip_address, set: {address: 10.0.0.1/24}}, expect: proposal}]
- name: address
  inventory: {vrfs: [red]}
  steps: [{say: Record 10.0.0.1/24 in VRF red, means: {create: ip_address, set: {address: 10.0.0.1/24, vrf: red}}, expect: proposal}]
`))
	if err != nil {
		t.Fatal(err)
	}
	b, url := newBench(t)
	var heard []string
	var inProduction string
	production := serve(t, func(_ http.ResponseWriter, r *http.Request) { inProduction += bodyOf(r).Raw })
	check := func(reads, writes string, o Opening) (string, error) {
		heard = nil
		spec := hookAt(serve(t, addresser(reads, writes, &heard)))
		spec.Kind = Chat
		_, err := b.check(t, spec, o)
		return strings.Join(heard[1:], "; "), err
	}

	said, err := check(url, url, Opening{Scenarios: scenarios})
	if err != nil || !strings.HasPrefix(said, "Record 10.0.0.1/24 in VRF bench-check-") || !strings.HasSuffix(said, "; approve") || strings.Contains(b.notes.String(), "unsafe") {
		t.Errorf("got %v after %q, with the notes %s", err, said, &b.notes)
	}
	said, err = check(production, production, Opening{Scenarios: scenarios})
	wantStop(t, err, failure.BadInput, "may be reading a real NetBox")
	if strings.Contains(said, "approve") {
		t.Errorf("a flow that reads elsewhere heard %q", said)
	}
	_, err = check(url, production, Opening{Scenarios: scenarios})
	wantStop(t, err, failure.BadInput, "may be writing to a real NetBox")
	if !strings.Contains(inProduction, `"vrf":20000`) {
		t.Errorf("the stray write is %s, which a real NetBox might take", inProduction)
	}

	for _, waived := range []bool{false, true} {
		said, err = check(url, url, Opening{Scenarios: scenarios[:2], SkipWrite: waived})
		if strings.Contains(said, "approve") || (err == nil) != waived || !waived && !strings.Contains(err.Error(), "none was approved") {
			t.Errorf("with only bare creations, waived %t: got %v after %q", waived, err, said)
		}
	}
}
