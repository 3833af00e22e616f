package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// A log gets at most one line in each of a run's logParts, so that a run of any length
// leaves room on the screen. The first comes early, to say how long the run will take.
const (
	logParts      = 3
	firstLogAfter = 30 * time.Second
	leastLogGap   = 2 * time.Minute
)

// progress is a bar on a terminal and a few plain lines in a log. It is safe
// for concurrent use.
type progress struct {
	out io.Writer
	bar *progressbar.ProgressBar

	mu                  sync.Mutex
	total, done, errors int
	// nextPart is the first of the logParts that may still get a line.
	nextPart         int
	started, nextLog time.Time
}

// newProgress draws on screen if that is a terminal, and writes its lines to out.
func newProgress(screen, out io.Writer, total int) *progress {
	p := &progress{out: out, total: total, started: time.Now(), nextLog: time.Now().Add(firstLogAfter)}
	if isTerminal(screen) && os.Getenv("TERM") != "dumb" && total > 0 {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(screen),
			progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(),
		)
	}
	return p
}

// Add counts a finished trial.
func (p *progress) Add(record *trace.Record) {
	broke := record.Verdict == trace.Error && record.Fate != trace.FateUndetermined
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if broke {
		p.errors++
	}
	if p.bar == nil {
		p.log()
		return
	}
	if broke {
		p.bar.Describe(page.Count(p.errors, "error"))
	}
	_ = p.bar.Add(1) // A bar that cannot be drawn is no reason to stop a run.
}

// Estimate sets the total of work whose size is not known, from the share of it
// that the trials so far make up.
func (p *progress) Estimate(done, all int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total = max(p.done+1, p.done*all/done); p.bar != nil {
		p.bar.ChangeMax(p.total)
	}
}

func (p *progress) log() {
	if p.done >= p.total || time.Now().Before(p.nextLog) {
		return
	}
	part := p.done * logParts / p.total
	if part < p.nextPart {
		return
	}
	p.nextPart, p.nextLog = part+1, time.Now().Add(leastLogGap)
	left := time.Since(p.started) / time.Duration(p.done) * time.Duration(p.total-p.done)
	fmt.Fprintf(p.out, "%d of %d trials, %s, about %s left\n", p.done, p.total, page.Count(p.errors, "error"), left.Round(time.Second))
}

// Finish takes the bar away and says what was done.
func (p *progress) Finish() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	fmt.Fprintf(p.out, "Ran %s in %s.\n", page.Count(p.done, "trial"), time.Since(p.started).Round(10*time.Millisecond))
}
