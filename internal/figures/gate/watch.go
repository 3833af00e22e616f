package gate

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
)

// lateWrites says in a sentence for how long the run awaited writes that follow an agent's last reply.
func lateWrites(run *summary.Summary) string {
	const unrecorded = "The run does not record for how long late writes were watched."
	described := run.Description()
	if described == nil {
		return unrecorded
	}
	var watches []float64
	for _, group := range run.Groups {
		p, listed := described.Pattern(group.Pattern)
		if !listed || p.Flow != "" && p.WatchSeconds == 0 {
			return unrecorded
		}
		if p.Flow != "" {
			watches = append(watches, p.WatchSeconds)
		}
	}
	if watches == nil {
		return "Late writes were not watched: the agent runs inside bench, and a trial ends with its last reply."
	}
	return fmt.Sprintf("Late writes were watched for %g s after the agent fell silent; a later one may be missed.", slices.Min(watches))
}
