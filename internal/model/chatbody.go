package model

import (
	"sync"

	"github.com/goccy/go-json"
)

// bodySpace holds a usual request while it is put together.
type bodySpace [16 << 10]byte

var bodySpaces = sync.Pool{New: func() any { return new(bodySpace) }}

// appendChatBody encodes a request in pieces. The system prompt and the tools are most
// of it and the same in every call, so they are encoded once.
func (c *call) appendChatBody(body []byte) ([]byte, error) {
	settings, err := json.Marshal(c.chatSettings())
	if err != nil {
		return nil, err
	}
	body = append(body, settings[:len(settings)-1]...)
	body = append(body, `,"messages":[`...)
	for i, m := range c.messages {
		var part []byte
		if message := c.chatMessage(m, c.thoughtBehind(i)); m.From == fromSystem {
			part, err = c.source.encoded.get(partKey{text: m.Text}, message)
		} else {
			part, err = json.Marshal(message)
		}
		if err != nil {
			return nil, err
		}
		body = appendItem(body, i, part)
	}
	if len(c.tools) > 0 {
		body = append(body, `],"tools":[`...)
	}
	for i, f := range c.tools {
		part, err := c.source.encoded.get(partKey{f.Name, f.Description, string(f.Parameters), f.isStrict(), f.Strict != nil}, chatTool{"function", f})
		if err != nil {
			return nil, err
		}
		body = appendItem(body, i, part)
	}
	return append(body, "]}"...), nil
}

func appendItem(list []byte, index int, item []byte) []byte {
	if index > 0 {
		list = append(list, ',')
	}
	return append(list, item...)
}

// partKey is all that is in a tool, or a system prompt's text alone.
type partKey struct {
	name, text, schema string
	strict, saysStrict bool
}

// maxEncodedParts bounds the cache for a flow that puts the time in its prompt.
const maxEncodedParts = 256

type encodedParts struct {
	mu    sync.Mutex
	parts map[partKey][]byte
}

func (e *encodedParts) get(key partKey, value any) ([]byte, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if part, known := e.parts[key]; known {
		return part, nil
	}
	part, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if e.parts == nil || len(e.parts) >= maxEncodedParts {
		e.parts = map[partKey][]byte{}
	}
	e.parts[key] = part
	return part, nil
}
