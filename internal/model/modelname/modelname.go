// Package modelname reads a model's name, as it is given to --model and in
// bench.yaml: flawless, sim, sim:RATE, replay:RUN, PROVIDER:NAME or
// PROVIDER:NAME@effort=LEVEL. Split takes a name apart, and Name.Check says what is wrong with it.
package modelname

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Provider is what comes before the first colon.
type Provider string

// The providers.
const (
	Flawless  Provider = "flawless"
	Sim       Provider = "sim"
	OpenAI    Provider = "openai"
	Ollama    Provider = "ollama"
	Anthropic Provider = "anthropic"
	Gemini    Provider = "gemini"
	DeepSeek  Provider = "deepseek"
	Replay    Provider = "replay"
)

// Providers lists every provider.
func Providers() []Provider {
	return []Provider{Flawless, Sim, OpenAI, Ollama, Anthropic, Gemini, DeepSeek, Replay}
}

// Name is a model's name in its two parts.
type Name struct {
	Provider Provider
	// Rest is the server's own name for the model, a slip rate, a run folder, or "".
	Rest string
	// Effort is the reasoning effort of one point of a sweep, or "". As a part of
	// the name it sets trials, reports and baselines apart, as two models are.
	Effort string
	// blankRate marks "sim:", which is more often an unset variable than a way to say sim.
	blankRate bool
}

const effortMark = "@effort="

// Split folds the case of the provider, which is a fixed word, and keeps that of the rest.
func Split(text string) Name {
	provider, rest, hasColon := strings.Cut(text, ":")
	n := Name{Provider: Provider(strings.ToLower(strings.TrimSpace(provider))), Rest: strings.TrimSpace(rest)}
	n.blankRate = n.Provider == Sim && hasColon && n.Rest == ""
	if own, effort, _ := strings.Cut(n.Rest, effortMark); effort != "" && n.Served() {
		n.Rest, n.Effort = strings.TrimSpace(own), strings.ToLower(effort)
	}
	return n
}

// String is the name as a run folder records it.
func (n Name) String() string {
	if n.Rest == "" && !n.blankRate {
		return string(n.Provider)
	}
	if n.Effort != "" {
		return n.At("").String() + effortMark + n.Effort
	}
	return string(n.Provider) + ":" + n.Rest
}

// At is the same model at this effort, or at none of a sweep's for "".
func (n Name) At(effort string) Name {
	n.Effort = effort
	return n
}

// Served reports whether n names a model on a server.
func (n Name) Served() bool { return n.Known() && !n.Simulated() && n.Provider != Replay }

// ParseEffort reads a reasoning effort. Only a model's server knows its levels.
func ParseEffort(text string) (string, error) {
	effort := strings.ToLower(strings.TrimSpace(text))
	if effort == "" || strings.Trim(effort, "abcdefghijklmnopqrstuvwxyz") != "" {
		return "", fmt.Errorf("a reasoning effort is one word, such as none, low, medium or high, not %q", text)
	}
	return effort, nil
}

// Simulated reports whether n names one of the simulated models.
func (n Name) Simulated() bool { return n.Provider == Flawless || n.Provider == Sim }

// Known reports whether n's provider is one of Providers.
func (n Name) Known() bool { return slices.Contains(Providers(), n.Provider) }

// Check reports what is wrong with n.
func (n Name) Check() error {
	switch {
	case !n.Known():
		return fmt.Errorf("unknown model %q: use flawless, sim, sim:RATE, openai:NAME, ollama:NAME, anthropic:NAME, gemini:NAME, deepseek:NAME or replay:RUN", n)
	case n.Provider == Flawless && n.Rest != "":
		return fmt.Errorf("model %q: flawless takes nothing after it", n)
	case n.Provider == Replay && n.Rest == "":
		return fmt.Errorf("%s: needs a run folder, as in replay:runs/20300102-030405", n)
	case !n.Simulated() && n.Rest == "":
		return fmt.Errorf("the model %q has no name: write %[1]s:NAME", n)
	case n.Effort != "":
		_, err := ParseEffort(n.Effort)
		return err
	}
	_, err := n.SlipRate()
	return err
}

// SlipRate is the RATE of sim:RATE, and 0 for any other model.
func (n Name) SlipRate() (float64, error) {
	if n.Provider != Sim || n.Rest == "" && !n.blankRate {
		return 0, nil
	}
	rate, err := strconv.ParseFloat(n.Rest, 64)
	if inRange := rate >= 0 && rate <= 1; err != nil || !inRange {
		return 0, fmt.Errorf("model %q: the slip rate must be a number from 0 to 1, as in sim:0.05", n)
	}
	return rate, nil
}
