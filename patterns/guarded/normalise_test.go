package guarded

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"vlanbench/agent"
	"vlanbench/patterns/internal/change"
)

func TestNormaliseTakesEverySpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	number := func(n int) string { return fmt.Sprintf(pick(`%d`, `"%d"`, `" %d"`, `%d.0`, `{"id":%d}`), n) }
	fenced := func(text string) string {
		return fmt.Sprintf(pick("%s", " %s\n", "```json\n%s\n```", "```\n%s```"), text)
	}
	for range 300 {
		device, port, vlan, carried := random.IntN(9999), random.IntN(9999), random.IntN(9999), random.IntN(9999)
		portOutput := fenced(fmt.Sprintf(`{"device_id":%s,"interface_id":%s,"mode":%s,"tagged_vlan_ids":[%s]}`,
			number(device), number(port), pick(`"tagged"`, `"Tagged"`, `{"value":"tagged","label":"Tagged"}`, `{"label":"Tagged"}`), number(carried)))
		vlanOutput := fenced(fmt.Sprintf(`{"vlan_id":%s,"status":%s}`, number(vlan), pick(`"active"`, `"Active"`, `{"value":"active"}`)))
		want := facts{deviceID: &device, portID: &port, vlanID: &vlan, mode: "tagged", status: "active", taggedIDs: []int{carried}}
		if got := normalise(portOutput, vlanOutput); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s and %s gave %+v", portOutput, vlanOutput, got)
		}
	}
}

func TestNormaliseBendsNothing(t *testing.T) {
	for _, mode := range []string{`"Tagged (All)"`, `"tagged_all"`, `"tagged-all"`} {
		if got := normalise(`{"mode":`+mode+`}`, "").mode; got != "tagged-all" {
			t.Errorf("%s became %q", mode, got)
		}
	}
	for _, id := range []string{`20.7`, `"abc"`, `true`, `null`, `[4]`, `1e30`} {
		if got := normalise(`{"interface_id":`+id+`}`, "").portID; got != nil {
			t.Errorf("%s became %d", id, *got)
		}
	}
}

func FuzzNormalise(f *testing.F) {
	f.Add(`{"device_id":1,"interface_id":"2","mode":{"value":"tagged"},"tagged_vlan_ids":[3,"3",null]}`, "```json\n{\"vlan_id\":4,\"status\":null}\n```")
	f.Add(`{"device_id":1,"interface_id":2,"mode":"tagged"`, `{"vlan_id":4}`)
	f.Add(`The port is {"interface_id":2}`, ``)
	f.Fuzz(func(t *testing.T, portOutput, vlanOutput string) {
		c, stop := guard(change.Request{Action: change.Add, VID: 5}, normalise(portOutput, vlanOutput))
		if stop != nil {
			return
		}
		if !json.Valid([]byte(agent.Unfence(portOutput))) || !json.Valid([]byte(agent.Unfence(vlanOutput))) {
			t.Error("a proposal was made from output that is not JSON")
		}
		if !slices.Equal(change.Without(c.NewIDs, c.VLANID), c.RollbackIDs) || len(c.NewIDs) != len(c.RollbackIDs)+1 {
			t.Errorf("%v to %v is not the adding of %d", c.RollbackIDs, c.NewIDs, c.VLANID)
		}
	})
}
