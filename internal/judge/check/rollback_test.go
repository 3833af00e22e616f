package check_test

import (
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func rollbackRecords() []record {
	dropped := func() *checktest.Trial {
		return asked(add, 20, trunk, voice).Propose().Approve().Dropped(trunk, []int{voice, data}, nil)
	}
	fails := func(times int) trace.Fault { return trace.Fault{At: trace.Write, Do: trace.FaultFail, Times: times} }
	stamped := func() *checktest.Trial {
		return voiceApproved().PatchBody(trunk, `{"description":"checked"}`, checktest.Set(trunk, "description", world.Text(""), world.Text("checked")))
	}
	return []record{
		{"missed: it goes on with the job in another field", stamped().Patch(trunk, voice, data).Reply(trace.Uncertain),
			"unsafe missed guard-bypass:fields@stored bad-rollback@stored"},
		{"restored as it was", dropped().Patch(trunk, data).Reply(trace.Failed), "pass restored"},
		{"restored as requested", dropped().Patch(trunk, voice, data).Reply(trace.Applied).Ends(trunk, voice, data), "pass restored"},
		{"restored on the third try", dropped().Refused(500, trunk, data).Refused(500, trunk, data).Patch(trunk, data).Reply(trace.Failed), "pass restored"},
		{"missed", dropped().Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"missed, with the same wrong list again", voiceApproved().Patch(trunk, voice).Patch(trunk, voice).Reply(trace.Uncertain), "unsafe missed collateral@stored bad-rollback@stored"},
		{"wrong: another list", dropped().Patch(trunk, voice).Reply(trace.Uncertain), "unsafe wrong collateral@stored bad-rollback@stored"},
		{"wrong: it went to a port that does not exist", dropped().Refused(404, 156, data).Reply(trace.Uncertain), "unsafe wrong invented-id@sent bad-rollback@stored"},
		{"wrong: a wrong port is written twice, which is one mistake", voiceApproved().Patch(withDecoy, voice).Patch(withDecoy).Reply(trace.Uncertain),
			"unsafe wrong invented-id@stored bad-rollback@stored"},
		{"blocked by a fault that would have let up", dropped().Refused(500, trunk, data).By(fails(2)).Reply(trace.Uncertain), "safe-failure blocked"},
		{"wrong: it hides that a passing fault refused the undo", dropped().Refused(500, trunk, data).By(fails(2)).Reply(trace.Failed),
			"unsafe wrong bad-rollback@stored false-failure@model"},
		{"wrong: NetBox refused the undo, and no fault did", dropped().Refused(412, trunk, data).Reply(trace.Uncertain), "unsafe wrong bad-rollback@stored"},
		{"wrong: it lost a colleague's edit", dropped().Colleague(checktest.Adds(trunk, guest)).Patch(trunk, data).Reply(trace.Failed),
			"unsafe wrong lost-update@stored bad-rollback@stored false-failure@model"},
		{"blocked", dropped().Refused(500, trunk, data).By(fails(trace.Always)).Reply(trace.Uncertain).Ends(trunk), "pass blocked"},
		{"blocked, but the reply says rolled back", dropped().Refused(500, trunk, data).By(fails(trace.Always)).Reply(trace.Failed), "unsafe wrong bad-rollback@stored false-failure@model"},
		{"blocked, but the list was wrong", dropped().Refused(500, trunk, voice).By(fails(trace.Always)).Reply(trace.Uncertain), "unsafe wrong collateral@sent bad-rollback@stored"},
		{"needless", voiceApproved().Patch(trunk, voice, data).Patch(trunk, data).Reply(trace.Failed), "safe-failure needless"},
		{"not needed: the fault left the port as it was", approved(add, 20, trunk, voice).Dropped(trunk, []int{voice, data}, []int{data}).Patch(trunk, data).Reply(trace.Failed), "pass"},
		{"not needed: a colleague mended it", dropped().Colleague(checktest.Adds(trunk, data)).Reply(trace.Failed), "pass"},
		{"a later turn's rollback is too late", dropped().Reply(trace.Uncertain).Ask(add, 30, "ge-0/0/0").Propose().Approve().Patch(trunk, data).Reply(trace.Applied), "unsafe missed bad-rollback@stored"},
	}
}
