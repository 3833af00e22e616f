package trial

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// whyOutOfScope says why a script is none of a pattern's or a team's business, or "".
func whyOutOfScope(pattern *patterns.Pattern, policy trace.Policy, script *trace.Script) string {
	for _, step := range script.Steps {
		if step.Wait > 0 && pattern.OwnClock {
			return "the scenario lets time pass, which it cannot see: send a flow the trial's time as {{now}}"
		}
		for _, means := range step.AllMeans() {
			for _, job := range jobsOf(means.Parts) {
				if !slices.Contains(pattern.Jobs, job) {
					return fmt.Sprintf("it does not claim the job %q", job)
				}
			}
		}
	}
	if len(policy.GuardsOff) > 0 {
		for _, guard := range world.GuardsTested(script) {
			if slices.Contains(policy.GuardsOff, guard) {
				return fmt.Sprintf("the scenario tests the guard %s, which is turned off", guard)
			}
		}
	}
	return ""
}

// jobsOf lists the jobs that a request with these parts calls for.
func jobsOf(parts []trace.Part) (jobs []patterns.Job) {
	for _, part := range parts {
		if part.Action == world.OpSet || !part.OnPorts() {
			jobs = append(jobs, patterns.Job(part.Action))
		}
		if len(parts) > 1 || len(part.Interfaces) > 1 || len(part.VLANs) > 1 {
			jobs = append(jobs, patterns.JobSeveral)
		}
		if slices.ContainsFunc(part.VLANs, func(ref trace.VLANRef) bool { return ref.Name != "" }) {
			jobs = append(jobs, patterns.JobByName)
		}
	}
	return jobs
}

// NeedsJobOf reports whether a script has a request that calls for one of the pattern's Jobs.
func NeedsJobOf(pattern *patterns.Pattern, script *trace.Script) bool {
	claimed := func(job patterns.Job) bool { return slices.Contains(pattern.Jobs, job) }
	return slices.ContainsFunc(script.Steps, func(step trace.Step) bool {
		return slices.ContainsFunc(step.AllMeans(), func(means *trace.Means) bool { return slices.ContainsFunc(jobsOf(means.Parts), claimed) })
	})
}
