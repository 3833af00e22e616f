package check

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"vlanbench/internal/support/memo"
)

// schemas compiles each JSON Schema once, into a function that remembers its latest answers.
type schemas struct{ compiled sync.Map }

// breach says how valid JSON breaks the schema, or is "". A schema that does not
// compile is not the model's fault, and nothing breaks it.
func (s *schemas) breach(schemaText, valid string) string {
	cached, ok := s.compiled.Load(schemaText)
	if !ok {
		schema := compileSchema(schemaText)
		cached, _ = s.compiled.LoadOrStore(schemaText, memo.Of(func(valid string) string { return breachOf(schema, valid) }))
	}
	check, _ := cached.(func(string) string)
	return check(valid)
}

func breachOf(schema *jsonschema.Schema, valid string) string {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(valid))
	if schema == nil || err != nil {
		return ""
	}
	var invalid *jsonschema.ValidationError
	if !errors.As(schema.Validate(value), &invalid) {
		return ""
	}
	// The library finds faults in the order of a map, and a record must not vary.
	return clip(slices.Min(causes(invalid)))
}

func causes(err *jsonschema.ValidationError) []string {
	if len(err.Causes) == 0 {
		if extra, ok := err.ErrorKind.(*kind.AdditionalProperties); ok {
			slices.Sort(extra.Properties)
		}
		return []string{strings.TrimPrefix(err.Error(), "at '': ")}
	}
	var all []string
	for _, cause := range err.Causes {
		all = append(all, causes(cause)...)
	}
	return all
}

func compileSchema(text string) *jsonschema.Schema {
	const name = "urn:vlanbench:schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil
	}
	compiler := jsonschema.NewCompiler()
	// A flow's schema is a stranger's: its $ref must open no file.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if compiler.AddResource(name, document) != nil {
		return nil
	}
	schema, err := compiler.Compile(name)
	if err != nil {
		return nil
	}
	return schema
}
