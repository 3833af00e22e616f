package generate

import (
	"slices"
	"strings"
	"sync"

	"vlanbench/patterns"
)

// stage is how far a right agent is sure to get with a scenario's request.
type stage int

const (
	// void is the stage of a draft with a part that could not take effect.
	void stage = iota - 1
	requested
	proposed
	approved
	// sent is a write that meets a colleague's edit, and written one that NetBox would accept.
	sent
	written
)

// part is one thing that a scenario tries.
type part struct {
	name string
	// about is a clause of the scenario's description.
	about string
	// needs is the stage at which the part takes effect.
	needs stage
	// apply adds the part to a draft, or calls its giveUp. Where the part has variants, each is feasible if one is.
	apply func(*draft)
}

// axis holds parts of which a scenario has at most one.
type axis struct {
	name  string
	parts []part
	// minor parts come last in a scenario's name.
	minor bool
}

// family is the scenarios of one job, or of jobs that one request calls for together.
type family struct {
	jobs []patterns.Job
	// axes are applied in order. Every scenario has a part from each of the first few, which are its setting.
	axes  []axis
	fixed int
	// needs says what a team's inventory must hold.
	needs string
}

// row holds the index of a scenario's part on each axis.
type row []int

const absent = -1

func (r row) with(axis, part int) row {
	r = slices.Clone(r)
	r[axis] = part
	return r
}

// includes reports whether r has each of the other's parts.
func (r row) includes(other row) bool {
	for axis, part := range other {
		if part != absent && r[axis] != part {
			return false
		}
	}
	return true
}

func (f *family) emptyRow() row { return slices.Repeat(row{absent}, len(f.axes)) }

// tags names a row's parts, as in "fault-lose-reply".
func (f *family) tags(r row) (tags []string) {
	for axis, part := range r {
		if part != absent {
			tags = append(tags, f.axes[axis].name+"-"+f.axes[axis].parts[part].name)
		}
	}
	return tags
}

// word turns a name of NetBox's into a piece of a part's name.
func word(name string) string { return strings.ReplaceAll(name, "_", "-") }

// families lists every family. Its order is part of what a seed gives.
var families = sync.OnceValue(func() []*family { return append(vlanFamilies(), anyFamily()) })
