package child

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Idle reports whether the command, and all that it has started, can do nothing until more comes
// through the pipe of which input is one end. It is false wherever that is not certain.
func (p *Process) Idle(input *os.File) bool {
	pipe, err := input.Stat()
	if err != nil {
		return false
	}
	members := p.members()
	busy := func(pid string) bool { return !waits(filepath.Join("/proc", pid), pipe) }
	// One may have forked between the list and the look at it.
	return members != nil && !slices.ContainsFunc(members, busy) && slices.Equal(members, p.members())
}

// members lists the processes that have the command's session or marker, and their descendants.
func (p *Process) members() (pids []string) {
	folders, _ := filepath.Glob("/proc/[0-9]*") // The pattern is well formed.
	children := map[string][]string{}
	for _, folder := range folders {
		// The state, parent, group and session follow the name, which may hold anything.
		stat, _ := os.ReadFile(folder + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 4 {
			continue // It has just ended.
		}
		environment, _ := os.ReadFile(folder + "/environ")
		if pid := filepath.Base(folder); fields[3] == strconv.Itoa(p.pid) || bytes.Contains(environment, []byte(p.tree.marker)) {
			pids = append(pids, pid)
		} else {
			children[fields[1]] = append(children[fields[1]], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

// waits reports whether a process has one thread and no timer, and is blocked on the pipe or on a child.
func waits(folder string, pipe os.FileInfo) bool {
	// The call comes first, since a process that is blocked in it starts no thread or timer afterwards.
	var call, argument int
	text, _ := os.ReadFile(folder + "/syscall")
	if _, err := fmt.Sscanf(string(text), "%d %v", &call, &argument); err != nil && call != syscall.SYS_WAIT4 {
		return false
	}
	source, err := os.Stat(fmt.Sprintf("%s/fd/%d", folder, argument))
	if call != syscall.SYS_WAIT4 && (call != syscall.SYS_READ || err != nil || !os.SameFile(source, pipe)) {
		return false
	}
	var caught uint64
	status, _ := os.ReadFile(folder + "/status")
	_, mask, _ := strings.Cut(string(status), "\nSigCgt:")
	if _, err := fmt.Sscanf(mask, "%x", &caught); err != nil || caught&(1<<(syscall.SIGALRM-1)) != 0 {
		return false
	}
	timers, err := os.ReadFile(folder + "/timers")
	return err == nil && len(timers) == 0 && bytes.Contains(status, []byte("\nThreads:\t1\n"))
}
