package flow

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func shellCommand(line string) *exec.Cmd {
	command := exec.Command("cmd")
	// cmd has quoting rules of its own, so the line goes to it untouched.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	return command
}

// stopTree kills at once, since a console program cannot be asked to end.
func stopTree(leader *os.Process, _ time.Duration) error {
	if exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(leader.Pid)).Run() != nil {
		_ = leader.Kill() // Most likely it has ended by itself.
	}
	return nil
}
