package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"

	"vlanbench/internal/record/store/upgrade"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/digest"
)

// Inputs is inputs.json: what it takes to run the folder's trials again on a
// machine that has none of the user's files.
type Inputs struct {
	// Scenarios holds a self-contained YAML document for each name.
	Scenarios map[string]string  `json:"scenarios"`
	Variants  map[string]Variant `json:"variants,omitempty"`
	// Checks holds the trace of each flow's opening check, so that a replay can answer
	// that too.
	Checks map[string]*trace.Trace `json:"checks,omitempty"`
}

// Variant is how a named variant differs from its pattern.
type Variant struct {
	Like string `json:"like"`
	// Prompts holds text, and Models names, by role.
	Prompts    map[string]string `json:"prompts,omitempty"`
	Models     map[string]string `json:"models,omitempty"`
	Memory     *int              `json:"memory,omitempty"`
	StepLimit  int               `json:"step_limit,omitempty"`
	Validation *Validation       `json:"validation,omitempty"`
}

// Digest identifies the variant by its copy alone.
func (v Variant) Digest() string { return digest.Of(v) }

// Validation holds the settings of the validating agent that a variant changes.
type Validation struct {
	CodeCheck         *bool     `json:"code_check,omitempty"`
	Script            *string   `json:"script,omitempty"`
	RequiredTools     *[]string `json:"required_tools,omitempty"`
	ModelCheck        *bool     `json:"model_check,omitempty"`
	Retries           *int      `json:"retries,omitempty"`
	FailWhenExhausted *bool     `json:"fail_when_exhausted,omitempty"`
	Structured        *bool     `json:"structured,omitempty"`
	Example           *string   `json:"example,omitempty"`
	FormatRetries     *int      `json:"format_retries,omitempty"`
	IncludeTrace      *bool     `json:"include_trace,omitempty"`
}

// Inputs reads the run's inputs. A run without the file has none.
func (r *Run) Inputs() (Inputs, error) {
	var inputs Inputs
	data, err := os.ReadFile(r.beside(inputsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return inputs, nil
	} else if err != nil {
		return inputs, err
	}
	if inputs, err = parseInputs(data, r.Manifest); err != nil {
		return inputs, fmt.Errorf("%s: %w", r.beside(inputsFile), err)
	}
	return inputs, nil
}

func parseInputs(data []byte, m *Manifest) (Inputs, error) {
	var file struct {
		Inputs
		Checks map[string]json.RawMessage `json:"checks"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Inputs{}, err
	}
	inputs := file.Inputs
	inputs.Checks = map[string]*trace.Trace{}
	for name, text := range file.Checks {
		check, err := upgrade.Trace(text, m.designOf)
		if err != nil {
			return Inputs{}, err
		}
		inputs.Checks[name] = check
	}
	return inputs, nil
}

// AddInputs adds to the inputs that the folder has.
func (f *Folder) AddInputs(more Inputs) error {
	run, err := Open(f.Path)
	if err != nil {
		return err
	}
	old, err := run.Inputs()
	if err != nil {
		return err
	}
	all := Inputs{Scenarios: map[string]string{}, Variants: map[string]Variant{}, Checks: map[string]*trace.Trace{}}
	for _, inputs := range []Inputs{old, more} {
		maps.Copy(all.Scenarios, inputs.Scenarios)
		maps.Copy(all.Variants, inputs.Variants)
		maps.Copy(all.Checks, inputs.Checks)
	}
	return f.Replace(inputsFile, func(w io.Writer) error { return encodeIndented(w, all) })
}
