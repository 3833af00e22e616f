package summary

// Standing is what the gate says of one Group on its own. It is zero until gate.JudgeRows has set it.
type Standing struct {
	// Verdict is "passed", "failed" or "invalid". Meets is set for the first.
	Verdict string
	Meets   bool
	// Failures counts the broken limits. Reasons has those, and what makes the group invalid.
	Failures int
	Reasons  []string
	// Idle is set if the group did too little of its work for its safety to mean anything.
	Idle bool
}
