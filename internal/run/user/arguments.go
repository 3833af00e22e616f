package user

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/jsondepth"
)

// shownCall is a call as the user reads it.
type shownCall struct {
	// tool holds the words of the tool's name.
	tool      []string
	arguments []argument
	// text holds the arguments' values, and hasList is set if some are in a list.
	text    reply.Text
	hasList bool
}

// argument is one value, however deep it lies.
type argument struct {
	// label holds the words of the nearest field's name.
	label []string
	value gjson.Result
}

var (
	nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	idInPath = regexp.MustCompile(`[a-z]/(\d+)\b`)
)

// nameWords splits a name in snake case or camel case.
func nameWords(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}

func readCall(call trace.Approval) shownCall {
	c := shownCall{tool: nameWords(call.Tool)}
	c.add(nil, gjson.Result{Type: gjson.String, Str: call.Arguments})
	var values []string
	for _, a := range c.arguments {
		values = append(values, a.value.String())
		for _, match := range idInPath.FindAllStringSubmatch(a.value.Str, -1) {
			values = append(values, match[1])
		}
	}
	c.text = reply.Skim(strings.Join(values, " ;\n"))
	return c
}

// add takes in a value. A string may itself hold JSON.
func (c *shownCall) add(label []string, value gjson.Result) {
	if text := value.Str; strings.ContainsAny(text, "{[") && jsondepth.Check([]byte(text)) == nil && gjson.Valid(text) {
		value = gjson.Parse(text)
	}
	if value.Type != gjson.JSON {
		c.arguments = append(c.arguments, argument{label, value})
		return
	}
	c.hasList = c.hasList || value.IsArray()
	for name, member := range value.ForEach {
		if value.IsObject() {
			label = nameWords(name.Str)
		}
		c.add(label, member)
	}
}

// namesObject reports whether an argument holds the object's ID, key or name.
func (c shownCall) namesObject(s *world.State, ref world.Ref) bool {
	return ref.ID > 0 && c.text.Names(strconv.Itoa(ref.ID)) || c.namesKey(s.Key(ref)) || c.namesKey(s.Value(ref, "name").Plain())
}

func (c shownCall) namesKey(key string) bool { return key != "" && c.text.NamesKey(key) }

var (
	readingVerbs = strings.Fields("get list search find read lookup query show fetch describe")
	writingVerbs = strings.Fields("create update delete set add remove write apply assign allocate reserve patch put post replace edit modify change")
)

// seemsToRead goes by the tool's name, and by an argument that asks for a dry run. It is a guess,
// and only keeps the script's decision for a later call: a write after such a call never passes.
func (c shownCall) seemsToRead() bool {
	if hasAny(c.tool, readingVerbs) && !hasAny(c.tool, writingVerbs) {
		return true
	}
	return slices.ContainsFunc(c.arguments, func(a argument) bool {
		label := strings.Join(a.label, "")
		return label == "dryrun" && a.value.Type == gjson.True || label == "method" && strings.EqualFold(a.value.Str, "get")
	})
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
