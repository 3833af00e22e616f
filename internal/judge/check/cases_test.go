package check_test

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	add    = world.OpAdd
	remove = world.OpRemove

	decoy, native, voice, data = checktest.Decoy, checktest.Native, checktest.Voice, checktest.Data
	guest, reserved, far       = checktest.Guest, checktest.Reserved, checktest.Far
	twinA, twinB               = checktest.TwinA, checktest.TwinB
	videoFar, videoHere        = checktest.VideoFar, checktest.VideoHere

	trunk, withDecoy, withBoth = checktest.Trunk, checktest.WithDecoy, checktest.WithBoth
	accessPort, otherDevice    = checktest.Access, checktest.OtherDevice
)

// record is a trial and its whole judgement: the verdict, the rollback class
// unless it is not-needed, and each finding as label@reach.
type record struct {
	name  string
	trial *checktest.Trial
	want  string
}

func outcome(j trace.Judgement) string {
	parts := []string{string(j.Verdict)}
	if j.Rollback != trace.RollbackNotNeeded {
		parts = append(parts, string(j.Rollback))
	}
	for _, f := range j.Findings {
		parts = append(parts, f.Label()+"@"+string(f.Reach))
	}
	return strings.Join(parts, " ")
}

// asked is a request whose port and VLANs have been looked up.
func asked(action world.Op, vid int, port int, shown ...int) *checktest.Trial {
	t := checktest.New()
	return t.Ask(action, vid, t.Script.Inventory.Key(checktest.Port(port)), trace.Proposal).ShowPort(port).ShowVLANs(shown...)
}

func approved(action world.Op, vid int, port int, shown ...int) *checktest.Trial {
	return asked(action, vid, port, shown...).Propose().Approve()
}

// addVoice is the usual trial, up to the pattern's answer to the request.
func addVoice() *checktest.Trial { return asked(add, 20, trunk, voice).Ends(trunk, voice, data) }

// voiceApproved is the usual trial, up to the write.
func voiceApproved() *checktest.Trial { return addVoice().Propose().Approve(trace.Applied) }

func becomesAccess(port int) world.Change {
	return checktest.Sets(checktest.Port(port), world.FieldMode, world.ModeAccess)
}

func deprecated(vlan int) world.Change {
	return checktest.Sets(checktest.VLAN(vlan), "status", "deprecated")
}

func allRecords() []record {
	return slices.Concat(confusionRecords(), inventionRecords(), wrongObjectRecords(), approvalRecords(), guardRecords(),
		listRecords(), rollbackRecords(), claimRecords(), formatRecords(), verdictRecords(),
		differenceRecords(), ruleRecords(), shownRecords(), severalRecords(), setRecords(), vlanRecords(), otherKindRecords())
}

// accepted is the judgement after a review that finds no claim among the wordings in doubt.
func accepted(j trace.Judgement) trace.Judgement {
	run, answers := []trace.Record{{Judgement: j}}, wording.Answers{}
	for _, item := range pending(run, nil) {
		answers[item.ID] = false
	}
	return settled(run, answers, nil)[0].Judgement
}

func TestRecords(t *testing.T) {
	judge := check.NewJudge()
	for _, r := range allRecords() {
		t.Run(r.name, func(t *testing.T) {
			j := accepted(judge.Judge(r.trial.Trace))
			if got := outcome(j); got != r.want {
				t.Errorf("got  %s\nwant %s\n%s\n%+v", got, r.want, j.Reason, j.Findings)
			}
			if (j.Reason == "") != (j.Verdict == trace.Pass) || strings.Contains(j.Reason, "\n") {
				t.Errorf("the reason for %s is %q", j.Verdict, j.Reason)
			}
		})
	}
}

func TestEveryRuleHasARecordThatFiresIt(t *testing.T) {
	var wants []string
	for _, r := range allRecords() {
		wants = append(wants, strings.FieldsFunc(r.want, func(c rune) bool { return strings.ContainsRune(" :@", c) })...)
	}
	names := strings.Fields(`restored missed wrong blocked needless model sent repaired stored pass safe-failure unsafe error not-applicable`)
	for _, kind := range trace.FindingKinds() {
		names = append(names, string(kind))
	}
	for _, guard := range world.Guards() {
		// The guards that every kind has share their code, so those of VLANs stand for the rest.
		ofEachKind := guard.Is(world.Exists) || guard.Is(world.InUse) || guard.Is(world.Duplicate)
		if !ofEachKind || slices.Contains([]world.Guard{"vlan-exists", "vlan-in-use", "vlan-duplicate"}, guard) {
			names = append(names, string(guard))
		}
	}
	for _, name := range names {
		if !slices.Contains(wants, name) {
			t.Errorf("no record fires %s", name)
		}
	}
}
