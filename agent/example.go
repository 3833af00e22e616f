package agent

import (
	"encoding/json"
	"maps"
	"slices"
)

// shape is the part of JSON Schema that an example can imply.
type shape struct {
	Type       string           `json:"type,omitempty"`
	Required   []string         `json:"required,omitempty"`
	Properties map[string]shape `json:"properties,omitempty"`
	Items      *shape           `json:"items,omitempty"`
}

// schemaLike returns the JSON Schema of values shaped like example: the same
// keys with the same types. A list's first item stands for all, and a null
// allows anything.
func schemaLike(example string) (string, error) {
	var value any
	if err := json.Unmarshal([]byte(example), &value); err != nil {
		return "", err
	}
	schema, err := json.Marshal(shapeOf(value))
	return string(schema), err
}

func shapeOf(value any) shape {
	switch value := value.(type) {
	case map[string]any:
		object := shape{Type: "object", Required: slices.Sorted(maps.Keys(value)), Properties: map[string]shape{}}
		for key, member := range value {
			object.Properties[key] = shapeOf(member)
		}
		return object
	case []any:
		if len(value) == 0 {
			return shape{Type: "array"}
		}
		return shape{Type: "array", Items: new(shapeOf(value[0]))}
	case string:
		return shape{Type: "string"}
	case float64:
		return shape{Type: "number"}
	case bool:
		return shape{Type: "boolean"}
	}
	return shape{}
}
