package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/agents/listener"
	"vlanbench/internal/run"
)

// flowFlags name the user's own flows, and say how long to wait for them.
func flowFlags(flags *pflag.FlagSet, f *run.FlowFlags) {
	flags.StringArrayVar(&f.Flows, "flow", nil, "your own agent, as `KIND=URL` or KIND=COMMAND; KIND is one of "+strings.Join(flow.Kinds(), ", "))
	listenFlag(flags, &f.Listen)
	flags.DurationVar(&f.Timeout, "flow-timeout", 0, fmt.Sprintf("how long your agent may take to reply (default %s)", flow.DefaultTimeout))
	flags.DurationVar(&f.Settle, "settle", 0, "how long your agent must be silent after each reply (default: no wait, unless it is seen to work on)")
	flags.DurationVar(&f.Watch, "flow-watch", 0, fmt.Sprintf("how long an agent at a shared address must be silent before its next trial (default %s)", flow.DefaultWatch))
	flags.IntVar(&f.Lanes, "lanes", 0, "how many trials run at once on an agent that takes {{netbox_url}} in its body")
}

func listenFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "listen", "", "the `HOST:PORT` at which your agent finds NetBox, MCP and the model (default "+listener.DefaultAddress+")")
}
