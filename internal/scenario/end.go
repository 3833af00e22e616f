package scenario

import (
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/yamlfile"
)

var endKeys = []string{"device", "interface", "site", "tagged", "or"}

type end struct {
	trace.End
	at yamlfile.Node
}

func (net *network) readEnds(list yamlfile.Node) (ends []end) {
	const what = `an entry of "end"`
	listed := map[int]yamlfile.Node{}
	for _, n := range list.Items() {
		if !n.Only(endKeys...) {
			continue
		}
		tagged := n.Need(what, "tagged")
		port, site, ok := net.port(what, n)
		if !ok {
			continue
		}
		if first, repeated := listed[port.ID]; repeated {
			n.Errorf(`duplicate end for %s; the first is at %s, and "or" allows a second`, yamlfile.Quote(port.Name), first.Place(n))
		}
		listed[port.ID] = n
		e := end{trace.End{Port: port.ID, Tagged: [][]int{net.vlans(tagged, site)}}, n}
		for _, set := range alternatives(n.Get("or")) {
			e.Tagged = append(e.Tagged, net.vlans(set, site))
		}
		ends = append(ends, e)
	}
	return ends
}

// alternatives reads "or", which is one set of VLANs or a list of lists.
func alternatives(or yamlfile.Node) []yamlfile.Node {
	if !or.Present() {
		return nil
	}
	sets := or.Items()
	if !slices.ContainsFunc(sets, yamlfile.Node.IsList) {
		return []yamlfile.Node{or}
	}
	if slices.ContainsFunc(sets, func(set yamlfile.Node) bool { return !set.IsList() }) {
		or.Errorf(`"or" is one list of VLANs or a list of such lists, not a mix`)
	}
	return sets
}
