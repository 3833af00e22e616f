package sealedplan

import (
	"context"
	"fmt"
	"strings"

	"vlanbench/patterns/internal/chat"
)

// question asks for one field of the objects that fit.
type question struct {
	Kind  string `json:"kind"`
	Where spoken `json:"where"`
	Field string `json:"field"`
}

func answerQuestion(ctx context.Context, netbox *client, q question) *chat.Outcome {
	k := kindNamed(q.Kind)
	found, err := newPlanner(netbox, reading{}).find(ctx, k, q.Where, nil)
	if err != nil {
		return outcomeOf(err)
	}
	if len(found) == 0 {
		return chat.Sayf(chat.NoChange, "NetBox has no such %s. Nothing was changed.", k.noun)
	}
	field := q.Field
	if generic := strings.TrimSuffix(field, "_id"); commonReferences[generic] == anyKind {
		field = generic
	}
	var lines []string
	for _, o := range found {
		if !o.shown.Get(field).Exists() {
			return outcomeOf(refuse("%s has no field %s.", o, field))
		}
		words := strings.Join(strings.Fields(wordsFor(k, field, o.shown.Get(field))), " ")
		lines = append(lines, fmt.Sprintf("The %s of %s is %s.", fieldWords(field), o.inFull(), orNone(words)))
	}
	return chat.Sayf(chat.NoChange, "%s", strings.Join(lines, "\n"))
}
