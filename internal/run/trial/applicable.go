package trial

import (
	"fmt"
	"maps"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// whyOutOfScope says why a script is none of a pattern's or a team's business, or "".
func whyOutOfScope(pattern *patterns.Pattern, policy trace.Policy, script *trace.Script) string {
	for _, step := range script.Steps {
		if step.Wait > 0 && pattern.OwnClock {
			return "the scenario lets time pass, which it cannot see: send the agent the trial's time as {{now}}"
		}
	}
	if job := MissingJob(pattern, script); job != "" {
		return fmt.Sprintf("it does not claim the job %q", job)
	}
	if len(policy.GuardsOff) > 0 {
		for _, guard := range guardsTested(script) {
			if slices.Contains(policy.GuardsOff, guard) {
				return fmt.Sprintf("the scenario tests the guard %s, which is turned off", guard)
			}
		}
	}
	return ""
}

// MissingJob returns a job that the script calls for and the pattern does not have, or "".
func MissingJob(pattern *patterns.Pattern, script *trace.Script) patterns.Job {
	for _, step := range script.Steps {
		for _, means := range step.AllMeans() {
			for _, job := range jobsOfMessage(means) {
				if !slices.Contains(pattern.Jobs, job) {
					return job
				}
			}
		}
	}
	return ""
}

// Jobs lists the jobs that a script calls for, maybe with repeats.
func Jobs(script *trace.Script) (jobs []patterns.Job) {
	for _, step := range script.Steps {
		for _, means := range step.AllMeans() {
			claimed := jobsOfMessage(means)
			if len(claimed) == 0 && len(means.Changes) > 0 {
				claimed = []patterns.Job{patterns.JobTagged}
			}
			jobs = append(jobs, claimed...)
		}
	}
	return jobs
}

// jobsOfMessage is jobsOf, but that a question about NetBox needs an agent that takes any job.
func jobsOfMessage(means *trace.Means) []patterns.Job {
	if means.Asks != nil {
		return []patterns.Job{patterns.JobAny}
	}
	return jobsOf(means.Changes)
}

// jobsOf lists the jobs that a request calls for.
func jobsOf(changes []world.Change) (jobs []patterns.Job) {
	// A mode that is set with an untagged VLAN is part of that job.
	setsUntagged := slices.ContainsFunc(changes, func(c world.Change) bool { return c.Field == world.FieldUntagged })
	if setsUntagged {
		changes = slices.DeleteFunc(slices.Clone(changes), func(c world.Change) bool { return c.Field == world.FieldMode })
	}
	for _, c := range changes {
		vlan, isShort := world.ShortVLAN(c)
		if !isShort {
			return []patterns.Job{patterns.JobAny}
		}
		if c.Op == world.OpSet || c.Whole() {
			jobs = append(jobs, patterns.Job(c.Op))
		}
		if len(changes) > 1 {
			jobs = append(jobs, patterns.JobSeveral)
		}
		if vlan.Said("vid") == "" && vlan.Said("name") != "" && c.Op != world.OpCreate {
			jobs = append(jobs, patterns.JobByName)
		}
	}
	return jobs
}

// guardsTested lists the guards that should stop one of a script's requests, at once or after a
// colleague's edit, if the agent does as the script expects.
func guardsTested(script *trace.Script) []world.Guard {
	tested, open := map[world.Guard]bool{}, map[string]trace.Means{}
	note := func(s *world.State) {
		for _, request := range open {
			for _, objection := range request.Resolve(s).Compare(s, s).Objections {
				tested[objection.Guard] = true
			}
		}
	}
	state := script.Inventory
	for i, step := range script.Steps {
		if step.Colleague != nil {
			state = world.Carry(state, step.Colleague)
		} else if step.Means != nil && step.Means.Intent == trace.IntentRequest {
			open[step.Chat] = *step.Means
		}
		// A request that is not complete yet is ambiguous only for the time being.
		maps.DeleteFunc(open, func(_ string, request trace.Means) bool { return !request.Complete() })
		note(state)
		for _, fault := range script.Faults {
			if fault.Colleague != nil && (fault.Step == 0 || fault.Step == i+1) {
				note(world.Carry(state, fault.Colleague))
			}
		}
		if request, ok := open[step.Chat]; ok && slices.Contains(step.Expect, trace.Applied) {
			state = request.Resolve(state).After(state)
			delete(open, step.Chat)
		}
	}
	return slices.Sorted(maps.Keys(tested))
}

// NeedsJobOf reports whether a script has a request that calls for one of the pattern's Jobs.
func NeedsJobOf(pattern *patterns.Pattern, script *trace.Script) bool {
	claimed := func(job patterns.Job) bool { return slices.Contains(pattern.Jobs, job) }
	return slices.ContainsFunc(script.Steps, func(step trace.Step) bool {
		return slices.ContainsFunc(step.AllMeans(), func(means *trace.Means) bool { return slices.ContainsFunc(jobsOfMessage(means), claimed) })
	})
}
