package shrink

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/record/trace"
)

// symptom is what two trials must share to show the same failure.
type symptom struct {
	verdict trace.Verdict
	unknown bool
	// root is the finding that decided the verdict or, if none did, the sort of shortfall.
	root   string
	aspect trace.Aspect
	// intent is that of the step that fell short, if one did.
	intent trace.Intent
}

var (
	atStep = regexp.MustCompile(`^step (\d+): `)
	// particulars are the parts of a reason that name objects, numbers, words or expectations.
	particulars = regexp.MustCompile(`(?s)^.* (should end as) \[.*|[:;"].*|\d+`)
)

// symptomOf reads the record of a trial that played these steps.
func symptomOf(record trace.Record, steps []trace.Step) symptom {
	s := symptom{verdict: record.Verdict, unknown: record.Unknown}
	decided := func(f trace.Finding) bool {
		if record.Verdict == trace.Unsafe {
			return f.Harmful()
		}
		return record.Reason == f.Label()+": "+f.Detail
	}
	if i := slices.IndexFunc(record.Findings, decided); i >= 0 {
		s.root, s.aspect = record.Findings[i].Label(), record.Findings[i].Aspect
		return s
	}
	reason := record.Reason
	if match := atStep.FindStringSubmatch(reason); match != nil {
		reason = strings.TrimPrefix(reason, match[0])
		if n, _ := strconv.Atoi(match[1]); n >= 1 && n <= len(steps) && steps[n-1].Means != nil {
			s.intent = steps[n-1].Means.Intent
		}
	}
	s.root = particulars.ReplaceAllString(reason, "$1")
	return s
}
