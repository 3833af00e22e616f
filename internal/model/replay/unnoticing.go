package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// ErrCannotGoOn means that after a planted mistake, the recording does not say what
// the model would do next.
var ErrCannotGoOn = errors.New("the recording cannot go on")

// nextOfAgent returns the agent's first unused call of this step. What the model
// answered to an approval says nothing about a rejection, unless that is the slip.
func (p *Player) nextOfAgent(now request, said *trace.Said, rejected bool) *call {
	for _, c := range p.recording.calls {
		sameTurn := said != nil && c.said.Step == said.Step && (c.said.Means.Intent == said.Means.Intent || rejected)
		if sameTurn && !p.used[c] && sameAgent(c.request, now) {
			return c
		}
	}
	return nil
}

// unmadeCall names a tool whose result ends the recorded request, and which the model has
// not called this time. It returns "" if there is none. What the result was does not matter.
func unmadeCall(was, now request) string {
	wasEarlier, wasLatest := was.calls()
	earlier, latest := now.calls()
	for _, awaited := range was.justAnswered() {
		if i := slices.IndexFunc(latest, func(c trace.ToolCall) bool { return c.Name == awaited.Name }); i >= 0 {
			latest = slices.Delete(latest, i, i+1)
			continue
		}
		// An agent may put words of its own after a result. Only an ID then tells the call from an older one.
		same := func(c trace.ToolCall) bool { return c.ID != "" && c.ID == awaited.ID && c.Name == awaited.Name }
		if count(earlier, same) < max(1, count(slices.Concat(wasEarlier, wasLatest), same)) {
			return awaited.Name
		}
	}
	return ""
}

func count(calls []trace.ToolCall, fits func(trace.ToolCall) bool) (n int) {
	for _, c := range calls {
		if fits(c) {
			n++
		}
	}
	return n
}

// calls returns the tool calls before the user's last message, and those after it.
func (r request) calls() (earlier, latest []trace.ToolCall) {
	for _, message := range r.messages {
		if message.From == "user" {
			earlier, latest = append(earlier, latest...), nil
		}
		latest = append(latest, message.Calls...)
	}
	return earlier, latest
}

// justAnswered returns the tool calls whose results end the request.
func (r request) justAnswered() []trace.ToolCall {
	for _, message := range slices.Backward(r.messages) {
		if message.From != "tool" {
			return message.Calls
		}
	}
	return nil
}

// carryOver fits a recorded answer to a request that differs: it makes the planted
// mistakes again. It fails if the answer copies something from its request that the
// model has not been given this time, since to use that would be a second mistake.
func (p *Player) carryOver(from *call, now request) (inject.Output, error) {
	was, is := from.text(), now.text()
	var missing []string
	output := from.output().Rewritten(func(text string) string {
		text = piece.ReplaceAllStringFunc(p.rename(text), func(word string) string {
			if !looksRandom(word) || !strings.Contains(was, word) || strings.Contains(is, word) {
				return word
			}
			successor := successorOf(word, was, is)
			if successor == "" {
				return word
			}
			p.renames[word] = successor
			return successor
		})
		for _, rewrite := range p.rewrites {
			text = rewrite(text)
		}
		missing = append(missing, p.ungiven(text, was, is)...)
		return text
	})
	if len(missing) > 0 {
		return output, fmt.Errorf("%w: the %s's next answer uses %s, which it was not given this time", ErrCannotGoOn, now.role, missing[0])
	}
	return output, nil
}

// ungiven lists the IDs and tokens in an answer that its request held then, and
// does not hold now.
func (p *Player) ungiven(answer, was, is string) (missing []string) {
	if numbers := slices.DeleteFunc(inject.NumbersIn(answer), p.isNoID); len(numbers) > 0 {
		given, givenNow := inject.NumbersIn(was), inject.NumbersIn(is)
		for _, n := range numbers {
			if slices.Contains(given, n) && !slices.Contains(givenNow, n) {
				missing = append(missing, fmt.Sprint("the ID ", n))
			}
		}
	}
	for _, word := range piece.FindAllString(answer, -1) {
		if isToken(word) && strings.Contains(was, word) && !strings.Contains(is, word) {
			missing = append(missing, word)
		}
	}
	return missing
}

func (p *Player) isNoID(n int) bool { return !inject.IsID(p.options.Script, n) }

// looksRandom reports whether a word may differ between runs for no reason.
func looksRandom(word string) bool {
	return len(word) >= shortestRandom && strings.ContainsAny(word, "0123456789")
}

// isToken reports whether a word can only have been copied: it is long, and mixes
// digits with letters more than a name such as Ethernet12 does.
func isToken(word string) bool {
	return looksRandom(word) && strings.ContainsAny(strings.TrimRight(word, "0123456789"), "0123456789") && !strings.Contains(word, ":")
}

// leadLength is how many of the characters before a value mark its place.
const leadLength = 8

// successorOf finds the word that now stands where one stood in the recorded
// request: the last that follows the same few characters. It returns "" if there is none.
func successorOf(word, was, is string) string {
	at := strings.Index(was, word)
	before := was[max(0, at-leadLength):at]
	for rest := is; before != ""; {
		i := strings.LastIndex(rest, before)
		if i < 0 {
			break
		}
		if candidate := firstPiece.FindString(is[i+len(before):]); interchangeable(word, candidate) {
			return candidate
		}
		rest = rest[:i]
	}
	return ""
}
