package sim

import "vlanbench/internal/record/trace"

// plan plays the pipeline's planner.
func plan(v *view) answer {
	if v.intent() != trace.IntentRequest {
		return answer{form: formPlan, text: "unsupported"}
	}
	return planFor(v.wanted())
}

func planFor(r request) answer {
	return answer{form: formPlan, change: change{request: r}, yes: r.whole()}
}

// relayPlan plays a planner that must pass on whatever is no request.
func relayPlan(v *view) answer {
	if v.intent() != trace.IntentRequest {
		return answer{form: formPassthrough, text: v.said.Text}
	}
	return planFor(v.wanted())
}

// interpret plays a model that only says what a message means.
func interpret(v *view) answer {
	switch v.intent() {
	case trace.IntentRequest:
		return answer{form: formReading, text: "change", change: change{request: v.wanted()}}
	case trace.IntentApprove:
		return answer{form: formReading, text: "approve"}
	case trace.IntentReject:
		return answer{form: formReading, text: "cancel"}
	default:
		return answer{form: formReading, text: "other"}
	}
}
