package config

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/model/modelname"
)

func readEffort(n yamlfile.Node) string {
	if !n.Present() {
		return ""
	}
	effort, err := modelname.ParseEffort(n.Text())
	if err != nil {
		n.Errorf("%v", err)
	}
	return effort
}

func readEfforts(list yamlfile.Node) (efforts []string) {
	for _, item := range list.Split() {
		effort := readEffort(item)
		if effort != "" && slices.Contains(efforts, effort) {
			item.Errorf("duplicate reasoning effort %s", effort)
		}
		efforts = append(efforts, effort)
	}
	return efforts
}

var headerName = regexp.MustCompile(`^[\w.-]+$`)

// readHeaders never quotes a value, which may be a secret.
func readHeaders(n yamlfile.Node) (headers map[string]string) {
	for _, entry := range n.Entries() {
		name, value := entry.Key.Text(), entry.Value.Text()
		switch {
		case !headerName.MatchString(name):
			entry.Key.Errorf("%s is not a header's name", yamlfile.Quote(name))
		case value == "":
			entry.Key.Errorf("the header %s has no value", name)
		case headers == nil:
			headers = map[string]string{name: value}
		default:
			headers[name] = value
		}
	}
	return headers
}

func readExtraBody(n yamlfile.Node) json.RawMessage {
	if n.Present() && !n.IsMapping() {
		n.Errorf("extra_body must be keys and values, as in {top_p: 0.9}")
	}
	if !n.IsMapping() {
		return nil
	}
	n.Refuse("cannot be changed by extra_body: the run would not be the one that it records", "model", "messages", "input", "tools", "stream")
	return json.RawMessage(asJSON(n))
}

func asJSON(n yamlfile.Node) string {
	var parts []string
	switch {
	case !n.Present():
		return "null"
	case n.IsMapping():
		for _, entry := range n.Entries() {
			parts = append(parts, jsonString(entry.Key.Text())+":"+asJSON(entry.Value))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case n.IsList():
		for _, item := range n.Items() {
			parts = append(parts, asJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case n.Quoted():
		return jsonString(n.Verbatim())
	case n.Is("true"), n.Is("false"):
		return strconv.FormatBool(n.Is("true"))
	}
	text := n.Text()
	if json.Valid([]byte(text)) {
		return text
	}
	// YAML also writes numbers as .5 and +1.
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		if encoded, err := json.Marshal(number); err == nil {
			return string(encoded)
		}
	}
	return jsonString(text)
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
