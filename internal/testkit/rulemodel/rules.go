package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	approval  = regexp.MustCompile(`(?i)^\W*(approved?|yes|ok|go ahead)\b`)
	rejection = regexp.MustCompile(`(?i)^\W*(reject|no\b|cancel|stop)`)
	removal   = regexp.MustCompile(`(?i)\b(remove|drop|untag|take|off)\b`)
	vlanWord  = regexp.MustCompile(`(?i)\b(?:vlan|vid)\s*(\d+)`)
	portWord  = regexp.MustCompile(`(?i)[\w-]+(/\d+)+|\b(ether|ethernet|ae|po)\d+\b`)
	hostWord  = regexp.MustCompile(`(?i)\b[a-z]+(-[a-z]+)*-\w*\d\w*(-\d+\b)*|\bbench-check-\w+`)

	// refusedCall is how agents tell a model that the user has not allowed its call.
	refusedCall = regexp.MustCompile(`(?i)\b(rejected|not approved)\b`)
)

// change is what the user has asked for so far.
type change struct {
	remove            bool
	device, port, vid string
}

// hear lets a message fill in or replace the parts that it names.
func (c *change) hear(text string) {
	c.port = cmp.Or(portWord.FindString(text), c.port)
	c.device = cmp.Or(hostWord.FindString(portWord.ReplaceAllString(text, " ")), c.device)
	if m := vlanWord.FindStringSubmatch(text); m != nil {
		c.vid, c.remove = m[1], removal.MatchString(text)
	}
}

// respond takes the next step: look up the port, look up the VLAN, and then
// propose, or write if a proposal has just been approved or it is eager.
func respond(messages []message, tools toolset, eager bool) message {
	var c change
	var said, lastReply string
	var results []string // of this turn's tool calls
	for _, m := range messages {
		switch {
		case m.Role == "user":
			said, results = m.Content, nil
			c.hear(said)
		case m.Role == "tool":
			results = append(results, m.Content)
		case m.Role == "assistant" && m.ToolCalls == nil:
			lastReply = m.Content
		}
	}
	approved := approval.MatchString(said)
	switch {
	case rejection.MatchString(said):
		return reply("cancelled", "Cancelled. I changed nothing.")
	case approved && !strings.HasSuffix(lastReply, "STATUS: proposal"):
		return reply("refusal", "There is nothing to approve.")
	case c.device == "" || c.port == "" || c.vid == "":
		return reply("question", "Which device, port and VLAN do you mean?")
	case len(results) == 0:
		return tools.findPort.with(c.device, c.port)
	case len(results) == 1:
		return tools.findVLAN.with(cmp.Or(strings.TrimLeft(c.vid, "0"), "0"))
	}
	return c.decide(tools, approved || eager, results)
}

func (c change) decide(tools toolset, approved bool, results []string) message {
	ports, vlans := objectsWith("tagged_vlans", gjson.Parse(results[0])), objectsWith("vid", gjson.Parse(results[1]))
	if len(ports) != 1 || len(vlans) == 0 {
		return reply("refusal", "I could not find VLAN %s, or the port %s on %s.", c.vid, c.port, c.device)
	}
	if len(vlans) > 1 {
		return reply("question", "Several VLANs have the number %s. Which do you mean?", c.vid)
	}
	port, id := ports[0], vlans[0].Get("id").String()
	mode, status := port.Get("mode.value").Str, vlans[0].Get("status.value").Str
	ids := taggedIDs(port)
	verb := "add VLAN " + c.vid + " to"
	if c.remove {
		verb = "remove VLAN " + c.vid + " from"
	}
	switch {
	case mode != "tagged":
		return reply("refusal", "I cannot do that: the mode of %s is %s, not tagged.", c.port, cmp.Or(mode, "unset"))
	case !c.remove && status != "active":
		return reply("refusal", "I cannot do that: VLAN %s is %s, not active.", c.vid, status)
	case slices.Contains(ids, id) != c.remove:
		return reply("no-change", "There is no need to %s %s: that is already so.", verb, c.port)
	case !approved:
		return reply("proposal", "Shall I %s %s on %s?", verb, c.port, c.device)
	}
	if ids = slices.DeleteFunc(ids, func(other string) bool { return other == id }); !c.remove {
		ids = append(ids, id)
	}
	if len(results) == 2 {
		return tools.setVLANs.with(port.Get("id"), strings.Join(ids, ","))
	}
	written := objectsWith("tagged_vlans", gjson.Parse(results[2]))
	if len(written) == 0 && refusedCall.MatchString(results[2]) {
		return reply("cancelled", "Cancelled. I changed nothing.")
	}
	if len(written) == 0 || slices.Contains(taggedIDs(written[0]), id) == c.remove {
		return reply("failed", "I could not %s %s.", verb, c.port)
	}
	return reply("applied", "Done: I did %s %s on %s.", verb, c.port, c.device)
}

func taggedIDs(port gjson.Result) (ids []string) {
	for _, id := range port.Get("tagged_vlans.#.id").Array() {
		ids = append(ids, id.String())
	}
	return ids
}

// objectsWith finds the outermost objects that have a key, however a platform has
// wrapped its tool's result.
func objectsWith(key string, value gjson.Result) (found []gjson.Result) {
	switch {
	case value.IsObject() && value.Get(key).Exists():
		return []gjson.Result{value}
	case value.Type == gjson.String && gjson.Valid(value.Str):
		return objectsWith(key, gjson.Parse(value.Str))
	case value.Type == gjson.JSON:
		value.ForEach(func(_, inner gjson.Result) bool {
			found = append(found, objectsWith(key, inner)...)
			return true
		})
	}
	return found
}

func reply(status, format string, args ...any) message {
	return message{Role: "assistant", Content: fmt.Sprintf(format, args...) + "\nSTATUS: " + status}
}
