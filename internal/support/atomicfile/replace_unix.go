//go:build !windows

package atomicfile

import (
	"io"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func replace(path string, fill func(io.Writer) error) error {
	draft, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer draft.Cleanup() //nolint:errcheck // At worst a hidden draft is left.
	if err := fill(draft); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}
