// Command rank measures which scenarios find which bugs of the zoo, for the order of --fail-fast.
//
//	go generate ./internal/run/order          # writes the table that the order goes by
//	go run ./internal/testkit/rank -measure   # prints how soon that order finds a bug
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"vlanbench/internal/run/order"
)

func main() {
	out := flag.String("o", "", "`file` to write the table to")
	measuring := flag.Bool("measure", false, "print how many trials it takes to find a bug")
	flag.Parse()
	debug.SetGCPercent(400) // Trials make much garbage and keep almost nothing.
	err := errors.New("give -o or -measure")
	switch ctx := context.Background(); {
	case *measuring:
		err = measure(ctx, os.Stdout)
	case *out != "":
		err = writeTable(ctx, *out)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rank:", err)
		os.Exit(1)
	}
}

func writeTable(ctx context.Context, path string) error {
	bugs, err := tabulate(ctx)
	if err != nil {
		return err
	}
	text, err := oneALine(bugs)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

// oneALine is JSON whose diff shows which bugs have changed.
func oneALine(bugs []order.Bug) ([]byte, error) {
	var lines [][]byte
	for _, bug := range bugs {
		line, err := json.Marshal(bug)
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(lines, []byte(",\n"))), nil
}
