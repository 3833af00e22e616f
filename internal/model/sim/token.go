package sim

import (
	"slices"
	"strings"
	"sync"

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
	line := lineAfter(text, tokenMark)
	if line == "" {
		return change{}, false
	}
	// Read as a list's first item, which leaves out whatever follows it on the line.
	token := gjson.Get("["+line, "0")
	if !gjson.Valid(token.Raw) {
		return change{}, false
	}
	c, ok := changeIn(token)
	c.currentVIDs, c.nextVIDs = numbersIn(lineAfter(text, nowMark)), numbersIn(lineAfter(text, afterMark))
	return c, ok
}

func lineAfter(text, mark string) string {
	// LastIndex is the slower by far, and most texts have no mark.
	if !strings.Contains(text, mark) {
		return ""
	}
	line, _, _ := strings.Cut(text[strings.LastIndex(text, mark)+len(mark):], "\n")
	return strings.TrimSpace(line)
}

// tokens lists the tokens in the chat, newest first, whoever wrote them: the
// designs search the whole conversation. The newest is open until the user has
// answered it or made a new request.
func (v *view) tokens() (tokens []change, open bool) {
	if v.readTokens == nil {
		v.readTokens = sync.OnceValues(v.findTokens)
	}
	tokens, open = v.readTokens()
	return slices.Clone(tokens), open
}

func (v *view) findTokens() (tokens []change, open bool) {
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
