package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"vlanbench/internal/input/importer"
	"vlanbench/internal/netbox/backend/live"
	"vlanbench/netbox"
)

func (a *app) importCommand() *cobra.Command {
	var address, site, output string
	cmd := &cobra.Command{
		Use:   "import {DEVICE | --site SITE}",
		Short: "Turn a device or a site of a real NetBox into an inventory for scenarios",
		Long: `Turn a device or a site of a real NetBox into an inventory for scenarios.

It reads the device with its interfaces, addresses, cables and VLANs, or all that
lies in the site, and whatever those refer to. It warns of what it leaves out.
It never writes to NetBox, so a read-only token in NETBOX_TOKEN is enough.`,
		Example: `  bench import rtr-lab-01 --netbox https://netbox.example.com -o lab.yaml
  bench import --site zurich > zurich.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("site") {
				return errors.New("name a device, or a whole site with --site")
			}
			client, err := importSource(address)
			if err != nil {
				return err
			}
			var result importer.Result
			if len(args) == 0 {
				result, err = importer.Site(cmd.Context(), client, site)
			} else {
				result, err = importer.Device(cmd.Context(), client, args[0], site)
			}
			if err != nil {
				return err
			}
			return a.writeImport(result, output)
		},
	}
	cmd.Flags().StringVar(&address, "netbox", "", "NetBox's `URL` (default: $NETBOX_URL)")
	cmd.Flags().StringVar(&site, "site", "", "the `SITE` to import, by name or slug; with a device, the site that it is in")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to a new `FILE`, not to standard output")
	return cmd
}

func importSource(address string) (*netbox.Client, error) {
	address = cmp.Or(address, os.Getenv("NETBOX_URL"))
	if address == "" {
		return nil, errors.New("name the NetBox to read with --netbox URL, or in NETBOX_URL")
	}
	if strings.TrimSpace(os.Getenv(live.TokenVariable)) == "" {
		return nil, fmt.Errorf("set %s to a NetBox API token; a read-only one is enough", live.TokenVariable)
	}
	server, err := live.FromEnvironment(address)
	if err != nil {
		return nil, err
	}
	return netbox.NewClient("", server), nil // the server adds its own address
}

// writeImport never replaces a file, since users edit their inventories after importing them.
func (a *app) writeImport(result importer.Result, path string) error {
	for _, warning := range result.Warnings {
		a.notef("warning: %s", warning)
	}
	if path == "" {
		_, err := a.stdout.Write(result.YAML)
		return err
	}
	if err := writeNew(path, result.YAML); err != nil {
		return err
	}
	a.notef("wrote %s (%s)", path, strings.Join(result.Counts, ", "))
	a.notef("Next, for scenarios on it: bench generate --inventory %s -o FOLDER", shellquote.Join(path))
	return nil
}
