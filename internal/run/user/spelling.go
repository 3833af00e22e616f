package user

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// A call may spell a value otherwise than NetBox stores it.

// addressLike finds what may be an IP address or a prefix, with any mask.
var addressLike = regexp.MustCompile(`[[:xdigit:]]*[:.][[:xdigit:]:.]*[[:xdigit:]:](/[\d.]*\d)?`)

// respelledAddresses returns NetBox's spelling of those addresses in a text that have another.
func respelledAddresses(text string) (respelled []string) {
	for _, said := range addressLike.FindAllString(text, -1) {
		if stored := world.AsSaid(kinds.IPAddresses, "address", world.Text(said)).Plain(); stored != said {
			respelled = append(respelled, stored)
		}
	}
	return respelled
}

// isStoredAs reports whether NetBox would store a value that is sent for d's field as d's value, letter case aside.
func isStoredAs(sent gjson.Result, d world.Delta) bool {
	stored, text := gjson.Parse(string(d.Value)), strings.TrimSpace(sent.String())
	switch {
	case sent.Type == gjson.JSON:
		return reflect.DeepEqual(sent.Value(), gjson.Parse(stored.String()).Value()) // A text may itself hold JSON.
	case stored.Type == gjson.Number || sent.Type == gjson.Number:
		a, errA := strconv.ParseFloat(text, 64)
		b, errB := strconv.ParseFloat(stored.String(), 64)
		return errA == nil && errB == nil && a == b
	}
	return strings.EqualFold(world.Canonical(d.Kind, d.Field, world.Text(text)).Plain(), strings.TrimSpace(stored.String()))
}

// spells reports whether an argument is d's value, or has it as a key.
func (c shownCall) spells(d world.Delta) bool {
	isValue := func(a argument) bool { return isStoredAs(a.value, d) }
	whole := strings.TrimSuffix(string(d.Value), ".0") // A decimal field stores 10 as 10.0.
	return c.namesKey(world.Value(whole).Plain()) || c.namesKey(d.Value.Plain()) ||
		slices.ContainsFunc(c.arguments, isValue) || slices.ContainsFunc(c.structures, isValue)
}

// givesQuantity reports whether d sets a number, and the field's argument has digits but is no number, as "1.5m" or "8GB".
func (c shownCall) givesQuantity(d world.Delta) bool {
	return gjson.Parse(string(d.Value)).Type == gjson.Number && slices.ContainsFunc(c.arguments, func(a argument) bool {
		_, err := strconv.ParseFloat(strings.TrimSpace(a.value.Str), 64)
		return a.isFor(d.Field) && err != nil && strings.ContainsAny(a.value.Str, "0123456789")
	})
}

// sets reports whether an argument that is named for the field has this value. Null is "".
func (c shownCall) sets(field, value string) bool {
	return slices.ContainsFunc(c.arguments, func(a argument) bool { return a.isFor(field) && strings.EqualFold(a.value.String(), value) })
}

// namesMember says whether the call names the member of a list that d adds or removes.
func (c shownCall) namesMember(s *world.State, d world.Delta) coverage {
	if referent := d.Referent(); referent.ID != 0 {
		return coveredIf(c.namesObject(s, referent))
	}
	if c.spells(d) {
		return covered
	}
	if field := world.FieldOf(d.Kind, d.Field); field != nil && field.ByName() {
		return c.namesTag(s, d.Value)
	}
	return uncovered
}

// namesTag says whether the call has the slug or the ID of the tag with this name. Objects
// of two kinds may have one ID, so a number is surely a tag's only in an argument for tags.
func (c shownCall) namesTag(s *world.State, name world.Value) coverage {
	tags := s.Having(kinds.Tags, "name", name)
	at := slices.IndexFunc(tags, func(tag world.Ref) bool { return s.Value(tag, "name") == name })
	if at < 0 {
		// Its ID was never shown, so it may be any that no other tag has.
		mayBeIt := func(a argument) bool {
			id, isID := rest.ID(a.value)
			return a.inTags && isID && !s.Known(world.Ref{Kind: kinds.Tags, ID: id})
		}
		return min(perhapsCovered, coveredIf(slices.ContainsFunc(c.arguments, mayBeIt)))
	}
	tag, hasTags := tags[at], false
	if c.namesKey(s.Value(tag, "slug").Plain()) {
		return covered
	}
	for _, a := range c.arguments {
		if a.inTags && readValue(a).namesID(tag) {
			return covered
		}
		hasTags = hasTags || a.inTags
	}
	return min(perhapsCovered, coveredIf(!hasTags && c.namesID(tag)))
}
