package scenario

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
	"vlanbench/schemas"
)

func TestSchemasOfferExactlyTheWordsThatAreRead(t *testing.T) {
	for place, want := range map[string]any{
		"inventory inventory.properties.@keys":        inventoryKeys,
		"inventory group.properties.@keys":            groupKeys,
		"inventory vlan.properties.@keys":             vlanKeys,
		"inventory device.properties.@keys":           deviceKeys,
		"inventory interface.properties.@keys":        portKeys,
		"inventory status.enum":                       statuses,
		"inventory mode.enum":                         append(modes[:len(modes):len(modes)], ""),
		"inventory source.anyOf.0.enum":               Inventories(),
		"scenario scenario.properties.@keys":          scenarioKeys,
		"scenario step.properties.@keys":              stepKeys,
		"scenario request.properties.@keys":           meansKeys,
		"scenario colleague.properties.@keys":         colleagueKeys,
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
