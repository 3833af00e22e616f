package child

import (
	"errors"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func shellCommand(line string) *exec.Cmd {
	command := exec.Command("cmd")
	// cmd has quoting rules of its own, so the line goes to it untouched.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	return command
}

// startTree starts the command in a job object, whose processes Windows kills when its
// handle is closed: by the result, or by bench's end.
func startTree(command *exec.Cmd) (tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{}, err
	}
	end := sync.OnceValue(func() error { return windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return tree{}, errors.Join(err, end())
	}
	var assigned error
	err = command.Process.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err = errors.Join(err, assigned); err != nil {
		return tree{}, errors.Join(err, command.Process.Kill(), end())
	}
	return tree{end: end, endGroup: func() { _ = end() }}, nil // Stop returns the same error.
}
