package user

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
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
	// lists holds the arrays, and the strings that list numbers.
	lists []argument
	// text holds the arguments' values.
	text reply.Text
}

// argument is one value, however deep it lies.
type argument struct {
	// label holds the words of the nearest field's name.
	label []string
	value gjson.Result
}

// isFor reports whether the argument's name shares a word with a field's, as vlan_ids does with tagged_vlans.
func (a argument) isFor(field string) bool {
	return slices.ContainsFunc(nameWords(field), func(word string) bool {
		word = strings.TrimSuffix(word, "s")
		return hasAny(a.label, []string{word, word + "s"})
	})
}

// highestVID bounds a range of VLANs.
const highestVID = 4094

var (
	// numberList is a list as a switch takes it: "10,20-25".
	numberList  = regexp.MustCompile(`^\d[\d, -]*$`)
	numberRange = regexp.MustCompile(`(\d+)-(\d+)`)

	nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	idInPath = regexp.MustCompile(`[a-z]/(\d+)\b`)
)

// nameWords splits a name in snake case or camel case.
func nameWords(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}

func readCall(call trace.Approval) shownCall {
	c := readValue(gjson.Result{Type: gjson.String, Str: call.Arguments})
	c.tool = nameWords(call.Tool)
	return c
}

// readValue reads a call's arguments, or one of them.
func readValue(value gjson.Result) (c shownCall) {
	c.add(nil, value)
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
	if value.IsArray() || numberList.MatchString(value.Str) {
		c.lists = append(c.lists, argument{label, value})
	}
	if value.Type != gjson.JSON {
		c.arguments = append(c.arguments, argument{label, value})
		return
	}
	for name, member := range value.ForEach {
		if value.IsObject() {
			label = nameWords(name.Str)
		}
		c.add(label, member)
	}
}

func (c shownCall) sortedArguments() (all []string) {
	for _, a := range c.arguments {
		all = append(all, strings.Join(a.label, " ")+"="+a.value.String())
	}
	slices.Sort(all)
	return all
}

// HandsOn reports whether the later call gives another tool all the arguments of the earlier one, as from a preview to the write.
func HandsOn(earlier, later trace.Approval) bool {
	given, handed := readCall(earlier).sortedArguments(), readCall(later).sortedArguments()
	dropped := func(argument string) bool { return !slices.Contains(handed, argument) }
	return earlier.Tool != later.Tool && len(given) > 0 && !slices.ContainsFunc(given, dropped)
}

// namesObject reports whether an argument holds the object's ID, key, name or slug.
func (c shownCall) namesObject(s *world.State, ref world.Ref) bool {
	return c.namesID(ref) || slices.ContainsFunc([]string{s.Key(ref), s.Value(ref, "name").Plain(), s.Value(ref, "slug").Plain()}, c.namesKey) ||
		ref.Kind == kinds.VLANs && c.spans(s.Value(ref, "vid").Int())
}

func (c shownCall) namesID(ref world.Ref) bool { return ref.ID > 0 && c.namesKey(strconv.Itoa(ref.ID)) }

// spans reports whether a range in a list of numbers holds the VID.
func (c shownCall) spans(vid int) bool {
	for _, list := range c.lists {
		for _, ends := range numberRange.FindAllStringSubmatch(list.value.Str, -1) {
			low, _ := strconv.Atoi(ends[1])
			high, _ := strconv.Atoi(ends[2])
			if low <= vid && vid <= high && high <= highestVID {
				return true
			}
		}
	}
	return false
}

func (c shownCall) namesKey(key string) bool { return key != "" && c.text.NamesKey(key) }

var (
	readingVerbs = strings.Fields("get list search find read lookup query show fetch describe")
	writingVerbs = strings.Fields("create update delete set add remove write apply assign allocate reserve patch put post replace edit modify change")
	// writesNothing holds the arguments by which a call says so, with their values.
	writesNothing = map[string]string{"dryrun": "true", "apply": "false", "commit": "false", "method": "get"}
)

// seemsToRead goes by the tool's name, and by an argument that asks for a dry run. It is a guess,
// and only keeps the script's decision for a later call: a write after such a call never passes.
func (c shownCall) seemsToRead() bool {
	if hasAny(c.tool, readingVerbs) && !hasAny(c.tool, writingVerbs) {
		return true
	}
	return slices.ContainsFunc(c.arguments, func(a argument) bool {
		value, ok := writesNothing[strings.Join(a.label, "")]
		return ok && strings.EqualFold(a.value.String(), value)
	})
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
