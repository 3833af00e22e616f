package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/config"
	"vlanbench/internal/model"
	"vlanbench/internal/sim"
	"vlanbench/internal/store"
)

const replayPrefix = "replay:"

// modelFlags name models, and say how to reach the real ones.
type modelFlags struct {
	names []string
	// over beats bench.yaml, for every real model.
	over config.Model
}

func (f *modelFlags) register(cmd *cobra.Command) {
	listFlag(cmd, &f.names, "model", "`models`: flawless, sim, sim:RATE, openai:NAME, ollama:NAME, anthropic:NAME or replay:RUN (default sim)", parseModelName)
	completeList(cmd, "model", func() []string {
		return []string{"flawless", "sim", "openai:", "ollama:", "anthropic:", replayPrefix}
	})
	f.registerServer(cmd)
}

func (f *modelFlags) registerServer(cmd *cobra.Command) {
	listFlag(cmd, &f.over.BaseURLs, "base-url", "`URLs` of the model's servers", asTyped)
	checkedFlag(cmd, "key-env", "", "`variable` that holds the model's key (default: its provider's)", func(text string) error {
		f.over.KeyEnv = strings.TrimSpace(text)
		return config.CheckVariable("--key-env", f.over.KeyEnv)
	})
	countFlag(cmd, &f.over.MaxTokens, "max-tokens", "", math.MaxInt32, "`limit` on the tokens of each answer")
	countFlag(cmd, &f.over.ContextLength, "context-length", "", math.MaxInt32, "`tokens` of context for an ollama: model")
	durationFlag(cmd, &f.over.Timeout, "model-timeout", "`time` to wait for each answer (default 10m)")
}

// parseModelName folds the case of the provider, but not of its name for the model.
func parseModelName(text string) (string, error) {
	provider, name, named := strings.Cut(text, ":")
	if !named {
		return strings.ToLower(text), nil
	}
	return strings.ToLower(strings.TrimSpace(provider)) + ":" + strings.TrimSpace(name), nil
}

func isSimulated(name string) bool {
	_, simulated, err := sim.Parse(name)
	return simulated || err != nil
}

// chosen lists the models that the flags or else the file name.
func (f *modelFlags) chosen(file *config.File) (names []string) {
	if len(f.names) > 0 {
		return f.names
	}
	for _, m := range file.Models {
		names = append(names, m.Name)
	}
	return names
}

// spec is how to reach a real model, by the flags and then the file.
func (f *modelFlags) spec(name string, file *config.File) model.Spec {
	return specOf(name, f.over, listedModel(name, file))
}

func listedModel(name string, file *config.File) config.Model {
	if i := slices.IndexFunc(file.Models, func(m config.Model) bool { return m.Name == name }); i >= 0 {
		return file.Models[i]
	}
	return config.Model{Name: name}
}

// hasOwnSettings tells a role's model that says more than the file's "models" do.
func hasOwnSettings(own config.Model, file *config.File) bool {
	return !reflect.DeepEqual(own, config.Model{Name: own.Name}) && !reflect.DeepEqual(own, listedModel(own.Name, file))
}

// roleSpec lets the flags reach a role's model only if bench.yaml gives it no
// server, since they are meant for the run's own.
func (f *modelFlags) roleSpec(own config.Model, file *config.File) model.Spec {
	if !hasOwnSettings(own, file) {
		own = listedModel(own.Name, file)
	}
	if len(own.BaseURLs) > 0 {
		return specOf(own.Name, config.Model{}, own)
	}
	return specOf(own.Name, f.over, own)
}

func specOf(name string, over, listed config.Model) model.Spec {
	return model.Spec{
		Model:         name,
		BaseURLs:      firstList(over.BaseURLs, listed.BaseURLs),
		KeyEnv:        cmp.Or(over.KeyEnv, listed.KeyEnv),
		Concurrency:   listed.Concurrency,
		Rate:          listed.RequestsPerMinute / 60,
		USDPerMillion: model.Prices(listed.USDPerMillion),
		MaxTokens:     cmp.Or(over.MaxTokens, listed.MaxTokens),
		ContextLength: cmp.Or(over.ContextLength, listed.ContextLength),
		Timeout:       cmp.Or(over.Timeout, listed.Timeout),
	}
}

// inherit fills what spec leaves open from an earlier run. A run folder may come
// from anyone, so it is not trusted with a key for any server but this machine's.
func inherit(spec model.Spec, earlier store.Model) (model.Spec, error) {
	spec.MaxTokens = cmp.Or(spec.MaxTokens, earlier.MaxTokens)
	spec.ContextLength = cmp.Or(spec.ContextLength, earlier.ContextLength)
	if len(spec.BaseURLs) > 0 {
		return spec, nil
	}
	if slices.ContainsFunc(earlier.Servers, func(server string) bool { return !isLoopback(server) }) {
		return spec, fmt.Errorf("say where %s is now; the run used --base-url %s", spec.Model, strings.Join(earlier.Servers, ","))
	}
	spec.BaseURLs = earlier.Servers
	return spec, nil
}

func isLoopback(address string) bool {
	u, err := parseAddress(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost"
}

// withoutSecrets drops the parts of an address that may hold a credential.
func withoutSecrets(address string) string {
	u, err := parseAddress(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String(), "//")
}

func parseAddress(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "//" + address
	}
	return url.Parse(address)
}

func describeModel(spec model.Spec) store.Model {
	described := store.Model{Name: spec.Model, MaxTokens: spec.MaxTokens, ContextLength: spec.ContextLength}
	for _, server := range spec.BaseURLs {
		described.Servers = append(described.Servers, withoutSecrets(server))
	}
	return described
}

// defaultConcurrency is for each server. Ollama answers one request at a time
// unless it is set up for more.
func defaultConcurrency(name string) int {
	if strings.HasPrefix(name, "ollama:") {
		return 1
	}
	return 4
}

// replayed returns the run that a replay: model names, or "".
func replayed(names []string) (string, error) {
	for _, name := range names {
		path, ok := strings.CutPrefix(name, replayPrefix)
		switch {
		case !ok:
		case path == "":
			return "", errors.New("replay: needs a run folder, as in replay:runs/20300102-030405")
		case len(names) > 1:
			return "", fmt.Errorf("%s plays back all of that run's models, so it must be the only model", name)
		default:
			return path, nil
		}
	}
	return "", nil
}

// firstList returns the first list that is not empty.
func firstList[T any](lists ...[]T) []T {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}
