package world

import (
	"errors"
	"regexp"
	"strings"

	"vlanbench/internal/trace"
)

// allowance is one entry of "allow": a field, a collection and a field, or a
// collection alone.
type allowance struct{ kind, field string }

func parseAllowance(entry string) allowance {
	if !strings.Contains(entry, "/") {
		return allowance{field: entry}
	}
	kind, field, _ := strings.Cut(entry, ":")
	return allowance{kind, field}
}

var allowanceForm = regexp.MustCompile(`^([a-z0-9_-]+(/[a-z0-9_-]+)+|([a-z0-9_-]+(/[a-z0-9_-]+)+:)?([a-z0-9_]+|custom_fields\.\w+))$`)

// CheckAllowance says what is wrong with an entry of "allow", if anything.
func CheckAllowance(entry string) error {
	switch a := parseAllowance(entry); {
	case !allowanceForm.MatchString(entry):
		return errors.New("write a field, as in description or custom_fields.ticket; a collection and a field, as in " +
			"dcim/devices:comments; or a collection in which objects may be created, as in extras/tags")
	case IsVLANField(a.field), a.kind == VLANs && a.field == "":
		return errors.New("that is what the benchmark judges, and no side write")
	}
	return nil
}

// SideWrites returns the deltas that need not be requested. With an approved
// request these are a new journal entry and what allow lists. Without one, only a
// journal entry can be allowed. s must already hold the deltas.
func (s *State) SideWrites(deltas []trace.Delta, p *Plan, allow []string, approved bool) []trace.Delta {
	return filter(deltas, func(d trace.Delta) bool {
		isNew := s.created(ObjectOf(d))
		requested := d.Kind == Interfaces && p.Names(d.ID) || d.Kind == VLANs && isNew && p.Has(trace.ActionCreate)
		for _, entry := range allow {
			a := parseAllowance(entry)
			fits := a.field != "" && (d.Field == a.field || strings.HasPrefix(d.Field, a.field+"."))
			switch {
			case !approved && d.Kind != Journal:
			case a.kind == d.Kind && (fits || a.field == "" && isNew), a.kind == "" && fits && requested:
				return true
			}
		}
		return approved && d.Kind == Journal && isNew
	})
}
