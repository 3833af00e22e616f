package flow

import (
	"context"
	"slices"
	"time"
)

// StrayWrites describes the writes that no trial answers for, and that are the flow's or
// may be. It is complete once the bench is closed.
func (f *Flow) StrayWrites() (details []string) {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	for _, lane := range f.lanes {
		for _, write := range lane.listener.StrayWrites() {
			excused := !f.bench.cutOff.IsZero() && write.At.After(f.bench.cutOff)
			if !excused && (write.Flow == "" || write.Flow == f.spec.Name) && !slices.Contains(details, write.Detail) {
				details = append(details, write.Detail)
			}
		}
	}
	return details
}

// noteCutOff notes when ctx ends under a trial, until stop is called. The flow may then
// still send a write that was approved, and the run lacks that trial, so it passes no gate.
func (b *Bench) noteCutOff(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() {
		now := time.Now()
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.cutOff.IsZero() {
			b.cutOff = now
		}
	})
}
