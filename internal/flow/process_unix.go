//go:build unix

package flow

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// shellCommand gives the command a process group of its own, so that stopTree
// reaches its children and nothing else.
func shellCommand(line string) *exec.Cmd {
	command := exec.Command("sh", "-c", line) //nolint:gosec,noctx // The user's own command, which stopTree ends.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

// stopTree asks the group to end, and kills what is left of it after patience.
func stopTree(leader *os.Process, patience time.Duration) error {
	group := -leader.Pid
	err := syscall.Kill(group, syscall.SIGTERM)
	for deadline := time.Now().Add(patience); err == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		err = syscall.Kill(group, 0)
	}
	if err == nil {
		err = syscall.Kill(group, syscall.SIGKILL)
	}
	if errors.Is(err, syscall.ESRCH) {
		return nil
	}
	return err
}
