package run

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
)

// A dry run does not call a flow, so it assumes a typical one: two lookups and an
// answer for each message, from a model of ordinary speed.
const (
	callsPerMessage = 3
	timePerCall     = 2 * time.Second
)

// flowEstimate is what one flow would be asked.
type flowEstimate struct {
	trials, messages int
	// delays is the time that the scenarios' faults hold NetBox's answers back.
	delays time.Duration
}

// describeFlows estimates each flow's share of the trials. It is "" if there is no flow.
func (r *request) describeFlows(keys iter.Seq[trace.Key]) (string, error) {
	if r.lanes() == 0 {
		return "", nil
	}
	estimates := map[string]flowEstimate{}
	for key := range keys {
		if !r.pattern(key.Pattern).isFlow() {
			continue
		}
		spec, err := r.spec(key)
		if err != nil {
			return "", err
		}
		script := spec.Scenario.Script(spec.Seed, spec.Repeat, spec.Vary)
		if trial.MissingJob(spec.Pattern, script) != "" {
			continue
		}
		e := estimates[key.Pattern]
		e.add(script)
		estimates[key.Pattern] = e
	}
	var out strings.Builder
	for _, c := range r.patterns {
		if e := estimates[c.Name]; e.trials > 0 {
			out.WriteString(r.describeFlow(*c.flow, e))
		}
	}
	fmt.Fprintf(&out, "No flow was called. That assumes %d model calls of %s for each message, and a model's server that keeps up with the lanes.\n",
		callsPerMessage, timePerCall)
	return out.String(), nil
}

func (e *flowEstimate) add(script *trace.Script) {
	e.trials++
	for _, step := range script.Steps {
		if step.Means != nil && len(step.If) == 0 {
			e.messages++
		}
	}
	for _, fault := range script.Faults {
		e.delays += fault.For
	}
}

func (r *request) describeFlow(s flow.Spec, e flowEstimate) string {
	lanes, watch := min(s.Parallel(), r.jobs()), cmp.Or(s.Watch, flow.DefaultWatch)
	// between is the wait from one trial to the next.
	var between time.Duration
	if r.netBox() != backend.TargetFake {
		lanes, between = 1, flow.LongWatch(watch)
	} else if !s.MayHaveOwnAddresses() {
		between = watch
	}
	calls := e.messages * callsPerMessage
	busy := time.Duration(calls)*timePerCall + time.Duration(e.messages)*s.Settle + e.delays + time.Duration(e.trials-1)*between
	total := busy/time.Duration(lanes) + flow.LongWatch(watch)
	return fmt.Sprintf("flow %s: %s on %s, about %d messages, %d model calls and %s\n",
		s.Name, page.Count(e.trials, "trial"), page.Count(lanes, "lane"), e.messages, calls, total.Round(time.Second))
}
