package scenario

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/schemas"
)

func TestSchemasOfferExactlyTheWordsThatAreRead(t *testing.T) {
	for place, want := range map[string]any{
		"inventory status.enum":                       choices(kinds.VLANs, "status"),
		"inventory mode.enum":                         append(choices(kinds.Interfaces, "mode"), none, ""),
		"scenario change.properties.@keys":            append(slices.Clone(changeKeys), "or"),
		"inventory source.anyOf.0.enum":               Inventories(),
		"scenario scenario.properties.@keys":          scenarioKeys,
		"scenario step.properties.@keys":              stepKeys,
		"scenario request.properties.@keys":           meansKeys,
		"scenario colleague.properties.@keys":         colleagueKeys,
		"scenario inquiry.properties.@keys":           inquiryKeys,
		"scenario fault.properties.@keys":             faultKeys,
		"scenario end.properties.@keys":               endKeys,
		"scenario fault.properties.do.enum":           faultKinds,
		"scenario replyKind.enum":                     trace.ReplyKinds(),
		"scenario step.properties.means.anyOf.0.enum": intents,
	} {
		name, path, _ := strings.Cut(place, " ")
		data, err := fs.ReadFile(schemas.Files(), name+".schema.json")
		if got := gjson.GetBytes(data, "definitions."+path).Array(); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s is %v (%v), want %v", place, got, err, want)
		}
	}
}

func choices(kind kinds.Path, field string) (words []string) {
	for _, choice := range world.FieldOf(kind, field).Choices {
		words = append(words, choice.Value)
	}
	return words
}

// The inventory's schema is open, so that a new kind or field needs no change in it.
func TestTheInventorysSchemaOffersOnlyKeysThatAreRead(t *testing.T) {
	data, err := fs.ReadFile(schemas.Files(), "inventory.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for name, read := range map[string][]string{
		"inventory": inventoryKeys, "group": listingKeys(formOf[kinds.VLANGroups]), "vlan": listingKeys(formOf[kinds.VLANs]),
		"device": listingKeys(formOf[kinds.Devices]), "interface": listingKeys(formOf[kinds.Interfaces]),
	} {
		offered := gjson.GetBytes(data, "definitions."+name+".properties.@keys").Array()
		if len(offered) == 0 || slices.ContainsFunc(offered, func(key gjson.Result) bool { return !slices.Contains(read, key.Str) }) {
			t.Errorf("%s offers %v, and %v are read", name, offered, read)
		}
	}
}
