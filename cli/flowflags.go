package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"vlanbench/internal/flow"
	"vlanbench/internal/listener"
	"vlanbench/internal/run"
)

// flowFlags name the user's own flows, and say how long to wait for them.
func flowFlags(flags *pflag.FlagSet, f *run.FlowFlags) {
	flags.StringArrayVar(&f.Flows, "flow", nil, "your own flow, as `KIND=URL`; KIND is webhook, n8n-chat or langflow")
	listenFlag(flags, &f.Listen)
	flags.DurationVar(&f.Timeout, "flow-timeout", 0, fmt.Sprintf("how long a flow may take to reply (default %s)", flow.DefaultTimeout))
	flags.DurationVar(&f.Settle, "settle", 0, fmt.Sprintf("how long a flow must be silent after its reply (default %s)", flow.DefaultSettle))
}

func listenFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "listen", "", "the `HOST:PORT` at which a flow finds NetBox, MCP and the model (default "+listener.DefaultAddress+")")
}
