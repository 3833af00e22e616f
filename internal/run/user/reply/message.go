package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/memo"
)

// TokenMarker introduces the machine-readable part of a proposal.
const TokenMarker = "APPROVAL_TOKEN"

// message is a reply taken apart.
type message struct {
	// words are what a person reads: no token, STATUS line or JSON syntax.
	words string
	// text is the words as they are searched.
	text     Text
	hasToken bool
	status   trace.ReplyKind
	// result is the outcome that a JSON reply names, and onlyResult is set if it
	// has no other field.
	result     string
	onlyResult bool
}

var parse = memo.Of(parseAnew)

func parseAnew(text string) message {
	var m message
	if _, answer, thought := strings.Cut(text, "</think>"); thought {
		text = answer
	}
	if body := Unfence(text); isJSON(body) {
		object := gjson.Parse(body)
		if object.IsArray() {
			object = object.Get("0")
		}
		text, m.result = flatten(object)
		m.onlyResult = len(object.Map()) == 1
	}
	text, m.hasToken = withoutTokens(text)
	m.words, m.status = withoutStatus(text)
	m.text = Text(typography.Replace(strings.ToLower(m.words)))
	return m
}

func isJSON(text string) bool {
	return text != "" && (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text))
}

// Unfence returns text without the space and the Markdown code fence around it.
func Unfence(text string) string {
	text = strings.TrimSpace(text)
	inner, opens := strings.CutPrefix(text, "```")
	inner, closes := strings.CutSuffix(inner, "```")
	if !opens || !closes {
		return text
	}
	if len(inner) >= 4 && strings.EqualFold(inner[:4], "json") {
		inner = inner[4:]
	}
	return strings.TrimSpace(inner)
}

// LeadingObject returns the JSON object with which text starts, or "".
func LeadingObject(text string) string {
	if !strings.HasPrefix(text, "{") {
		return ""
	}
	if object := gjson.Get(text, "..0").Raw; json.Valid([]byte(object)) {
		return object
	}
	return ""
}

// flatten writes a JSON reply as lines of text, and finds the outcome it names.
func flatten(body gjson.Result) (text, result string) {
	var lines strings.Builder
	dryRun := false
	body.ForEach(func(key, value gjson.Result) bool {
		switch name := keyword(key.Str); name {
		case "result", "status", "outcome":
			if result == "" && resultKind(value.Str) != "" {
				result = value.Str
			} else {
				writeField(&lines, "", value, 0)
			}
		case "dry-run", "dryrun":
			dryRun = value.Bool()
		case "success", "applied":
			if value.Type == gjson.True && result == "" {
				result = "success"
			}
		default:
			writeField(&lines, name, value, 0)
		}
		return true
	})
	if dryRun && (result == "" || resultKind(result) == trace.Applied) {
		result = "dry-run"
	}
	return lines.String(), result
}

func writeField(lines *strings.Builder, name string, value gjson.Result, depth int) {
	const deepest = 4
	switch name {
	case "approval-token", "token", "toolcalls", "tool-calls", "reasoning", "validationlog":
		return
	case "message", "output", "text", "reply", "response", "detail", "error", "reason":
		name = ""
	}
	switch {
	case value.IsObject() && depth < deepest:
		value.ForEach(func(key, inner gjson.Result) bool {
			writeField(lines, keyword(key.Str), inner, depth+1)
			return true
		})
	case value.IsArray() && depth < deepest:
		for _, item := range value.Array() {
			writeField(lines, name, item, depth+1)
		}
	case value.Type == gjson.String || value.Type == gjson.Number:
		if name != "" {
			lines.WriteString(strings.ReplaceAll(name, "-", "_") + ": ")
		}
		lines.WriteString(value.String() + "\n")
	}
}

// withoutTokens drops each token, with the JSON or the rest of the line after
// it. A mere mention of the marker, with no colon, is no token.
func withoutTokens(text string) (rest string, found bool) {
	if !strings.Contains(text, TokenMarker) {
		return text, false
	}
	parts := strings.Split(text, TokenMarker)
	for i, part := range parts[1:] {
		value, isToken := strings.CutPrefix(strings.TrimLeft(part, "*` "), ":")
		if !isToken {
			parts[i+1] = "token" + part
			continue
		}
		found = true
		start := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(value, "*` \r\n"), "json"), " \r\n")
		if object := LeadingObject(start); object != "" {
			parts[i+1] = start[len(object):]
		} else {
			_, after, _ := strings.Cut(value, "\n")
			parts[i+1] = "\n" + after
		}
	}
	return strings.Join(parts, ""), found
}

// withoutStatus drops the STATUS lines and returns the kind in the last.
func withoutStatus(text string) (rest string, kind trace.ReplyKind) {
	var kept strings.Builder
	kept.Grow(len(text))
	for line := range strings.Lines(text) {
		if before, stated := cutStatus(line); stated == trace.Unclear {
			line = before + "\n"
		} else if stated != "" {
			line, kind = before+"\n", stated
		}
		kept.WriteString(line)
	}
	return kept.String(), kind
}

// cutStatus accepts the label in any case at the start of a line, and in
// capitals after a sentence. Only in capitals may it have more words than a kind.
func cutStatus(line string) (before string, kind trace.ReplyKind) {
	const label = "STATUS"
	var after string
	if bare := strings.TrimLeft(line, " \t*_`#>-"); len(bare) > len(label) && strings.EqualFold(bare[:len(label)], label) {
		after = bare[len(label):]
	} else if at := strings.LastIndex(line, label); at >= 0 {
		before, after = line[:at], line[at+len(label):]
	}
	value, labelled := strings.CutPrefix(strings.TrimLeft(after, "*_` "), ":")
	if !labelled {
		return "", ""
	}
	// A line that lists the choices states none of them.
	if strings.Contains(value, "|") {
		return before, trace.Unclear
	}
	if end := strings.IndexAny(value, "(,;.—–"); end >= 0 {
		value = value[:end]
	}
	value, _, _ = strings.Cut(value, " - ")
	// "Status: No change" is also how a person sums up a refusal or a failure.
	if isLooseNoChange(value) && (!strings.Contains(line, label) || !strings.Contains(strings.Trim(value, "_*` \r\n"), "_")) {
		return "", ""
	}
	if !strings.Contains(line, label) {
		return before, namedKind(keyword(value))
	}
	return before, statusKind(keyword(value))
}

// statusKind also reads "change applied", but not "not yet applied".
func statusKind(value string) trace.ReplyKind {
	if kind := namedKind(value); kind != "" {
		return kind
	}
	list := strings.Split(value, "-")
	if slices.ContainsFunc(list, func(word string) bool {
		return slices.Contains([]string{"no", "not", "never", "nothing", "none", "0", "zero", "be", "already", "rollback"}, word)
	}) {
		return ""
	}
	return namedKind(list[len(list)-1])
}
