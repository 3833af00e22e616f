//go:build !linux

package child

import "os"

// Idle is false, since only Linux tells what a process waits for.
func (p *Process) Idle(*os.File) bool { return false }
