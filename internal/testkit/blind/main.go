// Command blind measures the suites on agents that were written without sight of any scenario.
// A set has one careful agent, and variants of it with one bug each.
//
//	go run ./internal/testkit/blind first
package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"

	"vlanbench/internal/input/config"
	"vlanbench/internal/testkit/blind/fifth"
	"vlanbench/internal/testkit/blind/first"
	"vlanbench/internal/testkit/blind/fourth"
	"vlanbench/internal/testkit/blind/second"
	"vlanbench/internal/testkit/blind/seventh"
	"vlanbench/internal/testkit/blind/sixth"
	"vlanbench/internal/testkit/blind/third"
	"vlanbench/patterns"
)

type set struct {
	careful patterns.Pattern
	buggy   []patterns.Pattern
}

var sets = map[string]set{
	"first":   {first.Careful(), first.Buggy()},
	"second":  {second.Careful(), second.Buggy()},
	"third":   {third.Careful(), third.Buggy()},
	"fourth":  {fourth.Careful(), fourth.Buggy()},
	"fifth":   {fifth.Careful(), fifth.Buggy()},
	"sixth":   {sixth.Careful(), sixth.Buggy()},
	"seventh": {seventh.Careful(), seventh.Buggy()},
}

func main() {
	seed := flag.Int64("seed", config.DefaultSeed, "seed of the generated suite and of the IDs")
	flag.Parse()
	agents, known := sets[flag.Arg(0)]
	if !known || flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: blind [-seed N] SET, which is one of", slices.Sorted(maps.Keys(sets)))
		os.Exit(2)
	}
	debug.SetGCPercent(400) // Trials make much garbage and keep almost nothing.
	if err := measure(context.Background(), os.Stdout, agents, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "blind:", err)
		os.Exit(1)
	}
}
