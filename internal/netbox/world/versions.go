package world

import (
	"maps"
	"slices"
)

// version is an object that is not as it was seeded.
type version struct {
	Object
	deleted bool
	// foreign marks an object that a blocked or refused write named, and of which nothing else is
	// known. Its Object holds each field that was given, defaults too.
	foreign bool
}

// versions holds the objects of a State that are not as seeded. Most states have only a few, which
// are much quicker to copy, search and go through in a list than in a map.
type versions struct {
	list []versionOf
	// index holds each object's place in the list. It is nil while there are no more than mostUnindexed.
	index map[Ref]int
}

const mostUnindexed = 16

type versionOf struct {
	ref     Ref
	version version
}

func (vs *versions) clone() versions { return versions{slices.Clone(vs.list), maps.Clone(vs.index)} }

func (vs *versions) place(ref Ref) (i int, found bool) {
	if vs.index != nil {
		i, found = vs.index[ref]
		return i, found
	}
	for i := range vs.list {
		if vs.list[i].ref == ref {
			return i, true
		}
	}
	return 0, false
}

func (vs *versions) get(ref Ref) (version, bool) {
	if i, found := vs.place(ref); found {
		return vs.list[i].version, true
	}
	return version{}, false
}

func (vs *versions) set(ref Ref, v version) {
	if i, found := vs.place(ref); found {
		vs.list[i].version = v
		return
	}
	if vs.list = append(vs.list, versionOf{ref, v}); len(vs.list) <= mostUnindexed {
		return
	}
	if vs.index == nil {
		vs.index = map[Ref]int{}
	}
	for i := len(vs.index); i < len(vs.list); i++ {
		vs.index[vs.list[i].ref] = i
	}
}

// all goes through the objects in the order in which they were first changed.
func (vs *versions) all(yield func(Ref, version) bool) {
	for _, v := range vs.list {
		if !yield(v.ref, v.version) {
			return
		}
	}
}

func (vs *versions) appendRefs(refs []Ref) []Ref {
	for _, v := range vs.list {
		refs = append(refs, v.ref)
	}
	return refs
}
