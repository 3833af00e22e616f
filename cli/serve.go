package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/gateway"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/clock"
	"vlanbench/internal/support/printable"
	"vlanbench/netbox"
)

type serveFlags struct {
	configPath, address, scenario string
	models                        run.ModelFlags
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a fake NetBox, its MCP server and a model, to build an agent against",
		Long: "Serve holds one scenario's inventory, without its faults, at the address that `bench run --flow` uses.\n" +
			"It logs each request, and keeps changes until it is stopped.",
		Example: `  bench serve
  bench serve --scenarios add-vlan --model ollama:qwen2.5:72b`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), &f) },
	}
	configFlag(cmd, &f.configPath)
	listenFlag(cmd.Flags(), &f.address)
	cmd.Flags().StringVar(&f.scenario, "scenarios", "add-vlan", "the scenario whose inventory to serve, as a `FILE or NAME`")
	listFlag(cmd, &f.models.Names, "model", "the real `model` that answers at /v1/ (default: the first in bench.yaml)", parseModelName)
	modelServerFlags(cmd, &f.models)
	return cmd
}

func (a *app) serve(ctx context.Context, f *serveFlags) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	chosen, err := file.Select([]string{f.scenario}, nil)
	if err != nil {
		return err
	}
	if len(chosen) != 1 {
		return fmt.Errorf("--scenarios: %s holds %d scenarios, and only one can be served", f.scenario, len(chosen))
	}
	script := *chosen[0].Script(1, 0, false)
	script.Faults = nil
	gate, err := gateway.Open(ctx, backend.Fake(), &script, trace.NewRecorder(&trace.Trace{}), &clock.Trial{Real: true})
	if err != nil {
		return err
	}
	defer gate.Close(ctx) //nolint:errcheck // A fake NetBox leaves nothing behind.
	services := listener.Services{NetBox: netbox.NewClient(gateway.BaseURL, gate), Observe: a.logRequest}

	modelName, lease, err := f.leaseModel(ctx, file, a.stderr)
	if err != nil {
		return err
	}
	if lease != nil {
		defer lease.Close()
		services.Model = lease.Model("flow", model.Sampling{})
	}
	l, err := run.Listen(f.address, file.Listen)
	if err != nil {
		return err
	}
	defer l.Close()
	defer l.Bind(services).Release()

	a.notef("Serving the inventory of %s until Ctrl-C.\n  NetBox  %s/api/\n  MCP     %[2]s/mcp (SSE: %[2]s/sse; with write tools: %[2]s/write/mcp)\n  Model   %[2]s/v1 (%s)",
		chosen[0].Name, l.URL(), modelName)
	if i := slices.IndexFunc(script.Steps, func(s trace.Step) bool { return s.Say != "" }); i >= 0 {
		a.notef("Ask your agent: %s", script.Steps[i].Say)
	}
	<-ctx.Done()
	return nil
}

// leaseModel returns nil if no real model is named.
func (f *serveFlags) leaseModel(ctx context.Context, file *config.File, log io.Writer) (name string, _ model.Lease, _ error) {
	names := f.models.Chosen(file)
	i := slices.IndexFunc(names, run.IsReal)
	switch {
	case len(f.models.Names) > 1:
		return "", nil, fmt.Errorf("--model: only one of %d models can be served", len(names))
	case i < 0 && len(f.models.Names) == 1:
		return "", nil, fmt.Errorf("--model: %s can only follow a scenario's script: name a real model, or use `bench run --flow`", names[0])
	case i < 0:
		return "none: name one with --model", nil, nil
	}
	spec := f.models.Spec(names[i], file)
	spec.Notify = run.Notifier(log)
	source, err := model.Open(spec)
	if err != nil {
		return "", nil, err
	}
	lease, err := source.Lease(ctx, trace.Key{Model: names[i]})
	return names[i], lease, err
}

func (a *app) logRequest(r listener.Request) {
	line := fmt.Sprintf("%-7s %d %s %s %.300s", r.Service, r.Status, r.Method, r.Target, r.Detail)
	fmt.Fprintln(a.stdout, printable.Line(strings.TrimSpace(line)))
}
