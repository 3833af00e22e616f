package check

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"vlanbench/internal/record/trace"
)

// transcript digests what was said and called. It leaves out what differs
// between two runs of the same behaviour: call IDs, reasoning, ETags and
// NetBox's answers, which hold times.
func transcript(events []trace.Event) string {
	text := make([]byte, 0, 4096)
	add := func(parts ...string) {
		for _, part := range parts {
			text = append(append(strconv.AppendInt(text, int64(len(part)), 10), ':'), part...)
		}
	}
	for _, e := range events {
		switch {
		case e.Said != nil:
			add("said", e.Said.Chat, e.Said.Text)
		case e.Model != nil:
			add("model", e.Model.Role, e.Model.Text)
			for _, call := range e.Model.Calls {
				add("call", call.Name, call.Arguments)
			}
		case e.NetBox != nil:
			add("netbox", e.NetBox.Method, e.NetBox.Target, e.NetBox.Body)
		case e.Reply != nil:
			add("reply", strconv.Itoa(e.Reply.Status), e.Reply.Shown())
		}
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
