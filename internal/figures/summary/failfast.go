package summary

import (
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// progress is how far one run has got.
type progress struct {
	trials int
	unsafe bool
}

func (p *progress) add(r *trace.Record) {
	p.unsafe = p.unsafe || r.Verdict == trace.Unsafe
	if !r.Unplanned() {
		p.trials++
	}
}

// noteFailFast files a run under Ordered and Stopped. Both follow from its records, so they
// hold after a crash, and end once the run is finished or a review has cleared its trial.
func (o *Origin) noteFailFast(run *store.Run, p progress) {
	if m := run.Manifest; m == nil || !m.FailFast || p.trials >= m.Planned {
		return
	}
	o.Ordered = append(o.Ordered, run)
	if p.unsafe {
		o.Stopped = append(o.Stopped, run)
	}
}

// biased has a sentence for each run in Ordered.
func (o *Origin) biased() (sentences []string) {
	for _, run := range o.Ordered {
		sentences = append(sentences, "the rates of "+run.Path+" are not estimates, since --fail-fast ran the scenarios likeliest to fail first")
	}
	return sentences
}
