//go:build unix

package child

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

//go:embed watchdog.sh
var watchdogScript string

// shellCommand tells the watchdog its process group before it runs the line, so that
// there is no moment in which bench's death would leave it running.
func shellCommand(line string) *exec.Cmd {
	return exec.Command("sh", "-c", `echo $$ >&3 && exec sh -c "$1" 3>&-`, "sh", line)
}

// startTree starts the command beside a watchdog. Each has a session of its own, out
// of reach of the signals that end bench.
func startTree(command *exec.Cmd) (tree, error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return tree{}, err
	}
	defer watched.Close()
	// Only the command's descendants have the marker in their environment, whatever becomes of their parents.
	marker := "VLANBENCH_TREE=" + rand.Text()
	command.Env = append(command.Env, marker)
	watchdog := exec.Command("sh", "-c", watchdogScript, "sh", marker)
	watchdog.Stdin, watchdog.Env = watched, inherited()
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := watchdog.Start(); err != nil {
		return tree{}, errors.Join(err, lifeline.Close())
	}
	end := func() error { return errors.Join(lifeline.Close(), watchdog.Wait()) }

	command.ExtraFiles = []*os.File{lifeline}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return tree{}, errors.Join(err, end())
	}
	// The write fails only if the watchdog has already been told to end everything.
	endGroup := func() { _, _ = lifeline.WriteString("\n") }
	return tree{end: end, endGroup: endGroup, marker: marker}, nil
}
