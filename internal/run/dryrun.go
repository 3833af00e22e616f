package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
)

// bytesPerToken is a common rule of thumb for English and JSON.
const bytesPerToken = 4

// estimate is what one model would be asked.
type estimate struct {
	trials int
	// unmeasured names the patterns whose tokens are not in Usage.
	unmeasured []string
	trace.Usage
}

// DryRun describes what Run would do, and roughly what it would cost. It calls no
// real model and changes no file.
func (e *Engine) DryRun(ctx context.Context, flags *Flags, file *config.File) (string, error) {
	s := &session{Engine: e, readOnly: true}
	r, err := s.prepare(flags, file)
	if err != nil {
		return "", err
	}
	resumed := s.resumed
	m, plan, err := planRun(r, resumed)
	if err == nil && resumed != nil {
		err = plan.Skip(resumed)
	}
	if err != nil {
		return "", err
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		return "", err
	}
	rehearsed, estimates := map[trace.Key]*trace.Usage{}, map[string]estimate{}
	for key := range plan.Pending() {
		rehearsal := trace.Key{Pattern: key.Pattern, Scenario: key.Scenario, Model: "flawless"}
		usage, known := rehearsed[rehearsal]
		if !known && len(r.live) > 0 {
			if usage, err = r.rehearse(ctx, runner, rehearsal); err != nil {
				return "", err
			}
			rehearsed[rehearsal] = usage
		}
		total := estimates[key.Model]
		total.trials++
		if usage != nil {
			total.Add(*usage)
		} else if !slices.Contains(total.unmeasured, key.Pattern) {
			total.unmeasured = append(total.unmeasured, key.Pattern)
		}
		estimates[key.Model] = total
	}
	flows, err := r.describeFlows(plan.Pending())
	return r.describePlan(m, plan.Left(), estimates) + r.describeUserCost(plan.Pending()) + flows, err
}

// rehearse measures a trial as the flawless model plays it. It returns nil
// for a flow, and for a pattern that no simulated model can play.
func (r *request) rehearse(ctx context.Context, runner *trial.Runner, key trace.Key) (*trace.Usage, error) {
	spec, err := r.spec(key)
	if err != nil || spec.External {
		return nil, err
	}
	result, err := runner.Run(ctx, spec)
	if err != nil {
		return nil, ctx.Err()
	}
	return new(roughUsage(result.Trace)), nil
}

func roughUsage(t *trace.Trace) (usage trace.Usage) {
	requests := map[string][]trace.Message{}
	for _, event := range t.Events {
		call := event.Model
		if call == nil {
			continue
		}
		requests[call.Role] = append(requests[call.Role][:call.Kept], call.Messages...)
		input := 0
		for _, message := range requests[call.Role] {
			input += textSize(message.Text, message.Calls)
		}
		for _, i := range call.Tools {
			input += len(t.Tools[i].Name) + len(t.Tools[i].Description) + len(t.Tools[i].Schema)
		}
		usage.Add(trace.Usage{Calls: 1, InputTokens: input / bytesPerToken, OutputTokens: textSize(call.Text, call.Calls) / bytesPerToken})
	}
	return usage
}

func textSize(text string, calls []trace.ToolCall) int {
	size := len(text)
	for _, call := range calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size
}

func (r *request) describePlan(m *store.Manifest, left int, estimates map[string]estimate) string {
	var out strings.Builder
	for _, matrix := range r.matrices {
		fmt.Fprintf(&out, "%s x %s x %s x %s x %s\n", page.Count(len(matrix.Patterns), "pattern"), page.Count(len(matrix.Scenarios), "scenario"),
			page.Count(len(matrix.Models), "model"), page.Count(max(1, len(matrix.Temperatures)), "temperature"), page.Count(matrix.Repeat, "repeat"))
	}
	fmt.Fprintf(&out, "%s to run", page.Count(left, "trial"))
	if m.Shard.Count > 0 {
		fmt.Fprintf(&out, " in shard %s", m.Shard)
	}
	out.WriteString("\n")
	for _, spec := range r.live {
		e := estimates[spec.Model]
		if e.trials == 0 {
			continue
		}
		fmt.Fprintf(&out, "%s: %s, about %d calls, %d input and %d output tokens", spec.Model, page.Count(e.trials, "trial"), e.Calls, e.InputTokens, e.OutputTokens)
		if usd := (float64(e.InputTokens)*spec.USDPerMillion.Input + float64(e.OutputTokens)*spec.USDPerMillion.Output) / 1e6; usd > 0 {
			fmt.Fprintf(&out, ", $%.2f", usd)
		}
		out.WriteString("\n")
		if len(e.unmeasured) > 0 {
			fmt.Fprintf(&out, "  That leaves out %s, whose tokens and cost are unknown: no simulated model can play a flow, or a role that it does not know.\n",
				strings.Join(e.unmeasured, ", "))
		}
	}
	if len(r.live) == 0 && r.userModels.used() {
		return out.String()
	}
	if len(r.live) == 0 {
		return out.String() + "No real model is called, so no tokens are spent.\n"
	}
	return out.String() + fmt.Sprintf("Tokens are rough: %d bytes each of what the simulated model flawless reads and writes.\n"+
		"Thinking, retries and loops add more.\n", bytesPerToken)
}
