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
	// structures holds the arrays and the objects.
	structures []argument
	// allocations holds the containers whose free values a path asks for, as "prefixes/7/available-ips/" does.
	allocations []allocation
	// text holds the arguments' values, and each address also as NetBox spells it.
	text reply.Text
}

// argument is one value, however deep it lies.
type argument struct {
	// label holds the words of the nearest field's name.
	label []string
	// inTags is set if any field around it is named for tags.
	inTags bool
	value  gjson.Result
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
	c := readValue(argument{value: gjson.Result{Type: gjson.String, Str: call.Arguments}})
	c.tool = nameWords(call.Tool)
	return c
}

// readValue reads a call's arguments, or one of them.
func readValue(whole argument) (c shownCall) {
	c.add(whole)
	var values []string
	for _, a := range c.arguments {
		values = append(values, a.value.String())
		for _, match := range idInPath.FindAllStringSubmatch(a.value.Str, -1) {
			values = append(values, match[1])
		}
		values = append(values, respelledAddresses(a.value.Str)...)
		c.allocations = append(c.allocations, allocationsIn(a.value.Str)...)
	}
	c.text = reply.Skim(strings.Join(values, " ;\n"))
	return c
}

// add takes in a value. A string may itself hold JSON.
func (c *shownCall) add(a argument) {
	if text := a.value.Str; strings.ContainsAny(text, "{[") && jsondepth.Check([]byte(text)) == nil && gjson.Valid(text) {
		a.value = gjson.Parse(text)
	}
	if a.value.IsArray() || numberList.MatchString(a.value.Str) {
		c.lists = append(c.lists, a)
	}
	if a.value.Type != gjson.JSON {
		c.arguments = append(c.arguments, a)
		return
	}
	c.structures = append(c.structures, a)
	for name, value := range a.value.ForEach {
		member := argument{label: a.label, value: value}
		if a.value.IsObject() {
			member.label = nameWords(name.Str)
		}
		member.inTags = a.inTags || member.isFor("tags")
		c.add(member)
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

// namesObject reports whether an argument holds the object's ID or one of its names.
func (c shownCall) namesObject(s *world.State, ref world.Ref) bool {
	return c.namesID(ref) || slices.ContainsFunc(namesOf(s, ref), c.namesKey) || ref.Kind == kinds.VLANs && c.spans(s.Value(ref, "vid").Int())
}

// namesOf lists an object's key, name and slug, and any other text that no second object may have, such as a VRF's RD.
func namesOf(s *world.State, ref world.Ref) []string {
	names := []string{s.Key(ref), s.Value(ref, "name").Plain(), s.Value(ref, "slug").Plain()}
	if kind := kinds.Find(ref.Kind); kind != nil {
		for _, set := range kind.Unique {
			if len(set) == 1 && kind.Field(set[0]).Type == kinds.Text {
				names = append(names, s.Value(ref, set[0]).Plain())
			}
		}
	}
	return slices.Compact(names)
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
