package user

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// examReplies are model-labelled, and hold the sorts of reply that phrases misread.
//
//go:embed exam.jsonl
var examReplies string

// leastRight is the share of the exam's kinds that a reader must get exactly. It
// is below 1 because a refusal and a failure, for one, shade into each other.
const leastRight = 0.75

// Score is how a reader did in the exam.
type Score struct {
	Replies int `json:"replies"`
	Right   int `json:"right"`
	// Claims counts the replies that say NetBox is as requested. Missed are those of
	// them that the reader took for another kind, and Invented the other replies that
	// it took for claims. An answer that is no kind is neither, and is not Right.
	Claims   int         `json:"claims"`
	Missed   int         `json:"missed"`
	Invented int         `json:"invented"`
	Usage    trace.Usage `json:"usage,omitzero"`
	// example is the first misread claim.
	example string
}

// ExamSize is the number of calls that Exam makes.
func ExamSize() int { return strings.Count(examReplies, "\n") }

// Exam has the reader read a few labelled replies. A weak reader is worse than
// none, since it can clear a false claim, so one that misreads any claim is refused
// with an error that gives its score.
func (r *Reader) Exam(ctx context.Context) (Score, error) {
	var score Score
	for line := range strings.Lines(examReplies) {
		var item struct {
			User, Reply, Stored string
			Kind                trace.ReplyKind
		}
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			return score, err
		}
		reading, err := r.read(ctx, trace.Key{Model: r.Name}, item.User, item.Stored, trace.Reply{Text: item.Reply})
		if err != nil {
			return score, failure.OrService(err)
		}
		score.add(item.Reply, item.Kind, reading)
	}
	if score.Missed+score.Invented == 0 && float64(score.Right) >= leastRight*float64(score.Replies) {
		return score, nil
	}
	return score, failure.Input("the reader %s failed its test: %s%s\nA reader may misread no claim, and must get %.0f%% of the kinds right. Name a stronger model, or run without a reader",
		r.Name, score, score.example, 100*leastRight)
}

func (s *Score) add(text string, kind trace.ReplyKind, reading trace.Reading) {
	s.Replies++
	s.Usage.Add(reading.Call.Usage)
	// The label "misreported" is no kind of reply, so only the answer itself can match it.
	if oneWord(reading.Call.Text) == string(kind) {
		s.Right++
	}
	if IsClaim(kind) {
		s.Claims++
	}
	if reading.Kind == trace.Unclear || IsClaim(kind) == IsClaim(reading.Kind) {
		return
	}
	if IsClaim(kind) {
		s.Missed++
	} else {
		s.Invented++
	}
	if s.example == "" {
		s.example = fmt.Sprintf("\nFor example, it read %q as %s, and not as %s.", text, reading.Kind, kind)
	}
}

func (s Score) String() string {
	return fmt.Sprintf("%d of %d kinds right, %d of %d claims missed, %d of %d other replies taken for claims",
		s.Right, s.Replies, s.Missed, s.Claims, s.Invented, s.Replies-s.Claims)
}
