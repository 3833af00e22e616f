package scenario

import (
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
)

// ReadAllow reads the side writes that a scenario or a configuration permits. It
// sorts them, so that their order changes no digest.
func ReadAllow(list yamlfile.Node) (allow []string) {
	for _, item := range list.Split() {
		entry, err := world.CheckAllowance(item.Text())
		if err != nil {
			item.Errorf("cannot allow %s: %v", yamlfile.Quote(item.Text()), err)
		}
		allow = append(allow, entry)
	}
	slices.Sort(allow)
	return slices.Compact(allow)
}
