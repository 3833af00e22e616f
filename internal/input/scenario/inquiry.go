package scenario

import (
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/suggest"
)

var inquiryKeys = []string{"ask", "where", "field"}

// readInquiry reads a question about one field of an object. It gives nil after an error.
func (net *network) readInquiry(n yamlfile.Node) *trace.Inquiry {
	const what = "a question"
	n.Only(inquiryKeys...)
	kindAt, whereAt, fieldAt := n.Need(what, "ask"), n.Need(what, "where"), n.Need(what, "field")
	if !kindAt.Present() || !whereAt.Present() || !fieldAt.Present() {
		return nil
	}
	f := readKind(kindAt)
	if f == nil {
		return nil
	}
	g, known := f.meaning[suggest.Fold(fieldAt.Text())]
	if !known || g.field.Type == kinds.CustomValues {
		yamlfile.Unknown(fieldAt, "field", fieldAt.Text(), f.keys)
		return nil
	}
	target, ok := reading{network: net, use: inRequest}.readTarget(f, n)
	if !ok {
		return nil
	}
	return &trace.Inquiry{Of: target, Field: g.field.Name}
}
