//go:build unix

package child

import (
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
// of reach of the signals that end bench. The result ends the command's processes.
func startTree(command *exec.Cmd) (end func() error, err error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	watchdog := exec.Command("sh", "-c", watchdogScript)
	watchdog.Stdin, watchdog.Env = watched, inherited()
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := watchdog.Start(); err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	end = func() error { return errors.Join(lifeline.Close(), watchdog.Wait()) }

	command.ExtraFiles = []*os.File{lifeline}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, end())
	}
	return end, nil
}
