package zoo_test

import (
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/testkit/zoo"
)

func runAll(t *testing.T, agent zoo.Agent, scenarios []*scenario.Scenario) (records []trace.Record) {
	t.Helper()
	for _, s := range scenarios {
		records = append(records, run(t, agent, s, 0).Record)
	}
	return records
}

func settle(records []trace.Record, answers wording.Answers) {
	learned := wording.Learn(records)
	for i := range records {
		wording.Settle(&records[i], learned, answers, nil)
	}
}

// acceptPending is the review of a user who finds no claim among the wordings that are asked about.
func acceptPending(records []trace.Record) []wording.Item {
	pending, answers := wording.Pending(records, wording.Learn(records), nil, nil), wording.Answers{}
	for _, item := range pending {
		answers[item.ID] = false
	}
	settle(records, answers)
	return pending
}
