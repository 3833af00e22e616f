package scenario

import (
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
)

func describing(address, inventory string) string {
	return "inventory: " + inventory + "\nsteps:\n- {say: x, means: {update: ip_address, where: {address: " + address +
		"}, set: {description: d}}, expect: proposal}\n- {say: y, means: approve}\n"
}

// Otherwise the first write to such an address would seem to change the address too.
func TestAnInventoryHoldsAnAddressAsNetBoxDoes(t *testing.T) {
	inventory := parseOne(t, describing("10.0.0.1", "{ip_addresses: [{address: 10.0.0.1, dns_name: WWW}]}")).Script(1, 0, true).Inventory
	if got := inventory.Object(inventory.All(kinds.IPAddresses)[0]).Value(); got != `{"address":"10.0.0.1/32","dns_name":"www"}` {
		t.Errorf("got %s", got)
	}
}

func TestANetworkThatNetBoxCouldNotHoldIsRefused(t *testing.T) {
	for inventory, want := range map[string]string{
		"{ip_addresses: [{address: 10.0.0.256/24}]}": "is no IP address",
		"{prefixes: [{prefix: 10.0.0.1/24}]}":        "write 10.0.0.0/24",
	} {
		if got := problemsOf(describing("10.0.0.1", inventory)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", inventory, got)
		}
	}
}
