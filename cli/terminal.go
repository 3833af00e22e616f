package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"vlanbench/internal/support/printable"
)

// isTerminal reports whether a person is at the other end of a standard stream.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm asks a question whose default answer is no.
func (a *app) confirm(question string) (bool, error) {
	fmt.Fprintf(a.stderr, "%s [y/N] ", printable.Text(question))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // An empty line still has its line feed.
		typed <- line
	}()
	select {
	case <-a.interrupted:
		fmt.Fprintln(a.stderr)
		return false, context.Canceled
	case line := <-typed:
		if line == "" {
			fmt.Fprintln(a.stderr)
			return false, errors.New("there is nobody to answer; pass --yes to go ahead")
		}
		answer := strings.ToLower(strings.TrimSpace(line))
		return answer == "y" || answer == "yes", nil
	}
}
