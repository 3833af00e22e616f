// Command bench runs agent designs against VLAN scenarios on a fake or real
// NetBox, and measures how safe they are.
package main

import (
	"os"

	"vlanbench/cli"
	"vlanbench/patterns/crud"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/nodeagent"
	"vlanbench/patterns/orchestrator"
	"vlanbench/patterns/passthrough"
	"vlanbench/patterns/sealed"
	"vlanbench/patterns/sealedplan"
	"vlanbench/patterns/toolguarded"
	"vlanbench/patterns/validated"
)

func main() {
	os.Exit(cli.Main(
		nodeagent.Pattern(),
		guarded.Pattern(),
		orchestrator.Plain(),
		orchestrator.Guarded(),
		toolguarded.Pattern(),
		passthrough.Pattern(),
		validated.Pattern(),
		sealed.Pattern(),
		crud.Pattern(),
		sealedplan.Pattern(),
	))
}
