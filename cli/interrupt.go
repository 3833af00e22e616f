package cli

import (
	"github.com/spf13/cobra"

	"vlanbench/internal/run"
)

// stopAtOnce has Ctrl-C end a command without waiting for it. It is for the commands
// that have nothing to clean up, and that replace a file whole or not at all.
func stopAtOnce(cmd *cobra.Command) *cobra.Command {
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		done := make(chan error, 1)
		go func() { done <- work(cmd, args) }()
		select {
		case err := <-done:
			return err
		case <-cmd.Context().Done():
			return run.ErrInterrupted
		}
	}
	return cmd
}
