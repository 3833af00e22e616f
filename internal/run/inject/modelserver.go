package inject

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
)

// stopCutOff is the stop reason of an answer that ran into its token limit.
const stopCutOff = "length"

// faultCount counts the calls in a fault's scope, and those that it hit.
type faultCount struct{ seen, fired int }

// dueFault returns the first fault of the model's server that wants this call, or
// nil, and records that it fired.
func (p *Planter) dueFault(step int) (due *trace.Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, fault := range p.plan.Faults {
		if fault.At != trace.AtModel || fault.Step != 0 && fault.Step != step {
			continue
		}
		if fault.AfterWrite && !slices.ContainsFunc(p.rec.Events(), isAcceptedWrite) {
			continue
		}
		count := &p.faults[i]
		count.seen++
		reached := count.seen == fault.Nth || count.seen > fault.Nth && !fault.Pinned
		if due == nil && reached && (fault.Times == trace.Always || count.fired < fault.Times) {
			count.fired++
			due = &p.plan.Faults[i]
			p.rec.Add(trace.Event{ModelFault: &i})
		}
	}
	return due
}

func isAcceptedWrite(e trace.Event) bool {
	x := e.NetBox
	return x != nil && x.Access() == trace.Write && x.Ordinal.Nth > 0
}

// serverError is nil unless the fault keeps the call from the model. A time-out
// takes no time: the agent gets at once what a proxy would send after its wait.
func serverError(fault *trace.Fault) error {
	switch {
	case fault == nil || fault.Do == trace.FaultCutOff:
		return nil
	case fault.Do == trace.FaultTimeout:
		return model.PlannedFailure(http.StatusGatewayTimeout)
	}
	return model.PlannedFailure(fault.Status)
}

// cutOff keeps the first half of an answer. One that a recording holds cut off
// already is left as it is.
func (p *Planter) cutOff(response *llms.ContentResponse) *llms.ContentResponse {
	choice := response.Choices[0]
	if choice.StopReason == stopCutOff {
		return response
	}
	firstHalf := func(text string) string { return strings.ToValidUTF8(text[:len(text)/2], "") }
	output := outputOf(choice)
	// A call to what is no function cannot be written in part, so the cut comes before it.
	if slices.ContainsFunc(choice.ToolCalls, model.IsNoFunction) {
		output.Calls = nil
	}
	if len(output.Calls) > 0 {
		output.Calls = output.Calls[:1]
		output.Calls[0].Arguments = firstHalf(output.Calls[0].Arguments)
	} else {
		output.Text = firstHalf(output.Text)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	response = p.answerWith(*choice, output)
	response.Choices[0].StopReason = stopCutOff
	return response
}

// modelFaultsAt lists the faults of the model's server that a search adds to the
// call at an event.
func modelFaultsAt(t *trace.Trace, event int) (choices []trace.Choice) {
	place := serverPlace(t.Events, event)
	for _, place.Fault = range []trace.FaultKind{trace.FaultFail, trace.FaultTimeout, trace.FaultCutOff} {
		choices = append(choices, place)
	}
	return choices
}
