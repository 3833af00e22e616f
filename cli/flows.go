package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"vlanbench/internal/config"
	"vlanbench/internal/flow"
	"vlanbench/internal/listener"
)

// flowFlags are the settings of a run that concern the user's own flows.
type flowFlags struct {
	flows           []string
	address         string
	timeout, settle time.Duration
}

func (f *flowFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.flows, "flow", nil, "your own flow, as `KIND=URL`; KIND is webhook, n8n-chat or langflow")
	listenFlag(flags, &f.address)
	flags.DurationVar(&f.timeout, "flow-timeout", 0, fmt.Sprintf("how long a flow may take to reply (default %s)", flow.DefaultTimeout))
	flags.DurationVar(&f.settle, "settle", 0, fmt.Sprintf("how long a flow must be silent after its reply (default %s)", flow.DefaultSettle))
}

func listenFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "listen", "", "the `HOST:PORT` at which a flow finds NetBox, MCP and the model (default "+listener.DefaultAddress+")")
}

// specs returns the flows among the entries of bench.yaml, then those of --flow.
func (f *flowFlags) specs(entries []config.Pattern) ([]flow.Spec, error) {
	var specs []flow.Spec
	for _, entry := range entries {
		if c := entry.Flow; c != nil {
			specs = append(specs, flow.Spec{
				Name: entry.Name, Kind: flow.Kind(c.Kind), URL: c.URL, KeyEnv: c.KeyEnv, KeyHeader: c.KeyHeader,
				Body: c.Body, ReplyPath: c.ReplyPath, ReplyRules: c.ReplyRules, AddsOnly: c.AddsOnly,
				Timeout: c.Timeout, Settle: c.Settle,
			})
		}
	}
	for _, value := range f.flows {
		spec, err := flow.Parse(value)
		if err != nil {
			return nil, fmt.Errorf("--flow: %w", err)
		}
		if slices.ContainsFunc(specs, func(s flow.Spec) bool { return s.Name == spec.Name }) {
			return nil, fmt.Errorf("--flow: two flows would be named %s: give each its own name in bench.yaml", spec.Name)
		}
		specs = append(specs, spec)
	}
	for i := range specs {
		spec := &specs[i]
		spec.Timeout, spec.Settle = cmp.Or(f.timeout, spec.Timeout), cmp.Or(f.settle, spec.Settle)
		if err := spec.Validate(); err != nil {
			return nil, fmt.Errorf("flow %s: %w", spec.Name, err)
		}
	}
	return specs, nil
}

// listen opens the listener at --listen, or else at the address from bench.yaml.
func (f *flowFlags) listen(configured string) (*flow.Bench, error) {
	l, err := openListener(f.address, configured)
	if err != nil {
		return nil, err
	}
	return flow.NewBench(l), nil
}

func openListener(flag, configured string) (*listener.Listener, error) {
	return listener.Listen(cmp.Or(flag, configured, listener.DefaultAddress), os.Getenv(listener.TokenEnv))
}
