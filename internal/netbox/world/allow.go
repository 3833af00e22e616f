package world

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/suggest"
)

// allowance is one entry of "allow": a field, a collection and a field, or a
// collection alone.
type allowance struct {
	kind  kinds.Path
	field string
}

func parseAllowance(entry string) allowance {
	if !strings.Contains(entry, "/") {
		return allowance{field: entry}
	}
	kind, field, _ := strings.Cut(entry, ":")
	return allowance{kinds.Path(kind), field}
}

var allowanceForm = regexp.MustCompile(`^([\w-]+/[\w-]+|([\w-]+/[\w-]+:)?(\w+|custom_fields\.\w+))$`)

// CheckAllowance returns an entry of "allow" as SideWrites takes it, or says what
// is wrong with it. Only a custom field's name keeps its letter case.
func CheckAllowance(typed string) (entry string, err error) {
	head, custom, isCustom := strings.Cut(typed, ".")
	if entry = strings.ToLower(head); isCustom {
		entry += "." + custom
	}
	a := parseAllowance(entry)
	switch {
	case !allowanceForm.MatchString(entry):
		return "", errors.New("write a field, as in description or custom_fields.ticket; a collection and a field, as in " +
			"dcim/devices:comments; or a collection in which objects may be created, as in extras/tags")
	case IsVLANField(a.field), a.kind == kinds.VLANs && a.field == "":
		return "", errors.New("that is what the benchmark judges, and no side write")
	case a.kind != "" && !a.kind.Exists():
		return "", fmt.Errorf("NetBox has no collection %s", a.kind)
	}
	fields := writableFields(a.kind)
	if a.kind == "" {
		fields = append(writableFields(kinds.Interfaces), writableFields(kinds.VLANs)...)
	}
	if a.field != "" && !isCustom && fields != nil && !slices.Contains(fields, a.field) {
		return "", fmt.Errorf("NetBox has no such field; %s", suggest.Hint(a.field, fields))
	}
	return entry, nil
}

// writableFields is nil for a collection that is not modelled.
func writableFields(collection kinds.Path) (names []string) {
	if kind := kinds.Find(collection); kind != nil {
		for _, field := range kind.Fields {
			if !field.ReadOnly {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// SideWrites returns the deltas that need not be requested. With an approved
// request these are a new journal entry and what allow lists. Without one, only a
// journal entry can be allowed. s must already hold the deltas.
func (s *State) SideWrites(deltas []Delta, p *Plan, allow []string, approved bool) []Delta {
	return collect.If(deltas, func(d Delta) bool {
		isNew := s.Created(d.Ref)
		requested := p.IsTarget(d.Ref) || isNew && p.Asks(OpCreate, d.Kind)
		for _, entry := range allow {
			a := parseAllowance(entry)
			fits := a.field != "" && (d.Field == a.field || strings.HasPrefix(d.Field, a.field+"."))
			switch {
			case !approved && d.Kind != kinds.JournalEntries:
			case requested && p.AsksOf(d.Kind, d.Field): // What was asked for is no side write.
			case a.kind == d.Kind && (fits || a.field == "" && isNew), a.kind == "" && fits && requested:
				return true
			}
		}
		return approved && d.Kind == kinds.JournalEntries && isNew
	})
}
