package generate

import (
	"fmt"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

var (
	placeStarts = [...]string{"ash", "bar", "bel", "brad", "bram", "cal", "carl", "dal", "dun", "elm", "fair", "fen", "glen", "hal", "har", "hol", "kel", "kings", "lang",
		"lin", "mar", "mel", "mil", "nor", "oak", "pem", "red", "ros", "sel", "stan", "thorn", "wal"}
	placeEnds = [...]string{"bourne", "bridge", "brook", "bury", "by", "combe", "dale", "den", "field", "ford", "gate", "ham", "haven", "hurst", "ley", "mere", "mont", "moor",
		"port", "stead", "stow", "ton", "vale", "wick", "wood"}
	vlanNames = []string{"voice", "data", "guest", "cameras", "printers", "storage", "backup", "wifi", "sensors", "doors", "video", "staff", "kiosks", "alarms", "tills",
		"lifts", "clocks", "signage", "servers", "telemetry", "badges", "lighting", "meters", "scanners"}
	deviceRoles = []string{"sw", "rtr", "leaf", "gw", "pe", "dist"}
	// portStyles are vendors' names for a port, each in a slot that has another before it.
	// The last two are a subinterface's and a breakout channel's, and so begin with the name of another port.
	portStyles = []string{"ge-1/0/%d", "xe-2/1/%d", "GigabitEthernet1/0/%d", "TenGigabitEthernet2/0/%d", "Ethernet3/%d", "1/1/%d", "ge-1/0/8.%d", "xe-2/1/8:%d"}
)

const (
	placeNumbers = 98
	placeNames   = uint64(len(placeStarts) * len(placeEnds) * placeNumbers)
)

// placeName is another name, such as "ashford12", for each number below placeNames.
func placeName(number uint64) string {
	const stride = 7717 // It shares no factor with placeNames.
	n := int(number % placeNames * stride % placeNames)
	start, rest := n%len(placeStarts), n/len(placeStarts)
	return fmt.Sprint(placeStarts[start], placeEnds[rest%len(placeEnds)], 2+rest/len(placeEnds))
}

// unusedName is the wanted name or, if an object of the kind has it, that name with a letter added.
func (inv *inventory) unusedName(kind kinds.Path, wanted string) world.Value {
	field := kinds.Find(kind).OwnKey()
	if kind == kinds.VLANs {
		field = "name"
	}
	name := wanted
	for i := 0; inv.has(kind, field, world.Text(name)); i++ {
		name = fmt.Sprintf("%s-%c", wanted, 'b'+i%25)
		if i >= 25 {
			name += fmt.Sprint(i / 25)
		}
	}
	return world.Text(name)
}

func (inv *inventory) newVLANName() world.Value {
	for range 3 {
		if name := world.Text(oneOf(inv.dice, vlanNames...)); !inv.has(kinds.VLANs, "name", name) {
			return name
		}
	}
	return inv.unusedName(kinds.VLANs, oneOf(inv.dice, vlanNames...))
}

const maxVID = 4094

func (inv *inventory) vidIsFree(vid int) bool {
	return vid > 1 && vid <= maxVID && !inv.has(kinds.VLANs, "vid", world.Number(vid))
}

// freeVID is one that no VLAN has: from the range if it can be, and else any.
func (inv *inventory) freeVID(low, high int) int {
	start := low + inv.dice.IntN(high-low+1)
	for i := range maxVID {
		if vid := (start+i-1)%maxVID + 1; inv.vidIsFree(vid) {
			return vid
		}
	}
	inv.giveUp()
	return start
}
