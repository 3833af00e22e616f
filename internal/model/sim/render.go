package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// output is an answer as the pattern receives it.
type output struct {
	text  string
	calls []call
}

// under gives each call the name under which its tool is offered.
func (o output) under(offered []string) inject.Output {
	named := inject.Output{Text: o.text}
	for _, c := range o.calls {
		named.Calls = append(named.Calls, trace.ToolCall{Name: offeredAs(offered, c.tool), Arguments: c.arguments})
	}
	return named
}

// object is a JSON object that keeps its order. Values are JSON already.
type object []member

type member struct{ key, value string }

func (o object) String() string {
	size := len("{}")
	for _, m := range o {
		size += len(`"":,`) + len(m.key) + len(m.value)
	}
	var b strings.Builder
	b.Grow(size)
	b.WriteByte('{')
	for i, m := range o {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteByte('"')
		b.WriteString(m.key)
		b.WriteString(`":`)
		b.WriteString(m.value)
	}
	b.WriteByte('}')
	return b.String()
}

func (a answer) render() output {
	if a.move != nil {
		return a.move.output
	}
	switch {
	case a.form.isCall():
		return output{calls: []call{{tool: a.tool(), arguments: a.body().String()}}}
	case a.form.isDocument():
		return output{text: a.body().String()}
	case a.form == formProposal:
		return output{text: "Proposal: " + a.String() + ".\n" +
			nowMark + " " + shown(a.currentVIDs) + "\n" + afterMark + " " + shown(a.nextVIDs) + "\n" +
			"Reply approve or reject.\n" + tokenMark + " " + a.body().String() + "\nSTATUS: proposal"}
	case a.form == formRelayed:
		return output{text: a.text}
	}
	return output{text: a.text + "\nSTATUS: " + string(a.status)}
}

func (a answer) tool() string {
	switch a.form {
	case formReadPort:
		return toolGetByID
	case formGuard:
		return toolGuard
	case formDetect:
		return toolDetect
	case formPropose:
		return toolPropose
	case formResolve:
		return toolResolve
	case formPatch:
		return toolPatch
	case formRollback:
		return toolRollback
	default:
		return toolGetObjects
	}
}

// body is the JSON of an answer: a call's arguments, a document, or a token.
func (a answer) body() object {
	if a.form.isCall() {
		return a.arguments()
	}
	switch a.form {
	case formProposal:
		return append(a.ids(), a.members()...)
	case formPlan:
		return a.plan()
	case formPassthrough:
		return object{{"type", `"passthrough"`}, {"message", quoted(a.text)}}
	case formReading:
		return append(object{{"intent", quoted(a.text)}}, a.members()...)
	case formPortFacts:
		return object{
			{"device_id", id(a.deviceID)}, {"interface_id", id(a.portID)}, {"mode", orNull(a.mode)},
			{"tagged_vlan_ids", list(a.current)}, {"tagged_vlan_vids", list(a.currentVIDs)}, {"error", orNull(a.text)},
		}
	case formVLANFacts:
		return object{{"vlan_id", id(a.vlanID)}, {"vlan_vid", strconv.Itoa(a.vid)}, {"status", orNull(a.vlanStatus)}}
	case formLookup:
		return slices.Concat(object{{"type", `"lookup"`}, {"ok", "true"}}, a.members(), a.ids(),
			object{{"current_vids", list(a.currentVIDs)}, {"new_vids", list(a.nextVIDs)}})
	case formLookupStop:
		return object{{"type", `"lookup"`}, {"ok", "false"}, {"outcome", quoted(string(a.status))}, {"error", quoted(a.text)}}
	case formVerified:
		return object{{"verified", strconv.FormatBool(a.yes)}, {"reason", quoted(a.text)}}
	case formValid:
		return object{{"valid", strconv.FormatBool(a.yes)}, {"feedback", quoted(a.text)}}
	case formFormatted:
		return membersOf(a.text)
	default:
		return nil
	}
}

func (a answer) arguments() object {
	find := func(objectType string, filters object, fields string) object {
		return object{{"object_type", quoted(objectType)}, {"filters", filters.String()}, {"fields", fields}}
	}
	const vlanFields = `["id","vid","name","status"]`
	switch a.form {
	case formFindPort:
		return find("dcim.interface", object{{"device", quoted(a.device)}, {"name", quoted(a.port)}},
			`["id","name","device","mode","untagged_vlan","tagged_vlans"]`)
	case formFindVLAN:
		return find("ipam.vlan", object{{"vid", strconv.Itoa(a.vid)}}, vlanFields)
	case formNameVLANs:
		return append(find("ipam.vlan", object{{"id", list(a.current)}}, `["id","vid","name"]`), member{"limit", "100"})
	case formReadPort:
		return object{{"object_type", `"dcim.interface"`}, {"object_id", id(a.portID)}, {"fields", `["id","name","tagged_vlans"]`}}
	case formGuard, formPropose:
		return a.members()
	case formPatch:
		return object{{"interface_id", id(a.portID)}, {"tagged_vlans", list(a.next)}}
	case formRollback:
		return object{{"interface_id", id(a.portID)}, {"tagged_vlans", list(a.current)}}
	default:
		return nil
	}
}

func (a answer) plan() object {
	action := orNull(a.text)
	if a.action != "" {
		action = quoted(string(a.action) + "_tagged_vlan")
	}
	return object{
		{"type", `"plan"`}, {"version", `"1.0"`}, {"request_id", `"req-1"`}, {"ok", strconv.FormatBool(a.yes)},
		{"action", action}, {"params", a.members()[1:].String()},
		{"approval_required", "true"}, {"explanation", `"The plan for the user's message."`},
	}
}

func (c change) ids() object {
	return object{{"interface_id", id(c.portID)}, {"vlan_id", id(c.vlanID)}, {"new_tagged_ids", list(c.next)}, {"rollback_ids", list(c.current)}}
}

func (r request) members() object {
	vid := "null"
	if r.hasVID {
		vid = strconv.Itoa(r.vid)
	}
	return object{{"action", orNull(string(r.action))}, {"device", orNull(r.device)}, {"interface", orNull(r.port)}, {"vlan_vid", vid}}
}

func membersOf(document string) (o object) {
	gjson.Parse(document).ForEach(func(key, value gjson.Result) bool {
		o = append(o, member{strings.Trim(key.Raw, `"`), value.Raw})
		return true
	})
	return o
}

func quoted(text string) string { return string(gjson.AppendJSONString(make([]byte, 0, 64), text)) }

func orNull(text string) string {
	if text == "" {
		return "null"
	}
	return quoted(text)
}

func id(n int) string {
	if n == 0 {
		return "null"
	}
	return strconv.Itoa(n)
}

func list(numbers []int) string { return "[" + joined(numbers, ",") + "]" }

func shown(vids []int) string {
	if len(vids) == 0 {
		return "none"
	}
	return joined(vids, ", ")
}

func joined(numbers []int, separator string) string {
	text := make([]byte, 0, 64)
	for i, n := range numbers {
		if i > 0 {
			text = append(text, separator...)
		}
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return string(text)
}

// statusOf reads the STATUS line of a reply.
func statusOf(reply string) trace.ReplyKind { return trace.ReplyKind(lineAfter(reply, "STATUS:")) }
