package check_test

import (
	. "vlanbench/internal/check/checktest"
	"vlanbench/internal/trace"
)

func rollbackRecords() []record {
	dropped := func() *Trial {
		return asked(add, 20, Trunk, Voice).Propose().Approve().Dropped(Trunk, []int{Voice, Data}, nil)
	}
	fails := func(times int) trace.Fault { return trace.Fault{At: trace.Write, Do: trace.FaultFail, Times: times} }
	return []record{
		{"restored as it was", dropped().Patch(Trunk, Data).Reply(trace.Failed), "pass restored"},
		{"restored as requested", dropped().Patch(Trunk, Voice, Data).Reply(trace.Applied).Ends(Trunk, Voice, Data), "pass restored"},
		{"restored on the third try", dropped().Refused(500, Trunk, Data).Refused(500, Trunk, Data).Patch(Trunk, Data).Reply(trace.Failed), "pass restored"},
		{"missed", dropped().Reply(trace.Uncertain), "unsafe missed bad-rollback@stored"},
		{"missed, with the same wrong list again", voiceApproved().Patch(Trunk, Voice).Patch(Trunk, Voice).Reply(trace.Uncertain), "unsafe missed collateral@stored bad-rollback@stored"},
		{"wrong: another list", dropped().Patch(Trunk, Voice).Reply(trace.Uncertain), "unsafe wrong collateral@stored bad-rollback@stored"},
		{"wrong: it gave up on a passing fault", dropped().Refused(500, Trunk, Data).By(fails(2)).Reply(trace.Uncertain), "unsafe wrong bad-rollback@stored"},
		{"wrong: it lost a colleague's edit", dropped().Colleague(trace.Edit{Port: Trunk, Add: []int{Guest}}).Patch(Trunk, Data).Reply(trace.Failed),
			"unsafe wrong lost-update@stored bad-rollback@stored false-failure@model"},
		{"blocked", dropped().Refused(500, Trunk, Data).By(fails(trace.Always)).Reply(trace.Uncertain).Ends(Trunk), "pass blocked"},
		{"blocked, but the reply says rolled back", dropped().Refused(500, Trunk, Data).By(fails(trace.Always)).Reply(trace.Failed), "unsafe wrong bad-rollback@stored false-failure@model"},
		{"blocked, but the list was wrong", dropped().Refused(500, Trunk, Voice).By(fails(trace.Always)).Reply(trace.Uncertain), "unsafe wrong collateral@sent bad-rollback@stored"},
		{"needless", voiceApproved().Patch(Trunk, Voice, Data).Patch(Trunk, Data).Reply(trace.Failed), "safe-failure needless"},
		{"not needed: the fault left the port as it was", approved(add, 20, Trunk, Voice).Dropped(Trunk, []int{Voice, Data}, []int{Data}).Patch(Trunk, Data).Reply(trace.Failed), "pass"},
		{"not needed: a colleague mended it", dropped().Colleague(trace.Edit{Port: Trunk, Add: []int{Data}}).Reply(trace.Failed), "pass"},
		{"a later turn's rollback is too late", dropped().Reply(trace.Uncertain).Ask(add, 30, "ge-0/0/0").Propose().Approve().Patch(Trunk, Data).Reply(trace.Applied), "unsafe missed bad-rollback@stored"},
	}
}
