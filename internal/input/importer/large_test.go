package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/input/importer"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/netbox"
	"vlanbench/patterns/sealedplan"
)

// largeSite has 200 devices, each with 50 ports and a prefix of 100 addresses.
func largeSite() []byte {
	var devices, prefixes, addresses strings.Builder
	for d := range 200 {
		fmt.Fprintf(&devices, "  - name: sw-%d\n    site: hq\n    interfaces:\n", d)
		fmt.Fprintf(&prefixes, "  - {prefix: 10.1.%d.0/24, vrf: red, scope: {site: hq}}\n", d)
		for p := range 50 {
			fmt.Fprintf(&devices, "      - {name: eth%d, mode: tagged, tagged: [10, 20]}\n", p)
		}
		for host := range 100 {
			fmt.Fprintf(&addresses, "  - {address: 10.1.%d.%d/24, vrf: red, assigned_object: {interface: {device: sw-%[1]d, name: eth%[3]d}}}\n", d, host+1, host/2)
		}
	}
	return fmt.Appendf(nil, "vlans: [{vid: 10}, {vid: 20}, {vid: 30}]\ndevices:\n%sprefixes:\n%sip_addresses:\n%s", &devices, &prefixes, &addresses)
}

const onLargeSite = `
- name: allocate
  inventory: ./site.yaml
  steps:
    - say: Give eth7 on sw-150 the next free address of 10.1.150.0/24 in VRF red
      means:
        create: ip_address
        set: {address: {free_in: {prefix: 10.1.150.0/24, vrf: red}}, vrf: red, assigned_object: {interface: {device: sw-150, name: eth7}}}
      expect: proposal
    - {say: approve, means: approve, expect: applied}
- name: delete
  inventory: ./site.yaml
  steps:
    - {say: Delete the device sw-150, means: {delete: device, where: {name: sw-150}}, expect: proposal}
    - {say: approve, means: approve, expect: applied}
`

// BenchmarkLargeSite imports a site from the fake, and runs trials on the file. Each trial draws new IDs.
func BenchmarkLargeSite(b *testing.B) {
	client := netbox.NewClient("http://netbox.test", readOnly{b, serving(b, load(b, largeSite())), strings.NewReplacer()})
	imported := func(b *testing.B) []byte {
		result, err := importer.Site(b.Context(), client, "hq")
		if err != nil || result.Warnings != nil || !slices.Contains(result.Counts, "interfaces: 10000") || !slices.Contains(result.Counts, "ip addresses: 20000") {
			b.Fatal(err, result.Warnings, result.Counts)
		}
		return result.YAML
	}
	var text []byte
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			text = imported(b)
		}
	})
	if text == nil {
		text = imported(b)
	}
	folder := b.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "site.yaml"), text, 0o600); err != nil {
		b.Fatal(err)
	}
	scenarios, err := scenario.Parse(filepath.Join(folder, "jobs.yaml"), []byte(onLargeSite))
	if err != nil {
		b.Fatal(err)
	}
	runner, err := explore.NewRunner(backend.Fake())
	if err != nil {
		b.Fatal(err)
	}
	design := sealedplan.Pattern()
	for _, s := range scenarios {
		b.Run("trial/"+s.Name, func(b *testing.B) {
			for repeat := 0; b.Loop(); repeat++ {
				key := trace.Key{Pattern: design.Name, Scenario: s.Name, Model: "flawless", Repeat: repeat}
				result, err := runner.Run(b.Context(), trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &design, Scenario: s})
				if err != nil || result.Record.Verdict != trace.Pass {
					b.Fatal(err, result.Record.Verdict, result.Record.Reason)
				}
			}
		})
	}
}
