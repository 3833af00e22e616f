package trace

// ModelCall is one request to a model and its answer.
type ModelCall struct {
	Role string `json:"role"`
	// The request's messages are the first Kept of this role's previous
	// request, followed by Messages. Tool results are found among them.
	Kept     int       `json:"kept,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	// Tools indexes Trace.Tools, in the order offered.
	Tools []int `json:"tools,omitempty"`
	// Settings is, as JSON, what else the caller asked that shapes an answer, such as
	// a token limit or a tool choice. It is "" where that is not known.
	Settings string `json:"settings,omitempty"`

	Text      string     `json:"text,omitempty"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"calls,omitempty"`
	Stop      string     `json:"stop,omitempty"`

	Failure ModelFailure `json:"failure,omitempty"`
	Error   string       `json:"error,omitempty"`
	Usage   Usage        `json:"usage,omitzero"`
	// Wire is nil for a simulated model.
	Wire *Wire `json:"wire,omitempty"`
}

// CutOff reports whether stop, in any API's words, says that an answer ended at
// a token limit.
func CutOff(stop string) bool {
	return stop == "length" || stop == "max_tokens" || stop == "max_output_tokens"
}

// ModelFailure says why a call gave no answer.
type ModelFailure string

// An overflow and a malformed answer count against the pattern; a server's
// failure makes the trial an error.
const (
	FailureOverflow  ModelFailure = "context-overflow"
	FailureMalformed ModelFailure = "malformed"
	FailureServer    ModelFailure = "server"
	// FailurePlanned is a fault of the script, which the pattern must cope with.
	FailurePlanned ModelFailure = "planned"
)

// TooManyCalls is in the Error of a FailureOverflow whose answer was too large,
// and not its conversation.
const TooManyCalls = "too many tool calls in one answer"

// Message is one message of a request.
type Message struct {
	// From is system, user, assistant or tool.
	From  string     `json:"from"`
	Text  string     `json:"text,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	// CallID and Tool say which call a tool's message answers.
	CallID string `json:"call_id,omitempty"`
	Tool   string `json:"tool,omitempty"`
}

// ToolCall is a model's request for a tool. Arguments need not be valid JSON.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Type is "" for a function. Otherwise it is the API's own word, such as shell_call,
	// and Arguments is the call's input in whatever form that has.
	Type string `json:"type,omitempty"`
}

// Wire is a call as a model's server saw and answered it.
type Wire struct {
	Sent     string `json:"sent"`
	Received string `json:"received"`
	Status   int    `json:"status"`
	// Forwarded names the API in which a flow's own request was sent, and is "" for a
	// translated one. Received may then be a stream.
	Forwarded string `json:"forwarded,omitempty"`
	// RequestID is the provider's name for the call.
	RequestID string `json:"request_id,omitempty"`
	// Retries gives the cause of each attempt that failed before this one.
	Retries []string `json:"retries,omitempty"`
	// Repairs names what had to be mended before the reply could be read.
	Repairs []string `json:"repairs,omitempty"`
	// Changes says how Sent differs from what was asked, and why.
	Changes []string `json:"changes,omitempty"`
}

// Usage is what a call, or a whole trial, cost.
type Usage struct {
	Calls        int     `json:"calls,omitempty"`
	InputTokens  int     `json:"input_tokens,omitempty"`
	OutputTokens int     `json:"output_tokens,omitempty"`
	Seconds      float64 `json:"seconds,omitempty"`
	USD          float64 `json:"usd,omitempty"`
	// ReasoningTokens are among OutputTokens. Not every server tells them apart.
	ReasoningTokens int `json:"reasoning_tokens,omitempty"`
	// Uncounted is the number of a priced model's answers whose server counted no
	// tokens, and whose cost is therefore missing from USD.
	Uncounted int `json:"uncounted,omitempty"`
	// PartlyPriced is set on a sum of answers of which some had a price and some had none.
	PartlyPriced bool `json:"partly_priced,omitempty"`
}

// Counted reports whether the tokens of the calls are known.
func (u Usage) Counted() bool { return u.Calls == 0 || u.Uncounted == 0 && u.tokens() > 0 }

// Priced reports whether USD is all that the calls cost.
func (u Usage) Priced() bool { return u.Calls == 0 || u.Counted() && u.USD > 0 && !u.PartlyPriced }

func (u Usage) tokens() int { return u.InputTokens + u.OutputTokens }

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	mixed := u.tokens() > 0 && other.tokens() > 0 && (u.USD > 0) != (other.USD > 0)
	u.PartlyPriced = u.PartlyPriced || other.PartlyPriced || mixed
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.Seconds += other.Seconds
	u.USD += other.USD
	u.ReasoningTokens += other.ReasoningTokens
	u.Uncounted += other.Uncounted
}
