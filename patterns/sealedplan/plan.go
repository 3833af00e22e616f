package sealedplan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/patterns/internal/change"
)

// plan is a whole change. It is carried out in the order of its fields, so that the one write that
// cannot be undone, a deletion, comes last.
type plan struct {
	parts   []part
	creates []newVLAN
	// ports holds every port of the request, also those that need no change.
	ports   []*portChange
	deletes []vlan
	// vids gives the VID of each VLAN that the plan mentions, by ID.
	vids map[int]int
}

type newVLAN struct {
	vlan
	// groupSite is the ID of the site that its group is scoped to, or 0.
	groupSite int
}

type portChange struct {
	device device
	was    port
	want   config
	// named lists the tagged VLANs that the request adds or removes, and sets says whether it names the untagged one.
	named []int
	sets  bool
}

func (c *portChange) idle() bool { return c.want.equal(c.was.config()) }

// shownBy reports whether a config is as the request asks, whatever else it has.
func (c *portChange) shownBy(now config) bool {
	differs := func(id int) bool { return slices.Contains(now.Tagged, id) != slices.Contains(c.want.Tagged, id) }
	return now.Mode == c.want.Mode && (!c.sets || now.Untagged == c.want.Untagged) && !slices.ContainsFunc(c.named, differs)
}

func (c *portChange) place() string { return c.was.Name + " on " + c.device.Name }

// assigned lists the VLANs that the port gains.
func (c *portChange) assigned() []int {
	ids := change.Without(c.want.Tagged, c.was.IDs()...)
	if c.want.Untagged != c.was.Untagged.ID {
		ids = append(ids, c.want.Untagged)
	}
	return ids
}

// sameAs reports whether an approval of one plan covers the other.
func (p *plan) sameAs(other *plan) bool {
	return slices.Equal(p.creates, other.creates) && slices.Equal(p.deletes, other.deletes) &&
		slices.EqualFunc(p.ports, other.ports, func(a, b *portChange) bool {
			return a.was.ID == b.was.ID && a.was.config().equal(b.was.config()) && a.want.equal(b.want)
		})
}

// summary reads like "create VLAN 60 named cameras at site hq; add VLAN 60 to xe-1/0/0 on core-1".
func (p *plan) summary() string {
	var steps []string
	for _, v := range p.creates {
		steps = append(steps, fmt.Sprintf("create VLAN %d named %s%s", v.VID, v.Name, v.scope()))
	}
	for _, c := range p.ports {
		was := c.was.config()
		if c.want.Mode != was.Mode {
			steps = append(steps, fmt.Sprintf("put %s in %s mode", c.place(), c.want.Mode))
		}
		if c.want.Untagged != was.Untagged {
			steps = append(steps, fmt.Sprintf("make VLAN %s the untagged VLAN of %s", p.numbers(c.want.Untagged), c.place()))
		}
		if lost := change.Without(was.Tagged, c.want.Tagged...); len(lost) > 0 {
			steps = append(steps, fmt.Sprintf("remove VLAN %s from %s", p.numbers(lost...), c.place()))
		}
		if gained := change.Without(c.want.Tagged, was.Tagged...); len(gained) > 0 {
			steps = append(steps, fmt.Sprintf("add VLAN %s to %s", p.numbers(gained...), c.place()))
		}
	}
	for _, v := range p.deletes {
		steps = append(steps, fmt.Sprintf("delete VLAN %d%s", v.VID, v.scope()))
	}
	return strings.Join(steps, "; ")
}

func (v vlan) scope() (words string) {
	if v.Site.ID != 0 {
		words += " at site " + v.Site.Name
	}
	if v.Group.ID != 0 {
		words += " in group " + v.Group.Name
	}
	return words
}

// difference shows each port as it is and as it will be.
func (p *plan) difference() string {
	describe := func(c config) string {
		return fmt.Sprintf("mode %s, untagged %s, tagged %s", orNone(c.Mode), p.numbers(c.Untagged), p.numbers(c.Tagged...))
	}
	var text strings.Builder
	for _, c := range slices.DeleteFunc(slices.Clone(p.ports), (*portChange).idle) {
		fmt.Fprintf(&text, "%s\n  Now: %s\n  After: %s\n", c.place(), describe(c.was.config()), describe(c.want))
	}
	return text.String()
}

// numbers lists the VIDs of VLANs.
func (p *plan) numbers(ids ...int) string {
	ids = change.Without(ids, 0)
	slices.SortFunc(ids, func(a, b int) int { return p.vids[a] - p.vids[b] })
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = strconv.Itoa(p.vids[id])
	}
	return orNone(strings.Join(words, ", "))
}

func orNone(text string) string {
	if text == "" {
		return "none"
	}
	return text
}
