package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
)

// starterModel is the one that the published designs' authors used.
const starterModel = "ollama:qwen2.5:72b"

// exampleCommands are what is started for a kind that is given with no command.
var exampleCommands = map[flow.Kind]string{
	flow.Command: "python3 example-agent/agent.py",
	flow.MCP:     "netbox-mcp-server-extended",
	flow.ACP:     "opencode acp",
}

// ciJobs gives the template of each CI service's job, and where it goes.
var ciJobs = map[string]struct{ template, path string }{
	"github": {"github.yml", ".github/workflows/vlanbench.yml"},
	"gitlab": {"gitlab.yml", "vlanbench.gitlab-ci.yml"},
}

// flowStarter is what `bench init --flow` fills its templates with.
type flowStarter struct {
	Kind      flow.Kind
	URL, Body string
	// Start is the command of a flow that has no URL.
	Start          string
	Model, BaseURL string
	// Keys are the variables that the CI job needs: the model's key and the flow's, if they take one.
	Keys []string
	// Example is set if the example service, which has packages to install, stands in for the user's own.
	Example bool
}

// newFlowStarter reads KIND, KIND=URL or KIND=COMMAND.
func newFlowStarter(value, modelName, baseURL string) (flowStarter, error) {
	kind, _, hasURL := strings.Cut(value, "=")
	if !hasURL && !strings.Contains(value, "://") {
		k := flow.Kind(strings.ToLower(strings.TrimSpace(kind)))
		value += "=" + cmp.Or(exampleCommands[k], k.ExampleURL())
	}
	spec, err := flow.Parse(value)
	if err != nil {
		return flowStarter{}, fmt.Errorf("--flow: %w", err)
	}
	name := modelname.Split(cmp.Or(modelName, starterModel))
	if err := name.Check(); err != nil {
		return flowStarter{}, fmt.Errorf("--model: %w", err)
	}
	if err := cmp.Or(refuseCredentials("--flow", spec.URL), refuseCredentials("--base-url", baseURL)); err != nil {
		return flowStarter{}, err
	}
	s := flowStarter{Kind: spec.Kind, URL: spec.URL, Start: spec.Start, Body: spec.Kind.DefaultBody(), Model: name.String(), BaseURL: baseURL}
	s.Keys = slices.DeleteFunc([]string{model.KeyVariable(name.Provider), s.Kind.KeyVariable()}, func(key string) bool { return key == "" })
	if s.Example = !hasURL && (s.Kind == flow.Chat || s.Kind == flow.OpenAI); s.Example {
		s.Body = strings.TrimSuffix(s.Body, "}") + `,"netbox_url":{{netbox_url}},"model_url":{{model_url}}}`
	}
	return s, nil
}

// plainParameters are the parameters of a URL that are known to hold no key.
var plainParameters = []string{"api-version", "stream"}

// refuseCredentials keeps a key out of bench.yaml. It quotes no part of the address.
func refuseCredentials(flag, address string) error {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("%s: the URL cannot be read", flag)
	}
	mayHoldKey := u.User != nil
	for parameter := range strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' || r == ';' }) {
		name, _, _ := strings.Cut(parameter, "=")
		mayHoldKey = mayHoldKey || !slices.Contains(plainParameters, name)
	}
	if mayHoldKey {
		return fmt.Errorf("%s: the URL has a login or a query, which may hold a key, and bench.yaml is meant to be committed: leave that out. "+
			"In the file, name a key's variable with key_env, and add any query that is no secret", flag)
	}
	return nil
}

// files returns bench.yaml, the CI job and any example agent.
func (s flowStarter) files(ci string) ([]starterFile, error) {
	job, ok := ciJobs[strings.ToLower(ci)]
	if !ok {
		return nil, fmt.Errorf("--ci: %q is neither github nor gitlab", ci)
	}
	// Both a flow's body and GitHub's expressions use the usual braces.
	templates, err := template.New("").Delims("[[", "]]").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(starter, "starter/flow/*.y*ml")
	if err != nil {
		return nil, err
	}
	var config, workflow bytes.Buffer
	if err := cmp.Or(templates.ExecuteTemplate(&config, "bench.yaml", s), templates.ExecuteTemplate(&workflow, job.template, s)); err != nil {
		return nil, err
	}
	files := []starterFile{{"bench.yaml", config.Bytes()}, {job.path, workflow.Bytes()}}
	var agent []starterFile
	switch {
	case s.Example:
		agent, err = readStarter("starter/flow", "example-agent", "agent.py", "requirements.txt")
	case s.Start == exampleCommands[flow.Command]:
		agent, err = readStarter("starter/command", "example-agent", "agent.py", "vlan_tools.py")
	}
	return append(files, agent...), err
}

// next tells the user what is left to do.
func (s flowStarter) next() string {
	const run = "\n  bench run --tags smoke --out runs/first\n  bench gate runs/first\n" +
		"That is a first try. Without --tags, as in the CI job, a run has the suites builtin and generated."
	if s.Example {
		return "Next, in that folder, with " + s.Model + " reachable:\n  python3 -m venv .venv\n  .venv/bin/pip install -r example-agent/requirements.txt" + run
	}
	if s.Start == exampleCommands[flow.MCP] {
		return "Next, in that folder, with " + s.Model + " reachable:\n  pipx install netbox-mcp-server-extended" + run
	}
	if s.Start == exampleCommands[flow.ACP] {
		return "Next, in that folder, with " + s.Model + " reachable:\n  npm install -g opencode-ai" + run
	}
	if s.Start == exampleCommands[flow.Command] || s.Kind == flow.MCP {
		return "Next, in that folder, with " + s.Model + " reachable:" + run
	}
	if s.Start != "" {
		return "If your agent calls a model through bench, " + s.Model + " must be reachable.\nNext, in that folder:" + run
	}
	return "Next, point a copy of your agent at http://127.0.0.1:8484 as bench.yaml says, and start it. Then, in that folder:" + run
}
