package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// ask sends a request to both sides, and fails unless what summary picks from the answers is the same.
func (p *pair) ask(t *testing.T, r request, summary func(gjson.Result) []string) {
	t.Helper()
	want, got := summary(gjson.ParseBytes(p.real.send(t, r).Body)), summary(gjson.ParseBytes(p.fake.send(t, r).Body))
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("%s (-real +fake, %d lines):\n%s", r, len(want), diff)
	}
}

// testSchema holds the table of kinds against NetBox's own lists of filters and fields.
func (p *pair) testSchema(t *testing.T) {
	p.ask(t, request{method: "GET", target: "schema/?format=json"}, func(schema gjson.Result) (lines []string) {
		paths, components := schema.Get("paths").Map(), schema.Get("components.schemas").Map()
		for _, kind := range kinds.All() {
			list := paths[kind.Path.List()]
			for _, name := range list.Get("get.parameters.#.name").Array() {
				lines = append(lines, string(kind.Path)+"?"+name.Str)
			}
			for method := range list.Map() {
				lines = append(lines, list.Get(method+".operationId").Str)
			}
			for name := range components[kind.Model].Get("properties").Map() {
				lines = append(lines, kind.Model+"."+name)
			}
		}
		slices.Sort(lines)
		return lines
	})
}

// testOptions compares what clients read from OPTIONS: which fields are required, and their choices.
func (p *pair) testOptions(t *testing.T) {
	for _, kind := range kinds.All() {
		p.ask(t, request{method: "OPTIONS", target: string(kind.Path) + "/"}, func(options gjson.Result) []string {
			lines := []string{strings.Join(slices.Sorted(maps.Keys(options.Get("actions").Map())), " ")}
			for name, field := range options.Get("actions.POST").ForEach {
				lines = append(lines, name.Str+field.Get("[required,read_only]").Raw)
				if kind.Field(name.Str) != nil && kind.Field(name.Str).Type == kinds.Choice {
					lines = append(lines, field.Get("choices").Raw)
				}
			}
			return lines
		})
	}
}

func (p *pair) testIndexes(t *testing.T) {
	for _, app := range kinds.Apps() {
		p.compare(t, request{method: "GET", target: app.Name + "/"})
	}
}
