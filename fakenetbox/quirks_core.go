package fakenetbox

import (
	"fmt"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func coreQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{kinds.Changes: {
		display:  displayChange,
		rank:     newestFirst,
		computed: map[string]computation{"user_name": always(world.Text(userName))},
		searched: []string{"user_name", "object_repr", "message"},
		filters: map[string]filter{
			"related_object_type": caseless(textFilter(func(change object) string { return change.text("related_object_type") })),
			"related_object_id":   numberFilter(func(change object) int { return change.number("related_object_id") }),
			"request_id":          requestIDFilter,
		},
	}}
}

func displayChange(_ *store, change object) string {
	kind := kinds.OfType(change.text("changed_object_type"))
	app, _, _ := strings.Cut(kind.ObjectType, ".")
	if app == "dcim" || app == "ipam" || app == "vpn" {
		app = strings.ToUpper(app)
	}
	action := strings.ToLower(change.model.named["action"].Choices.Label(change.text("action")))
	return fmt.Sprintf("%s%s | %s %s %s by %s", strings.ToUpper(app[:1]), app[1:], kind.Noun, change.text("object_repr"), action, userName)
}
