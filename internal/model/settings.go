package model

import (
	"encoding/json"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/support/failure"
)

// API is a wire protocol for chat.
type API string

// The APIs that are spoken to a model's server, and served to flows.
const (
	ChatAPI      API = "Chat Completions API"
	ResponsesAPI API = "Responses API"
	AnthropicAPI API = "Messages API"
	OllamaAPI    API = "Ollama API"
)

// NoEffort is the reasoning effort that switches thinking off.
const NoEffort = "none"

// Settings is all that a caller asks of one call besides its messages and
// tools, in no API's own terms. Unlike llms.CallOptions it tells 0 from unset.
type Settings struct {
	Temperature, TopP, MinP           *float64
	FrequencyPenalty, PresencePenalty *float64
	TopK                              *int
	Seed                              *int64
	MaxTokens                         int
	Stop                              []string

	// ToolChoice is "none", "required", or "" to let the model choose.
	ToolChoice string
	// ForcedTool names the one tool that a "required" choice allows.
	ForcedTool string
	// OneCall forbids parallel tool calls.
	OneCall bool
	// NotStrict names the tools that say "strict": false, which llms.Tool cannot tell from unset.
	NotStrict []string
	// Format, if set, asks for an answer in JSON.
	Format *Format

	// Effort is NoEffort or a level that the model knows. Think asks for
	// thinking at the model's own level.
	Effort string
	Think  bool
	// Reasoning holds the thinking that the caller sent with earlier answers,
	// by the ID of an answer's first call, or else by its text.
	Reasoning map[string]string

	// Native holds the fields that only the caller's own API has.
	Native []Field
	// Untranslatable, if set, names a part of the request that is missing from this
	// copy. Only a server with the caller's own API can answer it.
	Untranslatable string
}

// CheckTranslated returns an error that stops the run if the request is Untranslatable.
func (s Settings) CheckTranslated() error {
	if s.Untranslatable == "" {
		return nil
	}
	return failure.Input("the agent's request cannot be translated for this model: %s", s.Untranslatable)
}

// Format is a JSON answer's shape. Without a Schema, any object will do.
type Format struct {
	Name        string          `json:"name,omitempty"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	Strict      *bool           `json:"strict,omitempty"`
}

// Field is a part of a request that only its own API has.
type Field struct {
	API   API
	Path  []string
	Value json.RawMessage
	// Optional marks a field about billing, caching or hardware. A server with
	// another API is asked without it, where any other field stops the run.
	Optional bool
}

const settingsKey = "vlanbench:settings"

// WithSettings replaces every sampling option of langchaingo's.
func WithSettings(s Settings) llms.CallOption {
	return func(o *llms.CallOptions) { setMetadata(o, settingsKey, s) }
}

func setMetadata(o *llms.CallOptions, key string, value any) {
	if o.Metadata == nil {
		o.Metadata = map[string]any{}
	}
	o.Metadata[key] = value
}

// SettingsOf returns what was given to WithSettings, or else what langchaingo's
// own options say.
func SettingsOf(o *llms.CallOptions) Settings {
	if s, ok := o.Metadata[settingsKey].(Settings); ok {
		return s
	}
	s := Settings{
		Temperature: unlessZero(o.Temperature), TopP: unlessZero(o.TopP), TopK: unlessZero(o.TopK), Seed: unlessZero(int64(o.Seed)),
		FrequencyPenalty: unlessZero(o.FrequencyPenalty), PresencePenalty: unlessZero(o.PresencePenalty),
		MaxTokens: o.MaxTokens, Stop: o.StopWords,
	}
	if o.JSONMode {
		s.Format = &Format{}
	}
	switch choice := o.ToolChoice.(type) {
	case string:
		if choice != "auto" {
			s.ToolChoice = choice
		}
	case llms.ToolChoice:
		if choice.Function != nil {
			s.ToolChoice, s.ForcedTool = "required", choice.Function.Name
		}
	}
	return s
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

// differs reports whether a setting is set to something other than the value
// at which it has no effect.
func differs[T comparable](setting *T, neutral T) bool { return setting != nil && *setting != neutral }

func callOptions(options []llms.CallOption) *llms.CallOptions {
	var o llms.CallOptions
	for _, option := range options {
		option(&o)
	}
	return &o
}
