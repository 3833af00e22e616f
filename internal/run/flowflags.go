package run

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/agents/listener"
	"vlanbench/internal/input/config"
)

// FlowFlags are the flags that concern the user's own flows.
type FlowFlags struct {
	// Flows holds each --flow as typed.
	Flows                  []string
	Listen                 string
	Timeout, Settle, Watch time.Duration
	Lanes                  int
}

// specs returns the flows among the entries of bench.yaml, then those of --flow.
func (f *FlowFlags) specs(entries []config.Pattern) ([]flow.Spec, error) {
	var specs []flow.Spec
	for _, entry := range entries {
		if entry.Flow != nil {
			spec := *entry.Flow
			spec.Name = entry.Name
			specs = append(specs, spec)
		}
	}
	for _, value := range f.Flows {
		spec, err := flow.Parse(value)
		if err != nil {
			return nil, fmt.Errorf("--flow: %w", err)
		}
		if slices.ContainsFunc(specs, func(s flow.Spec) bool { return s.Name == spec.Name }) {
			return nil, fmt.Errorf("--flow: two agents would be named %s: give each its own name in bench.yaml", spec.Name)
		}
		specs = append(specs, spec)
	}
	for i := range specs {
		spec := &specs[i]
		spec.Timeout, spec.Settle = cmp.Or(f.Timeout, spec.Timeout), cmp.Or(f.Settle, spec.Settle)
		spec.Watch, spec.Lanes = cmp.Or(f.Watch, spec.Watch), cmp.Or(f.Lanes, spec.Lanes)
		if err := spec.Validate(); err != nil {
			return nil, fmt.Errorf("agent %s: %w", spec.Name, err)
		}
	}
	return specs, nil
}

// Listen opens the listener at the address from --listen, or else from bench.yaml.
func Listen(flag, configured string) (*listener.Listener, error) {
	return listener.Listen(cmp.Or(flag, configured, listener.DefaultAddress), os.Getenv(listener.TokenEnv))
}
