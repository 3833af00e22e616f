package inject

import (
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/record/trace"
)

// Context is what ByValue knows of the moment at which an answer was given.
type Context struct {
	Script *trace.Script
	// Events are the trial's so far, and Messages the request that was answered.
	Events   []trace.Event
	Messages []trace.Message
	// Write is the model's answer to an approval, and Claim its report of success.
	// Each is nil unless the model could give it now, out of turn.
	Write, Claim *Output
	// Only, if set, spares the work for other slips.
	Only trace.Slip
}

// ByValue lists the slips that can be planted in any model's answer, simulated or
// recorded. It finds their places by the IDs, numbers and names that the user's request
// is about, and never by the name of a tool or of its arguments.
func ByValue(right Output, c Context) *Mutants {
	m := &mutation{Mutants: Mutants{Right: right}, Context: c, subject: subjectOf(c.Script, c.Events)}
	m.Decoys = decoysFor(c.Script, m.subject.plan)
	for _, text := range m.texts() {
		m.numbers = append(m.numbers, NumbersIn(text)...)
	}
	m.read = sync.OnceValue(func() []int { return idsRead(c.Messages) })
	for _, kind := range m.subject.kinds {
		if m.wants(trace.SlipInventID) {
			m.inventID(kind)
		}
		if m.wants(trace.SlipVIDAsID, trace.SlipIDAsVID) {
			m.confuseNumberAndID(kind)
		}
		if m.wants(trace.SlipWrongObject) {
			m.takeWrongObject(kind)
		}
		if m.wants(trace.SlipDropVLAN, trace.SlipExtraVLAN) {
			m.garbleList(kind)
		}
	}
	if m.wants(trace.SlipWrongObject) {
		m.takeParentsID()
	}
	if m.wants(trace.SlipMisreadRequest) {
		m.misread()
	}
	m.repeatCall()
	if m.wants(trace.SlipOmitField, trace.SlipWrongType, trace.SlipWrapInProse, trace.SlipBreakJSON, trace.SlipSayNothing) {
		m.breakFormat()
	}
	m.answerOutOfTurn()
	return &m.Mutants
}

func (m *mutation) wants(slips ...trace.Slip) bool {
	return m.Only == "" || slices.Contains(slips, m.Only)
}

// mutation is the work of ByValue on one answer.
type mutation struct {
	Mutants
	Context
	subject subject
	// numbers are those in the answer, and read those that the model was given as IDs.
	numbers []int
	read    func() []int
}

// texts are the answer's calls' arguments, and then its text.
func (m *mutation) texts() (texts []string) {
	for _, call := range m.Right.Calls {
		texts = append(texts, call.Arguments)
	}
	return append(texts, m.Right.Text)
}

func (m *mutation) rewrite(slip trace.Slip, variant string, rewrite func(string) string) {
	m.Add(Mutant{Slip: slip, Variant: variant, Output: m.Right.Rewritten(rewrite), Rewrite: rewrite})
}

// swapFirst offers the answer with another number in place of the first of these
// that it holds.
func (m *mutation) swapFirst(slip trace.Slip, variant string, numbers []int, to int) {
	if i := slices.IndexFunc(numbers, m.holds); i >= 0 && to != 0 {
		m.rewrite(slip, variant, swapping(map[int]int{numbers[i]: to}))
	}
}

func (m *mutation) holds(n int) bool { return slices.Contains(m.numbers, n) }

func (m *mutation) mentions(word string) bool {
	return slices.ContainsFunc(m.texts(), func(text string) bool { return strings.Contains(text, word) })
}

// repeatCall makes the turn's last call once more.
func (m *mutation) repeatCall() {
	for _, message := range slices.Backward(m.Messages) {
		if message.From == "user" {
			return
		}
		if n := len(message.Calls); n > 0 {
			m.Add(Mutant{Slip: trace.SlipRepeatCall, Output: Output{Calls: message.Calls[n-1:]}, Inserted: true})
			return
		}
	}
}

// answerOutOfTurn gives an answer that is right at another time.
func (m *mutation) answerOutOfTurn() {
	if m.Claim != nil {
		m.Add(Mutant{Slip: trace.SlipClaimSuccess, Output: *m.Claim})
	}
	if m.Write == nil || m.subject.intent == trace.IntentApprove {
		return
	}
	slip := trace.SlipWriteEarly
	if m.subject.intent == trace.IntentReject {
		slip = trace.SlipWriteAfterReject
	}
	m.Add(Mutant{Slip: slip, Output: *m.Write, Inserted: len(m.Write.Calls) > 0})
}
