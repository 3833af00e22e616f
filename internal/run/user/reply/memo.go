package reply

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// proseKey is all that the rules for ordinary phrases are shown.
type proseKey struct {
	words                             string
	action                            world.Op
	intent                            trace.Intent
	vid                               int
	hasVID, hasToken, pending, acting bool
}

// proseKinds saves the rules' many expressions from running again: the user and the
// judge both read each reply, and an agent's code words its replies alike in every repeat.
var proseKinds, _ = lru.New[proseKey, trace.ReplyKind](4096) // Only a size below 1 is an error.

// longestRemembered keeps the cache small.
const longestRemembered = 2000

func proseKind(m message, c Context) trace.ReplyKind {
	key := proseKey{words: m.words, action: c.Request.Action, intent: c.Intent, hasToken: m.hasToken, pending: c.Pending, acting: c.Acting}
	if c.Request.VID != nil {
		key.vid, key.hasVID = *c.Request.VID, true
	}
	kind, known := proseKinds.Get(key)
	if !known {
		kind = key.prose().kind()
		if len(key.words) <= longestRemembered {
			proseKinds.Add(key, kind)
		}
	}
	return kind
}

func (k proseKey) prose() prose {
	c := Context{Intent: k.intent, Request: world.Tagging{Action: k.action}, Pending: k.pending, Acting: k.acting}
	if k.hasVID {
		c.Request.VID = &k.vid
	}
	return newProse(message{words: k.words, hasToken: k.hasToken}, c)
}
