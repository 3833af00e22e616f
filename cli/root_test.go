package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"vlanbench/internal/support/exit"
)

// An example is parsed as its command would parse it, so none can name a flag
// that is gone or a value that is refused.
func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, listed := range (&app{}).rootCommand().Commands() {
		parsed := 0
		for line := range strings.Lines(listed.Example) {
			_, typed, isCommand := strings.Cut(line, "bench "+listed.Name())
			if !isCommand {
				continue
			}
			parsed++
			cmd, _, err := (&app{}).rootCommand().Find([]string{listed.Name()})
			if err == nil {
				err = cmd.ParseFlags(strings.Fields(typed))
			}
			if err == nil && cmd.PreRunE != nil {
				err = cmd.PreRunE(cmd, nil)
			}
			if err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(line), err)
			}
		}
		if parsed == 0 {
			t.Errorf("%s has no example", listed.Name())
		}
	}
}

func TestOnlyYesConfirms(t *testing.T) {
	for typed, want := range map[string]bool{"y\n": true, " YES\r\n": true, "yes": true, "\n": false, "no\n": false, "yesterday\n": false} {
		got, err := (&app{stdin: strings.NewReader(typed), stderr: io.Discard}).confirm("Write?")
		if got != want || err != nil {
			t.Errorf("%q gave %v, %v", typed, got, err)
		}
	}
	if _, err := (&app{stdin: strings.NewReader(""), stderr: io.Discard}).confirm("Write?"); err == nil || !strings.Contains(err.Error(), "--yes") {
		t.Errorf("with nobody to answer: %v", err)
	}
}

func TestCtrlCEndsAQuestion(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupted := make(chan struct{})
	close(interrupted)
	if yes, err := (&app{stdin: silent, stderr: io.Discard, interrupted: interrupted}).confirm("Write?"); yes || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", yes, err)
	}
}

func TestCtrlCEndsAReadingCommandAtOnce(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	// The first write is read in part, so the command is still in it when Ctrl-C comes.
	terminal, stdout := io.Pipe()
	defer terminal.Close()
	go func() {
		_, _ = terminal.Read(make([]byte, 1))
		interrupt()
	}()
	if code := (&app{stdout: stdout, stderr: io.Discard}).execute(ctx, []string{"list"}); code != exit.Interrupted {
		t.Errorf("exit code %d", code)
	}
}
