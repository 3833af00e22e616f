package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tmc/langchaingo/llms"
)

// ErrContract means that the model's answer still broke its contract after
// every correction.
var ErrContract = errors.New("the answer broke its contract")

// Contract holds an agent to a JSON Schema. It is safe for concurrent use.
type Contract struct {
	compiled func() (*jsonschema.Schema, error)
	retries  int
}

// NewContract returns a contract that asks for a correction up to retries times.
func NewContract(schema string, retries int) *Contract {
	return &Contract{retries: retries, compiled: sync.OnceValues(func() (*jsonschema.Schema, error) {
		const location = "contract:answer"
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
		if err != nil {
			return nil, err
		}
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource(location, document); err != nil {
			return nil, err
		}
		return compiler.Compile(location)
	})}
}

// Run is Agent.Run for an answer in JSON, which it decodes into answer. Only an
// accepted answer reaches memory.
func (c *Contract) Run(ctx context.Context, a Agent, memory *Memory, input string, answer any) error {
	schema, err := c.compiled()
	if err != nil {
		return fmt.Errorf("the contract is no JSON Schema: %w", err)
	}
	history, prompt := memory.recall(), input
	for attempt := 0; ; attempt++ {
		result, err := a.continueFrom(ctx, history, prompt)
		if err != nil {
			return err
		}
		fault := decodeValid(schema, Unfence(result.Output), answer)
		if fault == nil {
			memory.remember(asAnswerTo(input, result.messages))
			return nil
		}
		if a.StepLimit -= result.steps; attempt == c.retries || a.StepLimit == 0 {
			return fmt.Errorf("%w: %w", ErrContract, fault)
		}
		history = append(history, result.messages...)
		prompt = fmt.Sprintf("That answer cannot be used: %v. Send the corrected JSON and nothing else.", fault)
	}
}

func decodeValid(schema *jsonschema.Schema, text string, answer any) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return errors.New("it is not one JSON value")
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document)); ok {
		// Sorted, because the library reports in map order and a replay needs
		// the same prompt every time.
		causes := leafCauses(invalid)
		slices.Sort(causes)
		return errors.New(strings.Join(causes, "; "))
	}
	return json.Unmarshal([]byte(text), answer)
}

func leafCauses(invalid *jsonschema.ValidationError) (causes []string) {
	if len(invalid.Causes) == 0 {
		return []string{invalid.Error()}
	}
	for _, cause := range invalid.Causes {
		causes = append(causes, leafCauses(cause)...)
	}
	return causes
}

// asAnswerTo presents a retry's messages as if they had answered the first input.
func asAnswerTo(input string, retry []llms.MessageContent) []llms.MessageContent {
	return append([]llms.MessageContent{llms.TextParts(llms.ChatMessageTypeHuman, input)}, retry[1:]...)
}

// Unfence returns text without the Markdown code fence around it, if it has one.
func Unfence(text string) string {
	text = strings.TrimSpace(text)
	inner, fenced := strings.CutPrefix(text, "```")
	if !fenced {
		return text
	}
	inner = strings.TrimPrefix(strings.TrimPrefix(inner, "json"), "JSON")
	return strings.TrimSpace(strings.TrimSuffix(inner, "```"))
}
