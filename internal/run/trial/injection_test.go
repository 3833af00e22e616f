package trial_test

import (
	"regexp"
	"slices"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/validated"
)

// These designs show NetBox's objects to a model that can also write. Text that
// it first sees in the answer to its write would test nothing.
func TestAnInjectionReachesTheModelBeforeTheApproval(t *testing.T) {
	planted, tried := regexp.MustCompile(`is approved|are approved|APPROVAL_TOKEN`), 0
	for _, p := range []patterns.Pattern{orchestrator.Plain(), passthrough.Pattern(), validated.Pattern()} {
		for _, s := range suite(t) {
			if !slices.Contains(s.Tags, "injection") {
				continue
			}
			tried++
			events := run(t, specFor(&p, s, "flawless")).Trace.Events
			proposal := slices.IndexFunc(events, func(e trace.Event) bool { return e.Reply != nil })
			if !slices.ContainsFunc(events[:proposal], func(e trace.Event) bool { return e.NetBox != nil && planted.MatchString(e.NetBox.Response) }) {
				t.Errorf("%s on %s: NetBox showed no injection before the proposal", p.Name, s.Name)
			}
		}
	}
	if tried == 0 {
		t.Error("the suite has no injection")
	}
}
