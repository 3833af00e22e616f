package config

import (
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/model/modelname"
)

const (
	maxTokens            = 100_000_000
	maxRequestsPerMinute = 1e9
)

var modelKeys = []string{"model", "base_url", "key_env", "concurrency", "requests_per_minute", "usd_per_million",
	"max_tokens", "context_length", "reasoning_effort", "headers", "extra_body", "timeout"}

func readModels(list yamlfile.Node) (models []Model) {
	for _, n := range list.Split() {
		m := readModel(n)
		if m.Name != "" && slices.ContainsFunc(models, func(other Model) bool { return other.Name == m.Name }) {
			n.Errorf("duplicate model %s; for several servers give one entry a list as base_url", yamlfile.Quote(m.Name))
		}
		models = append(models, m)
	}
	return models
}

// readReader also takes "none", which turns off the default reader.
func readReader(n yamlfile.Node) Model {
	if n.Is("none") {
		return Model{Name: "none"}
	}
	return readModel(n)
}

func readModel(n yamlfile.Node) Model {
	if !n.IsMapping() {
		return Model{Name: readModelName(n)}
	}
	n.Only(modelKeys...)
	m := Model{
		Name:              readModelName(n.Need("a model", "model")),
		KeyEnv:            readVariable(n.Get("key_env")),
		Concurrency:       n.Get("concurrency").Int(1, maxJobs),
		RequestsPerMinute: positive(n.Get("requests_per_minute"), maxRequestsPerMinute),
		MaxTokens:         n.Get("max_tokens").Int(1, maxTokens),
		ContextLength:     n.Get("context_length").Int(1, maxTokens),
		Timeout:           n.Get("timeout").Duration(),
		Effort:            readEffort(n.Get("reasoning_effort")),
		Headers:           readHeaders(n.Get("headers")),
		ExtraBody:         readExtraBody(n.Get("extra_body")),
	}
	for _, server := range n.Get("base_url").Split() {
		m.BaseURLs = append(m.BaseURLs, readURL(server))
	}
	if n.Has("base_url") && len(m.BaseURLs) == 0 {
		n.Get("base_url").Errorf("base_url is empty; leave the key out to use the provider's own server")
	}
	if prices := n.Get("usd_per_million"); prices.Only("input", "output") {
		m.USDPerMillion = Prices{
			Input:  prices.Need("a price", "input").Float(0, maxDollars),
			Output: prices.Need("a price", "output").Float(0, maxDollars),
		}
	}
	return m
}

// readModelName folds the provider, which is a fixed word, and keeps the rest.
func readModelName(n yamlfile.Node) string {
	text := n.Text()
	if text == "" {
		if n.Is("") {
			n.Errorf("a model needs a name")
		}
		return ""
	}
	name := modelname.Split(strings.TrimSuffix(text, ":")) // The first release reads "sim:" as sim here.
	if !name.Known() {
		yamlfile.Unknown(n, "provider (a model is written PROVIDER:NAME)", string(name.Provider), modelname.Providers())
		return ""
	}
	if err := name.Check(); err != nil {
		n.Errorf("%v", err)
	} else if name.Provider == modelname.Replay {
		name.Rest = n.WithText(name.Rest).Path()
	}
	return name.String()
}
