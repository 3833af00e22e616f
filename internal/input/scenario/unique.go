package scenario

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
)

// claim is something that only one object may have within a scope.
type claim struct {
	what, value string
	scope       world.Ref
}

// unique reports a second claim to the same thing.
func (net *network) unique(at yamlfile.Node, c claim) bool {
	first, taken := net.claimed[c]
	if taken {
		at.Errorf("duplicate %s %s; the first is at %s", c.what, yamlfile.Quote(c.value), first.Place(at))
	} else {
		net.claimed[c] = at
	}
	return !taken
}

// checkUnique reports the objects of a kind that are alike in fields in which NetBox lets no two
// be. A slug that was derived is made unique instead.
func (net *network) checkUnique(f *form) {
	for _, set := range f.Unique {
		holders := map[string]*object{}
		for i, o := range net.ofKind[f.Path] {
			values, applies := o.valuesOf(set)
			first := holders[values]
			switch {
			case !applies || o.duplicate:
			case first == nil:
				holders[values] = o
			case slices.Contains(set, "slug") && !o.at.Has("slug"):
				o.Object["slug"] = world.Text(fmt.Sprintf("%.90s-%d", o.value("slug").Plain(), i+1))
			case !first.at.Present():
				o.at.Errorf("the default %s has the same %s", f.noun, strings.Join(set, " and "))
			case o.at.Present():
				o.duplicate = true
				o.at.Errorf("duplicate %s: the one at %s has the same %s", f.noun, first.at.Place(o.at), strings.Join(set, " and "))
			}
		}
	}
}

// valuesOf joins the values of a set of fields. The set does not apply to an object that lacks one.
func (o *object) valuesOf(set []string) (values string, applies bool) {
	for _, field := range set {
		value := o.value(field)
		if value == `""` || value == world.Null && !slices.Contains(o.form.NullIsValue, field) {
			return "", false
		}
		if o.form.FoldCase && field == o.form.ownKey {
			value = world.Value(strings.ToLower(string(value)))
		}
		values += string(value) + ","
	}
	return values, true
}
