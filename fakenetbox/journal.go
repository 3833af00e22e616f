package fakenetbox

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// journalEntry is a note on an object. It goes when the object does.
type journalEntry struct {
	record
	objectKind *kinds.Kind
	objectID   int
}

var journal = &collection[*journalEntry]{
	kind:  journalKind,
	rows:  func(db *store) *table[*journalEntry] { return &db.journal },
	blank: func() *journalEntry { return &journalEntry{} },
	read:  readJournalEntry,
	plain: []string{"kind", "comments"},
	check: checkJournalEntry,
	order: func(a, b *journalEntry) int { return byID(b, a) },
	filters: map[string]filter[*journalEntry]{
		"q":                    searchFilter(func(j *journalEntry, q string) bool { return mentionsPlain(q, j, "comments") }),
		"assigned_object_type": caseless(textFilter(func(j *journalEntry) string { return j.objectKind.ObjectType })),
		"created_by":           userNameFilter[*journalEntry](),
		"created_by_id":        userIDFilter[*journalEntry](),
	},
}

func readJournalEntry(f *form, j *journalEntry) {
	if v, ok := f.value("assigned_object_type"); ok {
		if j.objectKind = kinds.OfType(v.Str); j.objectKind == nil {
			f.refuseObjectType("assigned_object_type", str(v))
		}
	}
	f.number("assigned_object_id", 0, math.MaxInt, &j.objectID)
	if author := f.fields["created_by"]; !f.creating || author.Int() == userID {
		f.take("created_by")
	}
}

func checkJournalEntry(f *form, j *journalEntry) {
	switch {
	case j.objectKind == nil:
	case f.table(j.objectKind.Path).get(j.objectID) == nil:
		app, _, _ := strings.Cut(j.objectKind.ObjectType, ".")
		f.fail("__all__", "Invalid assigned_object: %s > %s ID %d", strings.ToUpper(app), capitalized(j.objectKind.Noun), j.objectID)
	case slices.Contains([]kinds.Path{kinds.Tags, kinds.CustomFields, kinds.JournalEntries, kinds.Changes}, j.objectKind.Path):
		f.fail("__all__", "Journaling is not supported for this object type (%s).", j.objectKind.Noun)
	}
}

// refuseObjectType answers a type that is not modelled. One like "ipam.prefix" may be NetBox's, but one
// like "interface" cannot be.
func (f *form) refuseObjectType(field, objectType string) {
	if strings.Count(objectType, ".") == 1 {
		f.request.lack("the object type %q in %s", objectType, f.kind.Path)
	}
	f.fail(field, "Invalid value. Specify a content type as '<app_label>.<model_name>'.")
}

func (j *journalEntry) concerns(o stored) bool {
	return j.objectKind == o.kind() && j.objectID == o.base().id
}

func (*journalEntry) kind() *kinds.Kind { return journalKind }

func (j *journalEntry) String() string {
	return fmt.Sprintf("%s (%s)", j.created.Format("2006-01-02 15:04"), journalKind.Field("kind").Choices.Label(plainText(j, "kind")))
}

func (j *journalEntry) encode(e *encoder) {
	e.head(kinds.JournalEntries, j.id, j.String())
	e.string("assigned_object_type", j.objectKind.ObjectType)
	e.int("assigned_object_id", j.objectID)
	e.brief("assigned_object", e.table(j.objectKind.Path).get(j.objectID))
	e.time("created", j.created)
	e.int("created_by", userID)
	e.plain(j, "kind", "comments")
	e.tags(&j.record)
	e.customValues(j)
	e.time("last_updated", j.updated)
}

func (j *journalEntry) snapshot(e *encoder) {
	e.plainSnapshot(j, "kind")
	e.tagNames(&j.record)
	e.plainSnapshot(j, "comments")
	e.customSnapshot(&j.record)
	e.int("assigned_object_id", j.objectID)
}
