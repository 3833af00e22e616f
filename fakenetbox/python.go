package fakenetbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/support/collect"
)

// This file holds the habits of Python that show in what NetBox accepts and in how it refuses.

// parseWhole is django.ParseInt for form fields, which also take "20.0".
func parseWhole(text string) (int, bool) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(text), ".")
	n, ok := django.ParseInt(whole)
	return n, ok && strings.Trim(fraction, "0") == ""
}

// toInt is int(value), which drops a fraction and takes true for 1.
func toInt(v gjson.Result) (int, bool) {
	switch typeName(v) {
	case "int":
		return django.ParseInt(v.Raw)
	case "str":
		return django.ParseInt(v.Str)
	case "float":
		return int(max(min(v.Num, math.MaxInt64/2), math.MinInt64/2)), true
	case "bool":
		return int(v.Int()), true
	}
	return 0, false
}

func typeName(v gjson.Result) string {
	switch {
	case v.IsObject():
		return "dict"
	case v.IsArray():
		return "list"
	case v.IsBool():
		return "bool"
	case v.Type == gjson.String:
		return "str"
	case v.Type == gjson.Null:
		return "NoneType"
	case strings.ContainsAny(v.Raw, ".eE"):
		return "float"
	}
	return "int"
}

// str is str(value).
func str(v gjson.Result) string {
	if v.Type == gjson.String {
		return v.Str
	}
	return repr(v)
}

// repr is repr(value), but for the escapes in a string.
func repr(v gjson.Result) string {
	switch typeName(v) {
	case "NoneType":
		return "None"
	case "bool":
		if v.Bool() {
			return "True"
		}
		return "False"
	case "str":
		return "'" + v.Str + "'"
	case "list":
		return "[" + strings.Join(collect.Map(v.Array(), repr), ", ") + "]"
	case "dict":
		var pairs []string
		for key, value := range v.ForEach {
			pairs = append(pairs, repr(key)+": "+repr(value))
		}
		return "{" + strings.Join(pairs, ", ") + "}"
	}
	return v.Raw
}

// syntaxError words a JSON syntax error as Python's parser does, or returns "" for valid JSON.
func syntaxError(body []byte) string {
	if gjson.ValidBytes(body) {
		return ""
	}
	// A byte that is valid nowhere turns "unexpected end" into an error with a context.
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal(append(body[:len(body):len(body)], 0), new(json.RawMessage)), &syntax) {
		return "Expecting value: line 1 column 1 (char 0)"
	}
	before, problem := string(body[:min(int(syntax.Offset)-1, len(body))]), "Expecting value"
	switch text := syntax.Error(); {
	case strings.Contains(text, "beginning of object key"):
		problem = "Expecting property name enclosed in double quotes"
	case strings.Contains(text, "after object key:value pair"), strings.Contains(text, "after array element"):
		problem = "Expecting ',' delimiter"
	case strings.Contains(text, "after object key"):
		problem = "Expecting ':' delimiter"
	case strings.Contains(text, "after top-level value"):
		problem = "Extra data"
	case strings.Contains(text, "in literal"):
		before = strings.TrimRight(before, "aeflnrstu")
	case strings.Contains(text, "in string"):
		before, problem = before[:max(strings.LastIndexByte(before, '"'), 0)], "Unterminated string starting at"
	}
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("%s: line %d column %d (char %d)", problem, strings.Count(before, "\n")+1, column, utf8.RuneCountInString(before))
}
