// Package scenarios holds the built-in suite: one scenario a file, and below
// inventories/ the networks that they share.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml inventories/*.yaml
var files embed.FS

// Files returns the suite's YAML files.
func Files() fs.FS { return files }
