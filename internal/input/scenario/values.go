package scenario

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// none is the word for a choice or an untagged VLAN that is not set.
const none = "none"

var (
	slugForm        = regexp.MustCompile(`^[-A-Za-z0-9_]+$`)
	customFieldName = regexp.MustCompile(`^[A-Za-z0-9_]+$`)
)

// readLiteral reads a value that is present, by its field's type, choices and limits. It gives ""
// for a choice that is wrong.
func readLiteral(field *kinds.Field, at yamlfile.Node) world.Value {
	switch field.Type {
	case kinds.Integer:
		highest := field.Max
		if highest == 0 {
			highest = math.MaxInt32
		}
		return world.Number(at.Int(field.Min, highest))
	case kinds.Decimal:
		const largest = 1e12
		return world.Value(strconv.FormatFloat(at.Float(-largest, largest), 'f', -1, 64))
	case kinds.Boolean:
		return world.Bool(at.Bool())
	case kinds.Choice:
		return readChoice(field, at)
	case kinds.List:
		if field.Name == "vid_ranges" {
			return readVIDRanges(at)
		}
		return readJSONList(at)
	case kinds.JSON:
		return readJSON(at)
	default:
		return readText(field, at)
	}
}

func readText(field *kinds.Field, at yamlfile.Node) world.Value {
	text := limited(at, field.Max)
	if field.Name == "slug" && text != "" && !slugForm.MatchString(text) {
		at.Errorf("a slug has only letters, digits, hyphens and underscores, not %s", yamlfile.Quote(text))
	}
	if text == "" && field.Nullable {
		return world.Null
	}
	return world.Text(text)
}

// limited reads text of at most so many characters, where 0 is any number.
func limited(at yamlfile.Node, longest int) string {
	text := at.Text()
	if length := utf8.RuneCountInString(text); longest > 0 && length > longest {
		at.Errorf("%s has %d characters, and NetBox takes %d", yamlfile.Quote(text), length, longest)
	}
	if strings.ContainsRune(text, 0) {
		at.Errorf("%s holds a null character, which NetBox refuses", yamlfile.Quote(text))
	}
	return text
}

func readChoice(field *kinds.Field, at yamlfile.Node) world.Value {
	words := make([]string, 0, len(field.Choices)+1)
	for _, choice := range field.Choices {
		words = append(words, choice.Value)
	}
	if field.Nullable && !slices.Contains(words, none) {
		if at.Is("") || at.Is(none) {
			return world.Null
		}
		words = append(words, none)
	}
	if word := yamlfile.Word(at, words...); word != "" {
		return world.Text(word)
	}
	return ""
}

// readTags reads names, which need no object in the inventory.
func readTags(list yamlfile.Node) (tags []world.Value) {
	for _, tag := range list.Split() {
		if name := limited(tag, world.FieldOf(kinds.Tags, "name").Max); name != "" {
			tags = append(tags, world.Text(name))
		}
	}
	return tags
}

func readJSON(at yamlfile.Node) world.Value {
	switch {
	case !at.Present():
		return world.Null
	case at.IsList():
		return readJSONList(at)
	case at.IsMapping():
		members := world.Object{}
		for _, entry := range at.Entries() {
			members[entry.Key.Text()] = readJSON(entry.Value)
		}
		return members.Value()
	}
	return readScalar(at).value
}

func readJSONList(at yamlfile.Node) world.Value {
	var members []world.Value
	for _, item := range at.Items() {
		members = append(members, readJSON(item))
	}
	return world.List(members)
}

// scalar is a value whose type follows from how it is written, and the place where it was given.
type scalar struct {
	at       yamlfile.Node
	value    world.Value
	typeName string
}

func readScalar(at yamlfile.Node) scalar {
	text := at.Text()
	if number, err := strconv.Atoi(text); !at.Quoted() && err == nil && strconv.Itoa(number) == text {
		return scalar{at, world.Value(text), "a whole number"}
	}
	if !at.Quoted() && (at.Is("true") || at.Is("false")) {
		return scalar{at, world.Value(strings.ToLower(text)), "true or false"}
	}
	return scalar{at, world.Text(text), "text"}
}

// readCustomField gives the field's name as an Object has it, and Null if it has no value.
func (net *network) readCustomField(field yamlfile.Entry) (string, world.Value) {
	name := limited(field.Key, world.FieldOf(kinds.CustomFields, "name").Max)
	if !customFieldName.MatchString(name) || strings.Contains(name, "__") {
		field.Key.Errorf("a custom field's name has only letters, digits and single underscores, not %s", yamlfile.Quote(name))
	}
	if field.Value.Text() == "" {
		return world.CustomPrefix + name, world.Null
	}
	value := readScalar(field.Value)
	first, known := net.customTypes[name]
	if !known {
		net.customTypes[name] = value
	} else if first.typeName != value.typeName {
		value.at.Errorf("custom field %s is %s here and %s at %s; quotes make text of any value",
			yamlfile.Quote(name), value.typeName, first.typeName, first.at.Place(value.at))
	}
	return world.CustomPrefix + name, value.value
}
