//go:build unix

package child

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/support/secret"
)

// TestRole is no test, but the processes that the others start. Each holds the
// named pipe in PIPE open for as long as it lives.
func TestRole(t *testing.T) {
	self := shellquote.Join(os.Args[0], "-test.run=TestRole")
	switch os.Getenv("ROLE") {
	case "bench":
		// The last command keeps the shell from replacing itself.
		if _, err := Start(Command{Line: self + "; true", Env: []string{"ROLE=agent", "PIPE=" + os.Getenv("PIPE")}}); err != nil {
			t.Fatal(err)
		}
	case "agent":
		pipe, err := os.OpenFile(os.Getenv("PIPE"), os.O_WRONLY, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer pipe.Close()
		detached := exec.Command("sh", "-c", "echo up; sleep 60")
		detached.Stdout, detached.SysProcAttr = pipe, &syscall.SysProcAttr{Setsid: true}
		if err := detached.Start(); err != nil {
			t.Fatal(err)
		}
	default:
		t.Skip("only another test runs it")
	}
	time.Sleep(time.Minute)
}

func TestAllDescendantsEndWhenBenchIsKilled(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGHUP} {
		path := t.TempDir() + "/pipe"
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		bench := exec.Command(os.Args[0], "-test.run=TestRole")
		bench.Env, bench.SysProcAttr = append(os.Environ(), "ROLE=bench", "PIPE="+path), &syscall.SysProcAttr{Setpgid: true}
		if err := bench.Start(); err != nil {
			t.Fatal(err)
		}
		pipe, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := bufio.NewReader(pipe).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		// A terminal signals the whole group. Under nohup, bench lives on until the Kill.
		if err := syscall.Kill(-bench.Process.Pid, signal); err != nil {
			t.Fatal(err)
		}
		_, _ = bench.Process.Kill(), bench.Wait()
		giveUp := time.AfterFunc(30*time.Second, func() { t.Errorf("after %v, a descendant lives on", signal) })
		_, _ = io.Copy(io.Discard, pipe)
		giveUp.Stop()
		pipe.Close()
	}
}

func TestADaemonEndsWithItsOwnCommandAndNoOther(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows a process's environment")
	}
	output, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	input, typed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	other := start(t, Command{Line: "exec sleep 60"})
	p := start(t, Command{Line: `(setsid sh -c 'echo up; exec sleep 60' &); read -r _`, Stdin: input, Stdout: held})
	held.Close()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	typed.Close()
	if p.Wait(); !p.AnyRunning() {
		t.Error("the daemon is not seen once its parent has ended")
	}
	if err := errors.Join(p.Stop(), output.SetReadDeadline(time.Now().Add(30*time.Second))); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, output); err != nil || p.AnyRunning() {
		t.Errorf("the daemon lives on: %v", err)
	}
	select {
	case <-other.Ended():
		t.Error("another command was ended too")
	default:
	}
}

func start(t *testing.T, c Command) *Process {
	t.Helper()
	p, err := Start(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Stop(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func TestACommandInheritsOnlyTheListedVariables(t *testing.T) {
	t.Setenv("PRODUCTION_TOKEN", "kept-from-it")
	t.Setenv("TZ", "UTC")
	var output strings.Builder
	p := start(t, Command{Line: `read line; echo "$line [$PRODUCTION_TOKEN] $TZ $GIVEN"; exit 3`, Env: []string{"GIVEN=a", "GIVEN=b"},
		Stdin: strings.NewReader("hello\n"), Stdout: &output})
	if state, byItself := p.Wait(); state.ExitCode() != 3 || !byItself || output.String() != "hello [] UTC b\n" {
		t.Errorf("got %v, %t, %q", state, byItself, &output)
	}
}

func TestAStoppedCommandDidNotEndByItself(t *testing.T) {
	p := start(t, Command{Line: "exec sleep 60"})
	if err := p.Stop(); err != nil {
		t.Fatal(err)
	}
	if state, byItself := p.Wait(); state.Success() || byItself {
		t.Errorf("got %v, %t", state, byItself)
	}
}

func TestTheEndOfOneLongLineIsKeptAndNoSecretIsHalved(t *testing.T) {
	const key = "k3y-at-the-cut-0123456789"
	secret.Add(key)
	var output tail
	_, _ = io.WriteString(&output, strings.Repeat("x", 3*keptBytes)+key+strings.Repeat("y", shownBytes-15)+"cause")
	if got := output.String(); !strings.HasPrefix(got, secret.Mask) || !strings.HasSuffix(got, "cause") {
		t.Errorf("got %.40q", got)
	}
}
