package config

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vlanbench/agent"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

const (
	maxMemory    = 10_000
	maxStepLimit = 1000
	maxRetries   = 100
)

var (
	variantKeys    = []string{"like", "prompts", "models", "memory", "step_limit", "validation"}
	patternKeys    = slices.Concat([]string{"name", "allow"}, variantKeys, flowKeys)
	validationKeys = []string{"code_check", "script", "script_file", "required_tools", "model_check", "retries",
		"fail_when_exhausted", "structured", "example", "format_retries", "include_trace"}
)

func readPatterns(list yamlfile.Node, known []patterns.Pattern, models []Model) (read []Pattern) {
	listed := map[string]yamlfile.Node{}
	for _, n := range list.Split() {
		p := readPattern(n, known, models)
		if n.IsMapping() {
			p.Allow = scenario.ReadAllow(n.Get("allow"))
		}
		if first, repeated := listed[suggest.Fold(p.Name)]; repeated && p.Name != "" {
			n.Errorf("duplicate agent %s; the first is at %s", yamlfile.Quote(p.Name), first.Place(n))
		}
		listed[suggest.Fold(p.Name)] = n
		read = append(read, p)
	}
	return read
}

func readPattern(n yamlfile.Node, known []patterns.Pattern, models []Model) Pattern {
	if !n.IsMapping() {
		return Pattern{Name: stock(n, known).Name}
	}
	n.Only(patternKeys...)
	name := n.Need("an agent", "name")
	switch {
	case n.Has("flow") || n.Has("url"):
		n.Refuse("is for a variant of a built-in agent, not for an agent with \"flow\"", variantKeys...)
		f := readFlow(n)
		return Pattern{Name: ownName(name, known), Flow: f, Jobs: readJobs(n, f.Kind)}
	case slices.ContainsFunc(variantKeys, n.Has):
		n.Refuse("is for an agent with \"flow\", not for a variant of a built-in one", flowKeys...)
		p := readVariant(n, stock(n.Need("an agent with settings of its own", "like"), known), models)
		p.Name = ownName(name, known)
		return p
	default:
		n.Refuse(`needs "flow" and "url"`, flowKeys...)
		return Pattern{Name: stock(name, known).Name}
	}
}

func patternNames(known []patterns.Pattern) (names []string) {
	for _, p := range known {
		names = append(names, p.Name)
	}
	return names
}

// stock finds one of the program's patterns. Where it cannot, it gives one with
// no Start, whose roles are unknown.
func stock(n yamlfile.Node, known []patterns.Pattern) patterns.Pattern {
	names := patternNames(known)
	if name, ok := suggest.Match(n.Text(), names); ok {
		return known[slices.Index(names, name)]
	}
	if len(known) > 0 && (n.Text() != "" || n.Is("")) {
		yamlfile.Unknown(n, "agent", n.Text(), names)
	}
	return patterns.Pattern{Name: n.Text()}
}

func ownName(n yamlfile.Node, known []patterns.Pattern) string {
	name := n.Text()
	if _, taken := suggest.Match(name, append(patternNames(known), AllPatterns, allWord)); taken {
		n.Errorf("the name %s is taken; your agent needs one of its own", yamlfile.Quote(name))
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r == ',' || unicode.IsControl(r) }) {
		n.Errorf("an agent's name must be one line with no comma, not %s", yamlfile.Quote(name))
	}
	return name
}

func readVariant(n yamlfile.Node, base patterns.Pattern, models []Model) Pattern {
	p := Pattern{
		Like:       base.Name,
		Prompts:    byRole(n.Get("prompts"), base, readTextFile),
		Memory:     yamlfile.Optional(n.Get("memory"), between(0, maxMemory)),
		StepLimit:  n.Get("step_limit").Int(1, maxStepLimit),
		Validation: yamlfile.Optional(n.Get("validation"), readValidation),
		Models: byRole(n.Get("models"), base, func(v yamlfile.Node) Model {
			m := readModel(v)
			if i := slices.IndexFunc(models, func(listed Model) bool { return listed.Name == m.Name }); i >= 0 && !v.IsMapping() {
				return models[i]
			}
			return m
		}),
	}
	if base.Start != nil && base.Validation == nil {
		n.Refuse("has no effect on "+base.Name+", which has no validating agent", "validation")
	}
	if base.Validation != nil && p.Validation != nil {
		if _, err := agent.NewValidating(p.Validation.Over(*base.Validation)); err != nil {
			n.Get("validation").Errorf("%v", err)
		}
	}
	if base.Start != nil && len(base.Roles) == 0 {
		n.Refuse("has no effect on "+base.Name+", which uses no model", "memory", "step_limit")
	}
	return p
}

func between(low, high int) func(yamlfile.Node) int {
	return func(n yamlfile.Node) int { return n.Int(low, high) }
}

func byRole[T any](n yamlfile.Node, base patterns.Pattern, read func(yamlfile.Node) T) map[string]T {
	if !n.Present() {
		return nil
	}
	var roles []string
	for _, role := range base.Roles {
		roles = append(roles, role.Name)
	}
	values := map[string]T{}
	for _, e := range n.Entries() {
		role, ok := suggest.Match(e.Key.Text(), roles)
		if !ok && base.Start != nil {
			yamlfile.Unknown(e.Key, "role of "+base.Name, e.Key.Text(), roles)
		} else if !ok {
			role = strings.ToLower(e.Key.Text())
		}
		if !e.Value.Present() {
			e.Key.Errorf("the role %s has no value", yamlfile.Quote(e.Key.Text()))
			continue
		}
		values[role] = read(e.Value)
	}
	return values
}

// readTextFile gives the same text for a file as Windows saves it, so that a
// prompt has one digest everywhere.
func readTextFile(n yamlfile.Node) string {
	data, err := yamlfile.ReadFile(n.Path())
	if err == nil {
		data, _, err = transform.Bytes(textunicode.BOMOverride(encoding.UTF8Validator), data)
	}
	if err != nil {
		n.Errorf("cannot read the file %s: %v", yamlfile.Quote(n.Path()), err)
	} else if strings.TrimSpace(string(data)) == "" {
		n.Errorf("the file %s is empty", yamlfile.Quote(n.Path()))
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readValidation(n yamlfile.Node) Validation {
	n.Only(validationKeys...)
	flag := func(key string) *bool { return yamlfile.Optional(n.Get(key), yamlfile.Node.Bool) }
	v := Validation{
		CodeCheck:         flag("code_check"),
		Script:            yamlfile.Optional(n.Get("script"), yamlfile.Node.Text),
		RequiredTools:     yamlfile.Optional(n.Get("required_tools"), texts),
		ModelCheck:        flag("model_check"),
		Retries:           yamlfile.Optional(n.Get("retries"), between(0, maxRetries)),
		FailWhenExhausted: flag("fail_when_exhausted"),
		Structured:        flag("structured"),
		Example:           yamlfile.Optional(n.Get("example"), readJSON),
		FormatRetries:     yamlfile.Optional(n.Get("format_retries"), between(0, maxRetries)),
		IncludeTrace:      flag("include_trace"),
	}
	if v.Script != nil && strings.HasSuffix(strings.ToLower(*v.Script), ".js") && !strings.ContainsAny(*v.Script, " \n") {
		n.Get("script").Errorf(`"script" is the code itself; a path goes in "script_file"`)
	}
	if file := n.Get("script_file"); file.Present() {
		n.Refuse(`cannot go with "script_file"`, "script")
		v.Script = new(readTextFile(file))
	}
	return v
}

func readJSON(n yamlfile.Node) string {
	if n.IsMapping() || n.IsList() || !json.Valid([]byte(n.Text())) {
		n.Errorf(`the example must be JSON in single quotes, as in '{"status": "applied"}'`)
		return ""
	}
	return n.Text()
}
