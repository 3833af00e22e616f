package agent

// Validation holds the settings of a Validating agent. Its three switches are
// independent.
type Validation struct {
	// CodeCheck switches on Script and RequiredTools.
	CodeCheck bool
	// Script is the body of a JavaScript function that sees $input, $output,
	// $toolCalls, $reasoning and $json. True or nothing passes; a string or a
	// throw fails, and becomes the feedback.
	Script string
	// RequiredTools must each be called before an answer is accepted.
	RequiredTools []string

	// ModelCheck has the validator model review each answer against its prompt,
	// the rubric.
	ModelCheck bool
	// Retries is how many more attempts follow a rejected one.
	Retries int
	// FailWhenExhausted makes a last rejection an error. Without it the last
	// answer goes on, marked as not passed.
	FailWhenExhausted bool

	// Structured has the formatter model turn the answer into JSON shaped like
	// Example, with FormatRetries more attempts.
	Structured    bool
	Example       string
	FormatRetries int

	// IncludeTrace adds the tool calls and the reasoning to the output.
	IncludeTrace bool
}
