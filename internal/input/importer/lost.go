package importer

import (
	"cmp"
	"fmt"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// losses are the ways in which the file differs from NetBox, in the order in which they were met.
// Objects of one kind that lose the same thing share a warning.
type losses struct {
	list  []*loss
	index map[cause]*loss
}

// cause has a sentence with "%s" in the place of the objects.
type cause struct {
	kind     kinds.Path
	sentence string
}

type loss struct {
	cause
	first string
	more  int
}

// add takes a sentence in which the first "%s" stands for the object.
func (l *losses) add(sentence string, e world.Entry) {
	c := cause{e.Kind, sentence}
	if earlier := l.index[c]; earlier != nil {
		earlier.more++
		return
	}
	if l.index == nil {
		l.index = map[cause]*loss{}
	}
	l.index[c] = &loss{cause: c, first: kinds.Find(e.Kind).Noun + " " + cmp.Or(keyOf(e), fmt.Sprint("#", e.ID))}
	l.list = append(l.list, l.index[c])
}

func (l *losses) leftOut(e world.Entry, what string) { l.add("left out "+what+" of %s", e) }

// notef adds a warning of its own.
func (l *losses) notef(format string, args ...any) {
	l.list = append(l.list, &loss{cause: cause{sentence: "%s"}, first: fmt.Sprintf(format, args...)})
}

func (l *losses) warnings() (warnings []string) {
	for _, lost := range l.list {
		objects := lost.first
		if lost.more > 0 {
			objects += fmt.Sprintf(" and %d more", lost.more)
		}
		warnings = append(warnings, strings.Replace(lost.sentence, "%s", objects, 1))
	}
	return warnings
}
