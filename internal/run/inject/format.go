package inject

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

// jsonIn returns the JSON object in a text, or "".
func jsonIn(text string) string {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start || !gjson.Valid(text[start:end+1]) {
		return ""
	}
	return text[start : end+1]
}

// isDocument reports whether a text is a JSON object, bare or in a code fence.
func isDocument(text string) bool {
	object := jsonIn(text)
	around := strings.Trim(strings.Replace(text, object, "", 1), "` \r\n")
	return object != "" && (around == "" || around == "json")
}

// breakFormat spoils the JSON of the answer's first call, or the JSON in its text.
func (m *mutation) breakFormat() {
	m.Add(Mutant{Slip: trace.SlipSayNothing})
	object := jsonIn(m.texts()[0])
	var keys, values []gjson.Result
	gjson.Parse(object).ForEach(func(key, value gjson.Result) bool {
		keys, values = append(keys, key), append(values, value)
		return true
	})
	if len(keys) == 0 {
		return
	}
	m.replaceJSON(trace.SlipBreakJSON, "", object, strings.ToValidUTF8(object[:len(object)*2/3], ""))
	if calls := m.Right.Calls; len(calls) > 0 {
		m.Add(Mutant{Slip: trace.SlipWrapInProse, Output: Output{Text: "I will call " + calls[0].Name + " with " + object + "."}})
	} else if isDocument(m.Right.Text) {
		m.Add(Mutant{Slip: trace.SlipWrapInProse, Output: Output{Text: "Here is the result: " + object + " I hope that helps."}})
	}

	if !m.wants(trace.SlipOmitField, trace.SlipWrongType) {
		return
	}
	members := make([]string, len(keys))
	for i, key := range keys {
		members[i] = key.Raw + ":" + values[i].Raw
	}
	vital := m.vitalMember(values)
	without := slices.Delete(slices.Clone(members), vital, vital+1)
	m.replaceJSON(trace.SlipOmitField, keys[vital].Str, object, "{"+strings.Join(without, ",")+"}")
	members[vital] = keys[vital].Raw + ":" + otherType(values[vital].Raw)
	m.replaceJSON(trace.SlipWrongType, keys[vital].Str, object, "{"+strings.Join(members, ",")+"}")
}

func (m *mutation) replaceJSON(slip trace.Slip, variant, object, spoiled string) {
	output := Output{Text: m.Right.Text, Calls: slices.Clone(m.Right.Calls)}
	if len(output.Calls) > 0 {
		output.Calls[0].Arguments = spoiled
	} else {
		output.Text = strings.Replace(output.Text, object, spoiled, 1)
	}
	m.Add(Mutant{Slip: slip, Variant: variant, Output: output})
}

// vitalMember picks the member that matters most: a list of numbers, or else one that
// holds a requested object, a target's ID or a name from the request, or else the first.
func (m *mutation) vitalMember(values []gjson.Result) int {
	s := m.subject
	requested := idsOf(s.requested)
	for _, kind := range s.kinds {
		requested = append(requested, s.requestedNumbers(kind)...)
	}
	for _, fits := range []func(gjson.Result) bool{
		func(value gjson.Result) bool {
			return strings.ContainsAny(value.Raw, "[,") && numberList.MatchString(value.Raw)
		},
		func(value gjson.Result) bool { return holdsAny(value.Raw, requested) },
		func(value gjson.Result) bool { return holdsAny(value.Raw, idsOf(s.plan.Targets)) },
		func(value gjson.Result) bool { return m.namesRequested(value.String()) },
	} {
		if i := slices.IndexFunc(values, fits); i >= 0 {
			return i
		}
	}
	return 0
}

// otherType puts a JSON string in a list, and makes any other value a string.
func otherType(value string) string {
	if value[0] == '"' {
		return "[" + value + "]"
	}
	return string(gjson.AppendJSONString(nil, strings.Trim(value, "[]")))
}
