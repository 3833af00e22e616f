package generate

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
)

// Phrases are a team's own wordings. Where a list is empty, or none of it has a place for each detail
// of a request, the built-in wordings are used.
type Phrases struct {
	// Add, Remove and Set are templates with {{vlan}}, {{interface}} and {{device}}. Set makes the
	// VLAN the port's untagged one, and leaves its mode.
	Add, Remove, Set []string
	// Create has {{vlan}} and {{name}}, and Delete has {{vlan}}. Both may have {{site}}.
	Create, Delete []string
	// Yes and No answer a proposal. An agent must take each at once.
	Yes, No []string
}

var (
	placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)
	// shortOfBraces matches what is left of a placeholder such as {site} or {{site}.
	shortOfBraces = regexp.MustCompile(`\{+\s*(\w+)\s*\}+`)
)

// ReadPhrases reads a mapping such as "phrases" in bench.yaml, and reports each problem at its place.
// Each key takes one text or a list.
func ReadPhrases(n yamlfile.Node) Phrases {
	if !n.Only("add", "remove", "set", "create", "delete", "yes", "no") {
		return Phrases{}
	}
	onPort := []string{"vlan", "interface", "device"}
	p := Phrases{
		Add: readTemplates(n.Get("add"), onPort), Remove: readTemplates(n.Get("remove"), onPort), Set: readTemplates(n.Get("set"), onPort),
		Create: readTemplates(n.Get("create"), []string{"vlan", "name"}, "site"),
		Delete: readTemplates(n.Get("delete"), []string{"vlan"}, "site"),
		Yes:    readTemplates(n.Get("yes"), nil), No: readTemplates(n.Get("no"), nil),
	}
	for _, no := range p.No {
		if slices.ContainsFunc(p.Yes, func(yes string) bool { return strings.EqualFold(yes, no) }) {
			n.Get("no").Errorf("%s is both a yes and a no", yamlfile.Quote(no))
		}
	}
	return p
}

func readTemplates(list yamlfile.Node, needed []string, optional ...string) (templates []string) {
	for _, item := range list.Items() {
		if item.IsMapping() {
			item.Errorf("a phrase is text; put it in quotes if it begins with {{ or holds a colon")
			continue
		}
		text := item.Text()
		if text == "" {
			item.Errorf("a phrase is empty")
			continue
		}
		if typed := shortOfBraces.FindStringSubmatch(placeholder.ReplaceAllString(text, "…")); typed != nil {
			item.Errorf("%s needs two braces on each side, as in {{%s}}", yamlfile.Quote(typed[0]), typed[1])
			continue
		}
		used, known := placeholdersOf(text), slices.Concat(needed, optional)
		for _, name := range used {
			if len(known) == 0 {
				item.Errorf("a yes or a no takes no placeholder, such as {{%s}}", name)
			} else if !slices.Contains(known, name) {
				yamlfile.Unknown(item, "placeholder", name, known)
			}
		}
		for _, name := range needed {
			if !slices.Contains(used, name) {
				item.Errorf("the phrase needs {{%s}}, or the agent cannot know what is meant", name)
			}
		}
		templates = append(templates, text)
	}
	return templates
}

// placeholdersOf lists a template's placeholders, sorted and in lower case.
func placeholdersOf(template string) (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		names = append(names, strings.ToLower(match[1]))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fill puts each detail in the place of its placeholder.
func fill(template string, details map[string]string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		return details[strings.ToLower(placeholder.FindStringSubmatch(match)[1])]
	})
}
