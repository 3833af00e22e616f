package world

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

const anyReferenceStart = `{"object_type":`

// AnyReference is an object as a member of a list of kinds.AnyReferences. Its kind must be modelled.
func AnyReference(to Ref) Value { return TypedID(kinds.Find(to.Kind).ObjectType, to.ID) }

// TypedID is AnyReference for an object type like "dcim.interface", modelled or not.
func TypedID(objectType string, id int) Value {
	return Value(fmt.Sprintf(`%s%s,"object_id":%d}`, anyReferenceStart, Text(objectType), id))
}

// AnyReferences is the Set of the members of a list as NetBox takes or shows it.
func AnyReferences(list gjson.Result) Value {
	var members []Value
	for _, member := range list.Array() {
		members = append(members, TypedID(member.Get("object_type").Str, int(member.Get("object_id").Int())))
	}
	return Set(members)
}

// Referent reads an AnyReference. It returns the zero Ref for any other value, and for a kind that is not modelled.
func (v Value) Referent() Ref {
	if !strings.HasPrefix(string(v), anyReferenceStart) {
		return Ref{}
	}
	if kind := kinds.OfType(gjson.Get(string(v), "object_type").Str); kind != nil {
		return Ref{kind.Path, int(gjson.Get(string(v), "object_id").Int())}
	}
	return Ref{}
}

// ReferenceTo is the value by which a field, or a member of it, refers to an object.
func ReferenceTo(field *kinds.Field, to Ref) Value {
	if field != nil && field.Type == kinds.AnyReferences {
		return AnyReference(to)
	}
	return Number(to.ID)
}

// mayReferTo reports whether a field can hold a reference to the kind. The field may be nil.
func (o Object) mayReferTo(field *kinds.Field, kind kinds.Path) bool {
	return field != nil && field.Type == kinds.AnyReferences || o.referredKind(field) == kind
}
