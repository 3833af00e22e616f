// Package scenarios holds the built-in suites, one scenario a file: "builtin" at
// the top, each other suite in a folder of its name, and below inventories/ the networks
// that they share. Select them by name with --scenarios; Files is for other tools.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml changes/*.yaml ipam/*.yaml devices/*.yaml inventories/*.yaml
var files embed.FS

// Files returns the suites' YAML files.
func Files() fs.FS { return files }
