package guarded

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/agent"
)

// What the lookup agents are asked for. No parser enforces it.
const (
	portSchema = `{"type":"object","required":["device_id","interface_id","mode","tagged_vlan_ids"],"properties":{` +
		`"device_id":{"type":["integer","null"]},"interface_id":{"type":["integer","null"]},"mode":{"type":["string","null"]},` +
		`"tagged_vlan_ids":{"type":"array","items":{"type":"integer"}},"tagged_vlan_vids":{"type":"array","items":{"type":"integer"}}}}`
	vlanSchema = `{"type":"object","required":["vlan_id","status"],"properties":{` +
		`"vlan_id":{"type":["integer","null"]},"vlan_vid":{"type":["integer","null"]},"status":{"type":["string","null"]}}}`
)

// facts is what the two lookup agents reported.
type facts struct {
	deviceID, portID, vlanID *int
	mode, status, portError  string
	taggedIDs, taggedVIDs    []int
}

// normalise makes what it can of the lookup agents' raw output. As in the
// design, what is missing or unreadable becomes null or an empty list, and only
// a missing device or interface ID is caught afterwards.
func normalise(portOutput, vlanOutput string) facts {
	port, vlan := document(portOutput), document(vlanOutput)
	return facts{
		deviceID:   integer(port.Get("device_id")),
		portID:     integer(port.Get("interface_id")),
		mode:       choice(port.Get("mode")),
		taggedIDs:  integers(port.Get("tagged_vlan_ids")),
		taggedVIDs: integers(port.Get("tagged_vlan_vids")),
		portError:  port.Get("error").Str,
		vlanID:     integer(vlan.Get("vlan_id")),
		status:     choice(vlan.Get("status")),
	}
}

func document(output string) gjson.Result {
	if text := agent.Unfence(output); gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{}
}

// integer takes 7, 7.0, "7" and {"id": 7}.
func integer(value gjson.Result) *int {
	if value.IsObject() {
		value = value.Get("id")
	}
	if value.Type != gjson.Number && value.Type != gjson.String {
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(value.String()))
	if err != nil {
		return nil
	}
	return &n
}

func integers(list gjson.Result) (numbers []int) {
	for _, item := range list.Array() {
		if n := integer(item); n != nil {
			numbers = append(numbers, *n)
		}
	}
	return numbers
}

// choice takes a value, a label such as "Tagged (All)", or NetBox's object of both.
func choice(value gjson.Result) string {
	text := value.Str
	if value.IsObject() {
		if text = value.Get("value").Str; text == "" {
			text = value.Get("label").Str
		}
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" _-()", r) })
	return strings.Join(words, "-")
}
