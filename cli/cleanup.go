package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"vlanbench/internal/netbox/backend"
)

func (a *app) cleanupCommand() *cobra.Command {
	options := backend.Options{Confirm: a.confirm, Log: a.stderr}
	var configPath string
	cmd := &cobra.Command{
		Use:   "cleanup",
		Short: "Remove what a killed run left in a real NetBox",
		Long: `Remove what a killed run left in a real NetBox: the objects with the tag
"vlanbench", and then that tag. It refuses while a run is alive. The token
comes from NETBOX_TOKEN.`,
		Example: "  bench cleanup --netbox https://netbox.example.com",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Target == "" {
				file, err := a.loadConfig(configPath)
				if err != nil {
					return err
				}
				options.Target = file.NetBox
			}
			done, err := backend.Cleanup(cmd.Context(), options)
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, done)
			}
			return err
		},
	}
	configFlag(cmd, &configPath)
	cmd.Flags().StringVar(&options.Target, "netbox", "", "the NetBox's `URL` (default: netbox in bench.yaml)")
	cmd.Flags().BoolVar(&options.Yes, "yes", false, "do not ask before deleting")
	return cmd
}
