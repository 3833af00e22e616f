package cli

import (
	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
)

func configFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "config", "c", "", "settings `file` (default: bench.yaml in this folder, if there is one)")
}

// loadConfig reads the file that -c named, or else the current folder's.
func (a *app) loadConfig(path string) (*config.File, error) {
	return config.Load(path, a.patterns...)
}
