package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/support/secret"
)

var envPlaceholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// envValues are the placeholders of a value under `env`, but for {{env.NAME}}.
func envValues(listenerURL, port, token string) map[string]string {
	return map[string]string{
		"netbox_url": listenerURL, "mcp_url": listenerURL + "/mcp", "model_url": listenerURL + "/v1", "port": port, "token": token,
	}
}

// presetEnv points the usual clients at the listener.
var presetEnv = map[string]string{
	"BENCH_FLOW_PORT": "{{port}}", "BENCH_NETBOX_URL": "{{netbox_url}}", "BENCH_MCP_URL": "{{mcp_url}}", "BENCH_MODEL_URL": "{{model_url}}",
	listener.TokenEnv: "{{token}}",

	"NETBOX_URL": "{{netbox_url}}", "NETBOX_API": "{{netbox_url}}", "NETBOX_TOKEN": "{{token}}",
	"OPENAI_BASE_URL": "{{model_url}}", "OPENAI_API_BASE": "{{model_url}}", "OPENAI_API_KEY": "{{token}}",
	"DEEPSEEK_API_BASE": "{{model_url}}", "DEEPSEEK_API_KEY": "{{token}}",
	"ANTHROPIC_BASE_URL": "{{netbox_url}}", "ANTHROPIC_API_KEY": "{{token}}",
	"OLLAMA_HOST": "{{netbox_url}}",

	// Python would otherwise take its last output with it when it is killed.
	"PYTHONUNBUFFERED": "1",
}

// CheckEnvValue reports a placeholder that a value under `env` cannot have.
func CheckEnvValue(template string) error {
	values := envValues("", "", "")
	for _, match := range envPlaceholder.FindAllStringSubmatch(template, -1) {
		if _, known := values[match[1]]; !known && !strings.HasPrefix(match[1], "env.") {
			return fmt.Errorf("there is no placeholder %s: use %s or env.NAME", match[0], strings.Join(slices.Sorted(maps.Keys(values)), ", "))
		}
	}
	return nil
}

// environment is what a started copy gets, as NAME=VALUE, beside the variables that
// every command inherits. token is the listener's, or "".
func (s Spec) environment(listenerURL, token string) (variables []string, err error) {
	// The flow needs its own key, to check the one that it is sent.
	keyEnv := cmp.Or(s.KeyEnv, s.Kind.protocol().keyEnv)
	if key := os.Getenv(keyEnv); key != "" {
		variables = append(variables, keyEnv+"="+key)
	}
	own, _ := url.Parse(s.URL) // Validate has parsed it.
	values := envValues(listenerURL, own.Port(), cmp.Or(token, "unused"))
	templates := maps.Clone(presetEnv)
	maps.Copy(templates, s.Env)
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		if !envPlaceholder.MatchString(templates[name]) {
			secret.AddNamed(name, templates[name])
		}
		variables = append(variables, name+"="+envPlaceholder.ReplaceAllStringFunc(templates[name], func(holder string) string {
			source := envPlaceholder.FindStringSubmatch(holder)[1]
			variable, fromEnv := strings.CutPrefix(source, "env.")
			if !fromEnv {
				return values[source]
			}
			value := os.Getenv(variable)
			if value == "" {
				err = errors.Join(err, fmt.Errorf("%s under `env` needs the variable %s, which is not set", name, variable))
			}
			secret.Add(value)
			secret.AddNamed(variable, value) // The password in a URL may be printed alone.
			return value
		}))
	}
	return variables, err
}
