package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/run"
)

// modelFlags name the models, and say how to reach the real ones.
func modelFlags(cmd *cobra.Command, f *run.ModelFlags) {
	listFlag(cmd, &f.Names, "model", "`models`: flawless, sim, sim:RATE, openai:NAME, ollama:NAME, anthropic:NAME, gemini:NAME, deepseek:NAME or replay:RUN (default sim)", parseModelName)
	completeList(cmd, "model", func() []string {
		return []string{"flawless", "sim", "openai:", "ollama:", "anthropic:", "gemini:", "deepseek:", "replay:"}
	})
	listFlag(cmd, &f.Efforts, "reasoning-effort", "`levels` to sweep, such as none, low or high (default: each model's own)", modelname.ParseEffort)
	completeList(cmd, "reasoning-effort", func() []string { return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"} })
	modelServerFlags(cmd, f)
}

func modelServerFlags(cmd *cobra.Command, f *run.ModelFlags) {
	listFlag(cmd, &f.Server.BaseURLs, "base-url", "`URLs` of the model's servers", asTyped)
	checkedFlag(cmd, "key-env", "", "`variable` that holds the model's key (default: its provider's)", func(text string) error {
		f.Server.KeyEnv = strings.TrimSpace(text)
		return config.CheckVariable("--key-env", f.Server.KeyEnv)
	})
	countFlag(cmd, &f.Server.MaxTokens, "max-tokens", "", math.MaxInt32, "`limit` on the tokens of each answer")
	countFlag(cmd, &f.Server.ContextLength, "context-length", "", math.MaxInt32, "`tokens` of context for an ollama: model")
	durationFlag(cmd, &f.Server.Timeout, "model-timeout", "`time` to wait for each answer (default 10m)")
}

// parseModelName leaves a bad name for the request to report, beside its other problems.
func parseModelName(text string) (string, error) { return modelname.Split(text).String(), nil }
