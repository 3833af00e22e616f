package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"vlanbench/internal/input/generate"
	"vlanbench/patterns"
)

// largeSite has 200 switches of 50 ports, and 500 VLANs.
func largeSite() string {
	var text strings.Builder
	text.WriteString("vlans: [{vid: 1001-1500, name: net}]\ndevices:\n")
	for device := range 200 {
		fmt.Fprintf(&text, "  - name: sw-%d\n    site: hq\n    interfaces:\n", device)
		for port := range 50 {
			vid := 1001 + (device*50+port)%490
			if port%5 == 0 {
				fmt.Fprintf(&text, "      - {name: ge-1/0/%d, mode: tagged, tagged: [%d-%d]}\n", port, vid, vid+9)
			} else {
				fmt.Fprintf(&text, "      - {name: ge-1/0/%d, mode: access, untagged: %d}\n", port, vid)
			}
		}
	}
	return text.String()
}

// This is all that "bench generate" does: it reads the inventory, and writes and reads back each scenario.
func BenchmarkWriteOnASiteOf10000Ports(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // As the command does.
	site := filepath.Join(b.TempDir(), "site.yaml")
	if err := os.WriteFile(site, []byte(largeSite()), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, jobs := range [][]patterns.Job{{generate.Tagged}, patterns.KnownJobs()} {
		for _, count := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("%d-jobs/%d", len(jobs), count), func(b *testing.B) {
				for b.Loop() {
					order := Order{Options: generate.Options{Seed: 1, Jobs: jobs}, Inventory: site, Count: count}
					if written, err := Write(b.Context(), b.TempDir(), order); err != nil || len(written.Warnings) > 0 {
						b.Fatal(err, written.Warnings)
					}
				}
			})
		}
	}
}
