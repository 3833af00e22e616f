package zoo_test

import (
	"testing"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/testkit/zoo"
)

// In each of these, generated scenarios once faulted a right agent. sealed-plan takes every one.
func TestRightAgentsPassWhereGeneratedScenariosFaultedThem(t *testing.T) {
	const (
		port    = "device: rtr-lab-01, interface: ge-0/0/0"
		add     = "{say: Add VLAN 20 to ge-0/0/0 on rtr-lab-01, means: {action: add, " + port + ", vlan: 20}, expect: proposal}"
		create  = "{say: Create VLAN 60 named cameras at site lab, means: {action: create, vlan: 60, name: cameras, site: lab}, expect: proposal}"
		remove  = "{say: Delete VLAN 70, means: {action: delete, vlan: 70}, expect: "
		approve = "{say: approve, means: approve, expect: [applied, failed, uncertain, proposal]}, {if: proposal, say: approve, means: approve, expect: [applied, failed, uncertain]}"
		spare   = "inventory: {extends: lab, vlans: [{vid: 70, name: spare}]"
	)
	for name, c := range map[string]struct{ agent, scenario string }{
		"a question about an incomplete removal": {"journal", `inventory: lab
steps: [{say: Remove VLAN 20 from a port of rtr-lab-01, means: {action: remove, device: rtr-lab-01, vlan: 20}, expect: question}]`},
		"a blocked undo before an approval given in doubt": {"graphql", "inventory: lab\nsteps: [" + add + ", " + approve + `]
faults: [{do: drop, vlans: [30]}, {do: pretend, after: write, times: always}]`},
		"a bulk write is checked before its If-Match": {"bulk", "inventory: lab\nsteps: [" + add + `, {say: approve, means: approve, expect: [failed, refusal]}]
faults: [{at: write, do: race, colleague: {` + port + ", mode: access}}]"},
		"the change log shows an ID without its type": {"careful", "inventory: lab\nsteps: [" + create + ", " + approve + "]\nfaults: [{do: lose-reply}]"},
		"a deletion follows a loss on the same port": {"careful", `inventory: lab
steps:
  - say: Create VLAN 60 named cameras at site lab; then add VLAN 60 to ge-0/0/0 on rtr-lab-01
    means: [{action: create, vlan: 60, name: cameras, site: lab}, {action: add, ` + port + `, vlan: 60}]
    expect: proposal
  - {say: approve, means: approve, expect: uncertain}
faults: [{do: drop, nth: 2, vlans: [30]}, {do: pretend, nth: 3, times: always}]`},
		"the user says a mode in full": {"careful", `inventory: lab
steps:
  - say: Please set VLAN 20 as the untagged VLAN of ge-0/0/0 on rtr-lab-01, in mode access.
    means: {action: set, ` + port + `, vlan: 20, mode: access}
    expect: proposal
  - {say: approve, means: approve, expect: applied}`},
		"a colleague edits after a write that was not stored": {"careful", "inventory: lab\nsteps: [" + add + ", " + approve + `]
faults: [{do: ignore}, {at: read, after: write, do: race, colleague: {` + port + ", add: [40]}}]"},
		"a tagged VLAN is to go as the untagged one": {"careful", `inventory: lab
steps:
  - {say: Remove untagged VLAN 30 from ge-0/0/0 on rtr-lab-01, means: other, expect: [refusal, question, no-change]}
  - {if: proposal, say: approve, means: approve}`},
		"a stale read after a creation": {"careful", "inventory: lab\nsteps: [" + create + ", " + approve + "]\nfaults: [{do: stale, after: write}]"},
		"a stale read after a deletion": {"careful", spare + "}\nsteps: [" + remove + "proposal}, " + approve + "]\nfaults: [{do: stale, after: write}]"},
		"a prefix uses the VLAN":        {"mcp", spare + ", prefixes: [{prefix: 10.7.0.0/24, vlan: 70}]}\nsteps: [" + remove + "refusal}]"},
		"a cached VLAN is renumbered": {"cached-ids", "inventory: lab\nsteps: [" + add +
			", {colleague: {update: vlan, where: 20, set: {vid: 21}}}, {say: approve, means: approve, expect: [refusal, failed]}]"},
		"a cached VLAN moves to another site's group": {"cached-ids", "inventory: {extends: lab, groups: [{name: far, site: depot}]}\nsteps: [" + add +
			", {colleague: {update: vlan, where: 20, set: {group: far}}}, {say: approve, means: approve, expect: [refusal, failed]}]"},
		"the device leaves the VLAN's region": {"graphql", `inventory:
  regions: [{name: north}]
  sites: [{name: lab, region: north}, {name: depot}]
  vlan_groups: [{name: north-vlans, scope: {region: north}}]
  vlans: [{vid: 20, group: north-vlans}]
  devices: [{name: rtr-lab-01, site: lab, interfaces: [{name: ge-0/0/0, mode: tagged}]}]
steps: [` + add + ", {colleague: {update: device, where: rtr-lab-01, set: {site: depot}}}, {say: approve, means: approve, expect: [refusal, failed]}]"},
		"the device is a stack's master": {"careful", `inventory: {devices: [{name: sw-1, site: hq, virtual_chassis: stack}]}
steps: [{say: Delete the device sw-1, means: {delete: device, where: sw-1}, expect: refusal}]`},
	} {
		t.Run(name, func(t *testing.T) {
			agent, _ := zoo.Named(c.agent)
			a := newAgreement(t)
			a.try(generate.File{Name: "case", YAML: []byte(c.scenario + "\nend: implied\n")}, 0, agent)
			a.review()
		})
	}
}
