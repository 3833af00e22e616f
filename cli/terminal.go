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

// errNobody means that standard input has ended.
var errNobody = errors.New("there is nobody to answer")

// confirm asks a question whose default answer is no.
func (a *app) confirm(question string) (bool, error) {
	line, err := a.ask(question + " [y/N] ")
	if errors.Is(err, errNobody) {
		return false, fmt.Errorf("%w; pass --yes to go ahead", err)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes", err
}

// ask returns the line that is typed after the prompt.
func (a *app) ask(prompt string) (string, error) {
	fmt.Fprint(a.stderr, printable.Text(prompt))
	if a.typed == nil {
		a.typed = bufio.NewReader(a.stdin)
	}
	typed := make(chan string, 1)
	go func() {
		line, _ := a.typed.ReadString('\n') // An empty line still has its line feed.
		typed <- line
	}()
	select {
	case <-a.interrupted:
		fmt.Fprintln(a.stderr)
		return "", context.Canceled
	case line := <-typed:
		if line == "" {
			fmt.Fprintln(a.stderr)
			return "", errNobody
		}
		return line, nil
	}
}
