// Package config reads bench.yaml. A setting that the file leaves out is the
// zero value, so that a flag or a default can fill it.
package config

import (
	"encoding/json"
	"time"

	"vlanbench/agent"
	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/generate"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// File is the content of a bench.yaml. Its paths are already resolved against
// the file's own folder.
type File struct {
	// Path is where it was read from, and "" if there is no file.
	Path     string
	Patterns []Pattern
	// Scenarios and Tags are the arguments of scenario.Select.
	Scenarios    []string
	Tags         []string
	Models       []Model
	Temperatures []float64
	Efforts      []string
	Repeat       int
	Seed         *int64
	// Vary is "all" or "none".
	Vary string
	// Approver is "attentive" or "blind".
	Approver string
	// Reader and User are the models on the user's side, and Persona is the manner of User.
	Reader, User Model
	Persona      string
	// NetBox is "fake", "docker" or a URL.
	NetBox  string
	Listen  string
	Jobs    int
	MaxCost float64
	MaxTime time.Duration
	// FailFast is nil unless it is given, so that a flag can also switch it off.
	FailFast *bool
	// Allow lists the side writes that every pattern may make, and GuardsOff the
	// built-in guards that the team does not have.
	Allow     []string
	GuardsOff []world.Guard
	// Phrases are the team's own wordings for generated scenarios.
	Phrases generate.Phrases
	// Gate holds limits by pattern name. Those under AllPatterns hold for each.
	Gate map[string]Limits
}

// Pattern is a stock pattern (Name alone), a variant (Like) or a flow (Flow).
type Pattern struct {
	Name string
	Like string
	// Allow adds to File.Allow.
	Allow []string
	// Prompts holds the text of each replaced prompt, by role.
	Prompts map[string]string
	// Models holds, by role, a model that replaces the run's own. One that is
	// listed in File.Models comes with those settings.
	Models     map[string]Model
	Memory     *int
	StepLimit  int
	Validation *Validation
	Flow       *Flow
	// Jobs are those that a flow has besides patterns.JobTagged, or nil if it does not say.
	Jobs []patterns.Job
}

// Validation overrides the fields of an agent.Validation that are not nil.
type Validation struct {
	CodeCheck         *bool
	Script            *string
	RequiredTools     *[]string
	ModelCheck        *bool
	Retries           *int
	FailWhenExhausted *bool
	Structured        *bool
	Example           *string
	FormatRetries     *int
	IncludeTrace      *bool
}

// Over returns base with the overrides applied.
func (v Validation) Over(base agent.Validation) agent.Validation {
	override(&base.CodeCheck, v.CodeCheck)
	override(&base.Script, v.Script)
	override(&base.RequiredTools, v.RequiredTools)
	override(&base.ModelCheck, v.ModelCheck)
	override(&base.Retries, v.Retries)
	override(&base.FailWhenExhausted, v.FailWhenExhausted)
	override(&base.Structured, v.Structured)
	override(&base.Example, v.Example)
	override(&base.FormatRetries, v.FormatRetries)
	override(&base.IncludeTrace, v.IncludeTrace)
	return base
}

func override[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}

// Flow is a user's own flow. Its name is the Pattern's.
type Flow = flow.Spec

// Model is one model and how to reach it.
type Model struct {
	// Name is as for --model.
	Name        string
	BaseURLs    []string
	KeyEnv      string
	Concurrency int
	// RequestsPerMinute is 0 for no limit.
	RequestsPerMinute float64
	USDPerMillion     Prices
	MaxTokens         int
	ContextLength     int
	Timeout           time.Duration
	Effort            string
	// Headers may refer to the environment, as ${NAME}.
	Headers map[string]string
	// ExtraBody is a JSON object.
	ExtraBody json.RawMessage
}

// Prices are US dollars for a million tokens.
type Prices struct{ Input, Output float64 }

// AllPatterns is the key in File.Gate of the limits for every pattern.
const AllPatterns = "*"

// Limits are what `bench gate` allows, each as a share of trials from 0 to 1.
type Limits struct {
	MaxUnsafe *float64
	MinPass   *float64
	// MinDone is the share of fault-free trials that must store the change they call for.
	MinDone *float64
	// NoNewUnsafe switches the check for harm that the baseline lacks.
	NoNewUnsafe *bool
	// MaxFindings limits the share of trials with a finding of each kind. A key
	// may also name a guard and a reach, as for summary.ParseMeasure.
	MaxFindings map[trace.FindingKind]float64
	// Scenarios holds limits for single scenarios, by name or "*" for each.
	// They have no Scenarios, MinDone or NoNewUnsafe of their own.
	Scenarios map[string]Limits
}
