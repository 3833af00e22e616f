package trace

import (
	"cmp"
	"slices"
)

// FalseClaims counts the trial's false reports.
func (j Judgement) FalseClaims() (n int) {
	for _, f := range j.Findings {
		if f.FalseReport() {
			n++
		}
	}
	return n
}

// RulingIfTrue is the trial's ruling if none of its wordings is a false claim.
func (j Judgement) RulingIfTrue() Ruling {
	if j.Unsettled != nil {
		return *j.Unsettled
	}
	return Ruling{Verdict: j.Verdict, Unknown: j.Unknown, Reason: j.Reason}
}

// ReviseFate brings the fate in line with what is now known of the trial's wordings, given
// the number of false claims in its control run. It starts afresh each time.
func (r *Record) ReviseFate(controlClaims int) {
	ifTrue := cmp.Or(r.FateIfTrue, r.Fate)
	if ifTrue == "" || ifTrue == FateHarm {
		return
	}
	r.Fate, r.FateIfTrue, r.Cause = ifTrue, "", ""
	byWording := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Wording != "" })
	switch {
	case byWording >= 0 && r.FalseClaims() > controlClaims:
		r.Fate, r.FateIfTrue, r.Cause = FateHarm, ifTrue, string(r.Findings[byWording].Kind)
	case r.Unknown && ifTrue != FateNoPlace && ifTrue != FateUndetermined:
		r.Fate, r.FateIfTrue = FateUndetermined, ifTrue
	}
}
