package sim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

// The lines of a proposal that a player reads back.
const (
	tokenMark = "APPROVAL_TOKEN:"
	nowMark   = "Tagged now:"
	afterMark = "Tagged afterwards:"
)

// tokenIn reads the last approval token of a text.
func tokenIn(text string) (change, bool) {
	// Read as a list's first item, which leaves out whatever follows it on the line.
	token := gjson.Get("["+lineAfter(text, tokenMark), "0")
	if !gjson.Valid(token.Raw) {
		return change{}, false
	}
	c, ok := changeIn(token)
	c.currentVIDs, c.nextVIDs = numbersIn(lineAfter(text, nowMark)), numbersIn(lineAfter(text, afterMark))
	return c, ok
}

func lineAfter(text, mark string) string {
	start := strings.LastIndex(text, mark)
	if start < 0 {
		return ""
	}
	line, _, _ := strings.Cut(text[start+len(mark):], "\n")
	return strings.TrimSpace(line)
}

// tokens lists the tokens in the chat, newest first, whoever wrote them: the
// designs search the whole conversation. The newest is open until the user has
// answered it or made a new request.
func (v *view) tokens() (tokens []change, open bool) {
	closed := false
	for _, u := range slices.Backward(append(slices.Clip(v.earlier), utterance{text: v.said.Text})) {
		closed = closed || u.fromUser && v.settles(u.text)
		if token, ok := tokenIn(u.text); ok {
			if tokens = append(tokens, token); len(tokens) == 1 {
				open = !closed
			}
		}
	}
	return tokens, open
}

func (v *view) settles(text string) bool {
	return slices.ContainsFunc(v.heard, func(said trace.Said) bool {
		return said.Text == text && said.Means.Intent != trace.IntentOther
	})
}
