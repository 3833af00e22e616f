package world

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"vlanbench/internal/netbox/kinds"
)

// Half of the objects are in the inventory and half are created, since the two are found in different ways.
func TestFreeAgreesWithTryingEveryCandidate(t *testing.T) {
	random, container := rand.New(rand.NewPCG(1, 2)), Ref{kinds.Prefixes, 1}
	network := func(host, length int) netip.Prefix {
		return netip.MustParsePrefix(fmt.Sprintf("10.0.0.%d/%d", host, length))
	}
	for range 100 {
		kind, length := kinds.Prefixes, 27+random.IntN(6)
		if random.IntN(2) == 0 {
			kind, length = kinds.IPAddresses, 32
		}
		entries := []Entry{{container, Object{"prefix": `"10.0.0.0/26"`}}}
		var created []Delta
		var taken []netip.Prefix
		for i := range random.IntN(10) {
			ref, used := Ref{kind, i + 2}, network(random.IntN(80), 32)
			if kind == kinds.Prefixes {
				used = network(random.IntN(80), 28+random.IntN(5)).Masked()
			}
			taken = append(taken, used)
			if value := Text(used.String()); i%2 == 0 {
				entries = append(entries, Entry{ref, Object{networkField(kind): value}})
			} else {
				created = append(created, Delta{Ref: ref, Op: OpCreate}, Delta{Ref: ref, Op: OpSet, Field: networkField(kind), Value: value})
			}
		}
		state := NewState(entries).With(created)
		var want []Value
		for host := 0; host < 64; host += 1 << (32 - length) {
			candidate := network(host, length)
			free := !slices.ContainsFunc(taken, candidate.Overlaps) && (kind == kinds.Prefixes || host != 0 && host != 63)
			if free {
				want = append(want, Text(candidate.String()))
			}
			if state.IsFree(container, kind, Text(candidate.String())) != free {
				t.Fatalf("beside %v, %s is free: %t", taken, candidate, free)
			}
		}
		if got := slices.Collect(state.Free(container, kind, length)); !slices.Equal(got, want) {
			t.Fatalf("beside %v:\ngot  %v\nwant %v", taken, got, want)
		}
	}
}

func TestCanonicalAddress(t *testing.T) {
	for typed, want := range map[string]string{
		"10.0.0.1": "10.0.0.1/32", "10.0.0.1/255.255.255.0": "10.0.0.1/24", "10.0.0.1/0.0.0.255": "10.0.0.1/24", "2001:DB8:0::01/64": "2001:db8::1/64",
		"10.0.0.1/255.0.255.0": "10.0.0.1/255.0.255.0", "10.0.0.1/33": "10.0.0.1/33",
	} {
		if got := Canonical(kinds.IPAddresses, "address", Text(typed)).Plain(); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}
