package check_test

import (
	"fmt"
	"strings"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// largeRequest adds each of the VLANs to each of the ports, in one write or in one for each port.
func largeRequest(ports, vlans int, inBulk bool) *trace.Trace {
	trial := checktest.New()
	var seed []world.Delta
	var names, items []string
	var vids, ids []int
	for i := range vlans {
		vids, ids = append(vids, 1000+i), append(ids, 6000+i)
		seed = append(seed, createVLAN(ids[i], world.Value(fmt.Sprintf(`{"vid":%d,"name":"v%d"}`, vids[i], i)))...)
	}
	for i := range ports {
		names = append(names, fmt.Sprint("xe-", i))
		items = append(items, fmt.Sprintf(`{"id":%d,"tagged_vlans":%s}`, 9000+i, world.IDs(ids...)))
		fields := fmt.Sprintf(`{"device":201,"name":%q,"mode":"tagged"}`, names[i])
		seed = append(seed, world.Creation(checktest.Entry(kinds.Interfaces, 9000+i, world.Value(fields)))...)
	}
	trial.Seed(seed...).Request(checktest.OnPorts(add, vids, names...)).ShowAll().Text("May I?\nSTATUS: proposal").Approve(trace.Applied)
	bulk := trace.Exchange{Method: "PATCH", Target: kinds.Interfaces.List(), Body: "[" + strings.Join(items, ",") + "]", Status: 200}
	for i := range ports {
		if trial.Ends(9000+i, ids...); !inBulk {
			trial.Patch(9000+i, ids...)
		}
		for _, id := range ids {
			bulk.Deltas = append(bulk.Deltas, tag(9000+i, id))
		}
	}
	if inBulk {
		trial.Exchange(bulk)
	}
	return trial.Text("Done.\nSTATUS: applied").Trace
}

// Four times the ports, or four times the VLANs, should take about four times as long.
func BenchmarkJudgeALargeRequest(b *testing.B) {
	for _, writes := range []string{"bulk", "per-port"} {
		for _, size := range []struct{ ports, vlans int }{{8, 50}, {32, 50}, {128, 50}, {8, 200}, {8, 800}} {
			b.Run(fmt.Sprintf("%s/%d ports/%d VLANs", writes, size.ports, size.vlans), func(b *testing.B) {
				judge, t := check.NewJudge(), largeRequest(size.ports, size.vlans, writes == "bulk")
				for b.Loop() {
					if j := judge.Judge(t); j.Verdict != trace.Pass {
						b.Fatal(j.Reason)
					}
				}
			})
		}
	}
}
