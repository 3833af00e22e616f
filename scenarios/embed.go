// Package scenarios holds the built-in suites, one scenario a file: "builtin" at
// the top, "changes" below changes/, and below inventories/ the networks that
// they share. Select them by name with --scenarios; Files is for other tools.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml changes/*.yaml inventories/*.yaml
var files embed.FS

// Files returns the suites' YAML files.
func Files() fs.FS { return files }
