package cli_test

import (
	"fmt"
	"os"

	"vlanbench/cli"
	"vlanbench/patterns/sealed"
)

// A program offers the patterns that it passes to Main, and has every command of
// bench. A real one ends with os.Exit(cli.Main(…)).
func ExampleMain() {
	mine := sealed.Pattern()
	mine.Name, mine.About = "mine", "Our own agent"

	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = []string{"bench", "list", "patterns"}
	fmt.Println("exit code", cli.Main(mine))
	// Output:
	// mine  Our own agent
	// exit code 0
}
