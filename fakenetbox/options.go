package fakenetbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// describe answers OPTIONS for a list or an object. Clients read a field's choices from it.
func (r *request) describe(kind *kinds.Kind, id string) *response {
	name, allow, methods := " List", "GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS", []string{http.MethodPut, http.MethodPost}
	if id != "" {
		name, allow, methods = " Instance", "GET, PUT, PATCH, DELETE, HEAD, OPTIONS", []string{http.MethodPut}
	}
	if kind.ReadOnly {
		return describeView(kind.Model+name, "GET, HEAD, OPTIONS", nil)
	}
	return describeView(kind.Model+name, allow, func(e *encoder) {
		for _, method := range methods {
			e.inline(method, describeFields(kind))
		}
	})
}

func describeView(name, allow string, actions func(*encoder)) *response {
	var e encoder
	e.object(func(e *encoder) {
		e.string("name", name)
		e.string("description", "")
		e.fixed(`["application/json","text/html"]`, "renders")
		e.fixed(`["application/json","multipart/form-data"]`, "parses")
		if actions != nil {
			e.inline("actions", actions)
		}
	})
	return &response{status: http.StatusOK, body: e.buf, allow: allow}
}

var optionTypes = map[kinds.Type]string{
	kinds.Text: "string", kinds.Integer: "integer", kinds.Decimal: "decimal", kinds.Boolean: "boolean",
	kinds.Time: "datetime", kinds.Reference: "nested object",
}

// fieldOptions is what OPTIONS says of one field.
type fieldOptions struct {
	Type      string         `json:"type"`
	Required  bool           `json:"required"`
	ReadOnly  bool           `json:"read_only"`
	Label     string         `json:"label"`
	MaxLength int            `json:"max_length,omitempty"`
	MinValue  int            `json:"min_value,omitempty"`
	MaxValue  int            `json:"max_value,omitempty"`
	Choices   []choiceOption `json:"choices,omitempty"`
}

type choiceOption struct {
	Value json.RawMessage `json:"value"`
	Label string          `json:"display_name"`
}

func describeFields(kind *kinds.Kind) func(*encoder) {
	return func(e *encoder) {
		for _, field := range kind.Fields {
			label := strings.TrimSpace(strings.ReplaceAll(field.Name, "_", " "))
			options := fieldOptions{
				Type: cmp.Or(optionTypes[field.Type], "field"), Required: field.Required, ReadOnly: field.ReadOnly,
				Label: world.Capitalized(label),
			}
			switch {
			case field.ReadOnly:
			case field.Type == kinds.Text:
				options.MaxLength = field.Max
			case field.Type == kinds.Integer:
				options.MinValue, options.MaxValue = field.Min, field.Max
			default:
				for _, choice := range field.Choices {
					value := world.Canonical(kind.Path, field.Name, world.Text(choice.Value))
					options.Choices = append(options.Choices, choiceOption{json.RawMessage(value), choice.Label})
				}
			}
			e.fixed(marshal(options), field.Name)
		}
	}
}
