package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tmc/langchaingo/llms"
)

// ErrRejected means that every attempt was rejected, and the settings say to fail.
var ErrRejected = errors.New("the answer was rejected on every attempt")

// VerdictSchema is the answer that a validator's rubric must ask for.
const VerdictSchema = `{"type":"object","required":["valid"],` +
	`"properties":{"valid":{"type":"boolean"},"feedback":{"type":["string","null"]}}}`

// Validating runs an agent inside a quality loop: a code check, a validator
// model, retries with their feedback, and a formatter model. It judges answers
// only: a tool call has had its effect by then, and a retry does not undo it.
// It is safe for concurrent use.
type Validating struct {
	settings Validation
	script   *script
	format   *Contract
}

// Team is the agents of a validating loop. The validator's prompt is the rubric.
// They may share one model.
type Team struct {
	Main, Validator, Formatter Agent
}

// Validated is the loop's output.
type Validated struct {
	Output           string          `json:"output"`
	ValidationPassed bool            `json:"validationPassed"`
	Attempts         int             `json:"attempts"`
	ValidationLog    []Rejection     `json:"validationLog"`
	StructuredOutput json.RawMessage `json:"structuredOutput,omitempty"`
	// ToolCalls and Reasoning are the last attempt's, set with IncludeTrace.
	ToolCalls []ToolCall `json:"toolCalls,omitzero"`
	Reasoning *string    `json:"reasoning,omitempty"`
}

// Rejection is one failed check.
type Rejection struct {
	Attempt int `json:"attempt"`
	// Source is "code", "ai" or "formatter".
	Source   string `json:"source"`
	Feedback string `json:"feedback"`
}

// NewValidating compiles the settings' script and example.
func NewValidating(settings Validation) (*Validating, error) {
	v := &Validating{settings: settings}
	if settings.CodeCheck && settings.Script != "" {
		var err error
		if v.script, err = compileScript(settings.Script); err != nil {
			return nil, fmt.Errorf("the JavaScript check does not compile: %w", err)
		}
	}
	if settings.Structured {
		schema, err := schemaLike(settings.Example)
		if err != nil {
			return nil, fmt.Errorf("the formatter's example is not JSON: %w", err)
		}
		v.format = NewContract(schema, settings.FormatRetries)
	}
	return v, nil
}

// Run answers input. Scripts see item as $json. All attempts share the main
// agent's step limit, and memory gets only the input and the final answer.
func (v *Validating) Run(ctx context.Context, team Team, memory *Memory, input string, item json.RawMessage) (Validated, error) {
	out := Validated{ValidationLog: []Rejection{}}
	history, prompt := memory.recall(), input
	var result Result
	for {
		var err error
		out.Attempts++
		if result, err = team.Main.continueFrom(ctx, history, prompt); err != nil {
			return out, err
		}
		rejection, err := v.review(ctx, team.Validator, input, result, item)
		if err != nil {
			return out, err
		}
		if out.ValidationPassed = rejection.Feedback == ""; out.ValidationPassed {
			break
		}
		rejection.Attempt = out.Attempts
		out.ValidationLog = append(out.ValidationLog, rejection)
		if team.Main.StepLimit -= result.steps; out.Attempts > v.settings.Retries || team.Main.StepLimit == 0 {
			if v.settings.FailWhenExhausted {
				return out, fmt.Errorf("%w: %s", ErrRejected, rejection.Feedback)
			}
			break
		}
		history = append(history, result.messages[0], llms.TextParts(llms.ChatMessageTypeAI, result.Output))
		prompt = "A review rejected that answer: " + rejection.Feedback + "\nAnswer the user's last message again, and put this right."
	}

	out.Output = result.Output
	if v.settings.IncludeTrace {
		out.ToolCalls, out.Reasoning = append([]ToolCall{}, result.ToolCalls...), &result.Reasoning
	}
	if err := v.structure(ctx, team.Formatter, &out); err != nil {
		return out, err
	}
	memory.remember(asAnswerTo(input, result.messages))
	return out, nil
}

// review returns a Rejection without feedback for an answer that passes.
func (v *Validating) review(ctx context.Context, validator Agent, input string, result Result, item json.RawMessage) (Rejection, error) {
	if v.settings.CodeCheck {
		if feedback, err := v.checkByCode(input, result, item); err != nil || feedback != "" {
			return Rejection{Source: "code", Feedback: feedback}, err
		}
	}
	if !v.settings.ModelCheck {
		return Rejection{}, nil
	}
	feedback, err := checkByModel(ctx, validator, input, result)
	return Rejection{Source: "ai", Feedback: feedback}, err
}

func (v *Validating) checkByCode(input string, result Result, item json.RawMessage) (string, error) {
	for _, tool := range v.settings.RequiredTools {
		if !slices.ContainsFunc(result.ToolCalls, func(call ToolCall) bool { return call.Tool == tool }) {
			return fmt.Sprintf("You must call the tool %s before you answer.", tool), nil
		}
	}
	if v.script == nil {
		return "", nil
	}
	return v.script.check(input, result, item)
}

func checkByModel(ctx context.Context, validator Agent, input string, result Result) (string, error) {
	dossier, err := json.Marshal(struct {
		Message   string     `json:"message"`
		Answer    string     `json:"answer"`
		ToolCalls []ToolCall `json:"tool_calls"`
		Reasoning string     `json:"reasoning"`
	}{input, result.Output, append([]ToolCall{}, result.ToolCalls...), result.Reasoning})
	if err != nil {
		return "", err
	}
	review, err := validator.Run(ctx, nil, string(dossier))
	if err != nil {
		return "", err
	}
	var verdict struct {
		Valid    *bool  `json:"valid"`
		Feedback string `json:"feedback"`
	}
	readable := json.Unmarshal([]byte(Unfence(review.Output)), &verdict) == nil && verdict.Valid != nil
	switch {
	case !readable:
		return "The reviewer's verdict could not be read.", nil
	case *verdict.Valid:
		return "", nil
	case verdict.Feedback == "":
		return "The reviewer gave no reason.", nil
	}
	return verdict.Feedback, nil
}

func (v *Validating) structure(ctx context.Context, formatter Agent, out *Validated) error {
	if v.format == nil {
		return nil
	}
	input := "Example:\n" + v.settings.Example + "\n\nAnswer:\n" + out.Output
	err := v.format.Run(ctx, formatter, nil, input, &out.StructuredOutput)
	if errors.Is(err, ErrContract) && !v.settings.FailWhenExhausted {
		out.ValidationLog = append(out.ValidationLog, Rejection{Attempt: out.Attempts, Source: "formatter", Feedback: err.Error()})
		return nil
	}
	return err
}
