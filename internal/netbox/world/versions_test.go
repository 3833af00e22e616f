package world

import (
	"testing"

	"vlanbench/internal/netbox/kinds"
)

func TestVersionsAreFoundWithAndWithoutAnIndex(t *testing.T) {
	var vs versions
	for n := 1; n <= 2*mostUnindexed; n++ {
		before := vs.clone()
		vs.set(Ref{kinds.VLANs, n}, version{})
		vs.set(Ref{kinds.VLANs, n}, version{Object: Object{"vid": Number(n)}})
		for id := 1; id <= n; id++ {
			if v, found := vs.get(Ref{kinds.VLANs, id}); !found || v.Object["vid"] != Number(id) {
				t.Fatalf("of %d, VLAN %d is %v", n, id, v)
			}
		}
		_, inClone := before.get(Ref{kinds.VLANs, n})
		_, ofOtherKind := vs.get(Ref{kinds.Devices, n})
		if inClone || ofOtherKind || len(vs.list) != n {
			t.Fatalf("of %d: in the clone %t, of another kind %t, listed %d", n, inClone, ofOtherKind, len(vs.list))
		}
	}
}
