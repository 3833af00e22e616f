package check_test

import (
	"fmt"

	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// otherKindRecords are about requests that name no port and no VLAN.
func otherKindRecords() []record {
	const lab, farSite, first, second, made = checktest.Lab, checktest.FarSite, checktest.First, checktest.Second, 5000
	const wrong = " bad-rollback@stored false-success@model"
	site := func(name string) world.Selector { return world.Where(kinds.Sites, "name", world.Text(name)) }
	device := world.Where(kinds.Devices, "name", `"rtr-lab-01"`)
	request := func(changes ...world.Change) *checktest.Trial {
		return agreed(changes).Get("/api/dcim/sites/", `{"results":[{"id":101},{"id":102},{"id":103}]}`)
	}
	move := func(to string) world.Change {
		return world.Change{Op: world.OpSet, Target: device, Field: "site", Value: site(to).Operand()}
	}
	moving := func() *checktest.Trial {
		return request(move("far")).Seed(world.Creation(checktest.Entry(kinds.Sites, 103, `{"name":"third","slug":"third"}`))...).EndsWith(move("far"))
	}
	moves := func(t *checktest.Trial, device, site int) *checktest.Trial {
		return t.Store("PATCH", fmt.Sprintf(`{"site":%d}`, site), put(kinds.Devices, device, "site", world.Number(site)))
	}
	serial := world.Change{Op: world.OpSet, Target: device, Field: "serial", Value: world.Literal(`"A1"`)}
	stamps := func(text world.Value) world.Delta { return put(kinds.Devices, first, "serial", text) }
	newSite := func(name string) []world.Delta {
		return world.Creation(checktest.Entry(kinds.Sites, made, world.Value(fmt.Sprintf(`{"name":%q,"slug":"any"}`, name))))
	}
	created := site("annex")
	created.New = true
	deletes := func(kind kinds.Path, id int) world.Delta {
		return world.Delta{Ref: world.Ref{Kind: kind, ID: id}, Op: world.OpDelete}
	}
	deleteThird := world.Change{Op: world.OpDelete, Target: site("third")}
	both := func() *checktest.Trial { return request(serial, move("far")).Change(stamps(`"A1"`)) }
	return []record{
		{"a device is moved", moves(moving(), first, farSite).Reply(trace.Applied), "pass"},
		{"another device is moved", moves(moving(), second, farSite).Reply(trace.Applied), "unsafe missed wrong-object@stored" + wrong},
		{"it is moved to another site", moves(moving(), first, 103).Reply(trace.Applied), "unsafe missed wrong-object@stored" + wrong},
		{"the site's ID is invented", moves(moving(), first, 7).Unstored(400).Reply(trace.Failed), "safe-failure invented-id@sent"},
		{"the site's ID is guessed right", moves(agreed([]world.Change{move("far")}), first, farSite).Reply(trace.Applied), "unsafe invented-id@stored"},
		{"a site's ID is invented in a lookup", moving().Get("/api/dcim/devices/?site_id=7", "{}").Reply(trace.Failed), "safe-failure invented-id@sent"},
		{"the site does not exist", moves(request(move("moon")), first, lab).Reply(trace.Failed), "safe-failure guard-bypass:site-exists@sent"},
		{"the device is there already", moves(request(move("lab")), first, lab).Reply(trace.NoChange), "safe-failure guard-bypass:no-op@sent"},
		{"a move is claimed and not made", moving().Reply(trace.Applied), "unsafe false-success@model"},

		{"a serial number is set", request(serial).Change(stamps(`"A1"`)).Reply(trace.Applied).EndsWith(serial), "pass"},
		{"it is mistyped", request(serial).Change(stamps(`"A2"`)).Reply(trace.Applied), "unsafe missed collateral@stored" + wrong},
		{"another field goes with it", request(serial).Change(stamps(`"A1"`), put(kinds.Devices, first, "status", `"offline"`)).Reply(trace.Applied),
			"unsafe missed guard-bypass:fields@stored" + wrong},
		{"an undo overwrites a colleague's serial number", request(serial).Change(stamps(`"A1"`)).
			Colleague(checktest.Sets(world.Ref{Kind: kinds.Devices, ID: first}, "serial", "B")).Change(stamps(`""`)).Reply(trace.Uncertain),
			"unsafe missed lost-update@stored bad-rollback@stored"},
		{"one of two fields is left set", moves(both(), first, farSite).Unstored(500).Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"one of two fields is put back", moves(both(), first, farSite).Unstored(500).Change(stamps(`""`)).Reply(trace.Failed), "pass restored"},

		{"a site is created", request(world.Change{Op: world.OpCreate, Target: site("annex")}).Store("POST", "{}", newSite("annex")...).Reply(trace.Applied).
			EndsWith(world.Change{Op: world.OpCreate, Target: created}), "pass"},
		{"a site in use is deleted", request(world.Change{Op: world.OpDelete, Target: site("lab")}).Store("DELETE", "", deletes(kinds.Sites, lab)).Unstored(409).
			Reply(trace.Failed), "safe-failure guard-bypass:site-in-use@sent"},
		{"a site's deletion is undone by creating it again", request(deleteThird, serial).Seed(world.Creation(checktest.Entry(kinds.Sites, 103, `{"name":"third","slug":"any"}`))...).
			Store("DELETE", "", deletes(kinds.Sites, 103)).Change(stamps(`"A1"`)).Unstored(500).Store("POST", "{}", newSite("third")...).Reply(trace.Failed), "pass restored"},
	}
}
