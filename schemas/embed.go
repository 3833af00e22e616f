// Package schemas holds the JSON Schemas that give editors completion. They
// describe the tidy form of each file; `bench validate` takes more, and checks more.
package schemas

import (
	"embed"
	"io/fs"
)

//go:embed *.json
var files embed.FS

// Files returns the schemas.
func Files() fs.FS { return files }
