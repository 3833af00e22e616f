package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// parameter is one argument of a tool.
type parameter struct {
	name     string
	required bool
	schema   string
	// read stores the value and reports whether it is as wanted.
	read  func(*arguments, gjson.Result) bool
	wants string
}

// arguments holds the values of all the tools' parameters.
type arguments struct {
	objectType, query, data       string
	objectID, limit, offset       int64
	filters                       gjson.Result
	fields, ordering, objectTypes []string
	brief                         bool
}

const (
	defaultLimit = 5
	maxLimit     = 100
	stringList   = `{"type":"array","items":{"type":"string"}}`
	optionalList = `{"anyOf":[` + stringList + `,{"type":"null"}],"default":null}`
)

var (
	objectTypeParameter = parameter{
		name: "object_type", required: true, schema: `{"type":"string"}`, wants: "a string",
		read: func(a *arguments, v gjson.Result) bool { return readString(&a.objectType, v) },
	}
	objectIDParameter = parameter{
		name: "object_id", required: true, schema: `{"type":"integer"}`, wants: "an integer",
		read: func(a *arguments, v gjson.Result) bool { return readInteger(&a.objectID, v) },
	}
	queryParameter = parameter{
		name: "query", required: true, schema: `{"type":"string"}`, wants: "a string",
		read: func(a *arguments, v gjson.Result) bool { return readString(&a.query, v) },
	}
	filtersParameter = parameter{
		name: "filters", required: true, schema: `{"type":"object","additionalProperties":true}`, wants: "an object",
		read: func(a *arguments, v gjson.Result) bool {
			a.filters = v
			return v.IsObject()
		},
	}
	fieldsParameter = parameter{
		name: "fields", schema: optionalList, wants: "a list of strings",
		read: func(a *arguments, v gjson.Result) bool { return readList(&a.fields, v) },
	}
	objectTypesParameter = parameter{
		name: "object_types", schema: optionalList, wants: "a list of strings",
		read: func(a *arguments, v gjson.Result) bool { return readList(&a.objectTypes, v) },
	}
	briefParameter = parameter{
		name: "brief", schema: `{"type":"boolean","default":false}`, wants: "true or false",
		read: func(a *arguments, v gjson.Result) bool {
			var err error
			a.brief, err = strconv.ParseBool(v.String())
			return err == nil
		},
	}
	limitParameter = parameter{
		name: "limit", schema: `{"type":"integer","minimum":1,"maximum":100,"default":5}`, wants: "an integer from 1 to 100",
		read: func(a *arguments, v gjson.Result) bool {
			return readInteger(&a.limit, v) && 1 <= a.limit && a.limit <= maxLimit
		},
	}
	offsetParameter = parameter{
		name: "offset", schema: `{"type":"integer","minimum":0,"default":0}`, wants: "an integer from 0 up",
		read: func(a *arguments, v gjson.Result) bool { return readInteger(&a.offset, v) && a.offset >= 0 },
	}
	orderingParameter = parameter{
		name: "ordering", schema: `{"anyOf":[{"type":"string"},` + stringList + `,{"type":"null"}],"default":null}`,
		wants: "a string or a list of strings",
		read: func(a *arguments, v gjson.Result) bool {
			if v.Type == gjson.String {
				a.ordering = []string{v.Str}
				return true
			}
			return readList(&a.ordering, v)
		},
	}
)

func readString(into *string, v gjson.Result) bool {
	*into = v.Str
	return v.Type == gjson.String
}

// readInteger takes 2, 2.0 and "2", but never rounds.
func readInteger(into *int64, v gjson.Result) bool {
	text := v.Raw
	if v.Type == gjson.String {
		text = strings.TrimSpace(v.Str)
	}
	var err error
	if *into, err = strconv.ParseInt(text, 10, 64); err == nil {
		return true
	}
	f, err := strconv.ParseFloat(text, 64)
	*into = int64(f)
	return err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53
}

func readList(into *[]string, v gjson.Result) bool {
	*into = nil
	if !v.IsArray() {
		return v.Type == gjson.Null
	}
	for _, item := range v.Array() {
		if item.Type != gjson.String {
			return false
		}
		*into = append(*into, item.Str)
	}
	return true
}

// schema keeps the parameters in the order in which they are declared.
func (t tool) schema() json.RawMessage {
	var properties, required []string
	for _, p := range t.parameters {
		properties = append(properties, strconv.Quote(p.name)+":"+p.schema)
		if p.required {
			required = append(required, strconv.Quote(p.name))
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(required, ","))
}

// parse reports every argument that is missing, unknown or of the wrong kind, by name.
func (t tool) parse(raw []byte) (arguments, error) {
	args := arguments{limit: defaultLimit}
	object := gjson.ParseBytes(raw)
	if object.Type != gjson.Null && !object.IsObject() {
		return args, errors.New("the arguments must be a JSON object")
	}
	var given, problems []string
	if object.IsObject() {
		for key, value := range object.ForEach {
			given = append(given, key.Str)
			i := slices.IndexFunc(t.parameters, func(p parameter) bool { return p.name == key.Str })
			if i < 0 {
				problems = append(problems, key.Str+": unexpected argument")
			} else if p := t.parameters[i]; !p.read(&args, value) {
				problems = append(problems, p.name+": must be "+p.wants)
			}
		}
	}
	for _, p := range t.parameters {
		if p.required && !slices.Contains(given, p.name) {
			problems = append(problems, p.name+": missing required argument")
		}
	}
	if problems != nil {
		return args, errors.New(strings.Join(problems, "; "))
	}
	return args, nil
}
