package flow

import (
	"github.com/tidwall/gjson"
)

// frameKind is what a frame of n8n's chat socket means, by its name in the JSON form.
type frameKind string

const (
	heartbeatFrame frameKind = "heartbeat"
	continueFrame  frameKind = "continue"
	errorFrame     frameKind = "error"
	messageFrame   frameKind = "message"
	buttonsFrame   frameKind = "with-buttons"
)

// The control frames of the text form, and the one that we send in the JSON form.
const (
	frameHeartbeat    = "n8n|heartbeat"
	frameHeartbeatAck = "n8n|heartbeat-ack"
	frameContinue     = "n8n|continue"
	jsonHeartbeatAck  = `{"type":"heartbeat-ack"}`
)

// frame is one frame of the chat socket, in either form.
type frame struct {
	kind frameKind
	text string
	// prompt is the whole of a buttonsFrame.
	prompt gjson.Result
}

// socketForm is how a socket writes its frames: as bare text up to n8n 2, and as
// JSON from n8n 3. The heartbeat that opens the socket settles it, so that an
// agent's words are never taken for a control frame of the other form.
type socketForm int

const (
	unsettledForm socketForm = iota
	textForm
	jsonForm
)

// read decodes a frame, and settles the form if it is the first heartbeat.
func (f *socketForm) read(raw string) frame {
	if *f != jsonForm {
		switch raw {
		case frameHeartbeat:
			*f = textForm
			return frame{kind: heartbeatFrame}
		case frameContinue:
			return frame{kind: continueFrame}
		}
	}
	if !gjson.Valid(raw) {
		return frame{kind: messageFrame, text: raw}
	}
	object := gjson.Parse(raw)
	kind, text := frameKind(object.Get("type").Str), object.Get("text").String()
	switch {
	case kind == buttonsFrame:
		return frame{kind: kind, text: text, prompt: object}
	case *f == textForm:
		// The agent's own words happen to be JSON.
	case kind == heartbeatFrame:
		*f = jsonForm
		return frame{kind: kind}
	case kind == continueFrame || kind == errorFrame || kind == messageFrame:
		return frame{kind: kind, text: text}
	}
	return frame{kind: messageFrame, text: raw}
}

// ack answers a heartbeat. n8n ignores one of the other form.
func (f *socketForm) ack() string {
	if *f == jsonForm {
		return jsonHeartbeatAck
	}
	return frameHeartbeatAck
}
