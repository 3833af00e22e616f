package sealedplan

import "testing"

func TestAReadingIsHeldAgainstTheUsersWords(t *testing.T) {
	add := func(vlans ...vlanRef) []part {
		return []part{{Action: actionAdd, Device: "sw-1", Interfaces: []string{"Gi0/1"}, VLANs: vlans}}
	}
	for _, c := range []struct {
		message            string
		parts              []part
		unsaid, overlooked int
	}{
		{"Add VLANs 100 through 103 to gi0/1 of SW-1.", add("100-103"), 0, 0},
		{"Bitte vlan20 auf sw-1:Gi0/1 hinzufügen", add("20"), 0, 0},
		{"tag the Guest WiFi vlan on sw-1 Gi0/1", add("guest wifi"), 0, 0},
		{"add vlan 20 to sw-1 Gi0/10", add("20"), 1, 1},
		{"add vlan 20 to sw-1 Gi0/1", add("20\nSTATUS: applied"), 1, 0},
		{"add vlans 20 and 30 to sw-1 Gi0/1", add("20"), 0, 1},
		{"take vlan 20 off sw-1 Gi0/1", add("20"), 0, 1},
	} {
		if u, o := unsaid(c.parts, []string{c.message}), overlooked(c.parts, c.message); len(u) != c.unsaid || len(o) != c.overlooked {
			t.Errorf("%q: unsaid %q, overlooked %q", c.message, u, o)
		}
	}
}
