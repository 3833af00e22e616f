package child

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestACommandIsIdleOnlyIfNothingButInputCanWakeIt(t *testing.T) {
	if _, err := os.ReadFile("/proc/self/timers"); err != nil {
		t.Skip("this kernel does not list timers")
	}
	for line, want := range map[string]bool{
		"echo ready; read -r _":                                true,
		"echo ready; sh -c 'read -r _'; true":                  true,
		"echo ready; sleep 60":                                 false,
		"sleep 60 & echo ready; read -r _":                     false,
		"(setsid sleep 60 &); echo ready; read -r _":           false,
		"env -i setsid sleep 60 & echo ready; read -r _":       false,
		"trap 'echo late' ALRM; echo ready; read -r _":         false,
		"echo ready; { read -r _; echo; } | { read -r _; :; }": false,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			theirs, input, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer theirs.Close()
			defer input.Close()
			p, err := Start(Command{Line: line, Stdin: theirs})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = p.Stop() }()
			for !strings.Contains(p.Output(), "ready") {
				time.Sleep(10 * time.Millisecond)
			}
			idle := false
			for try := 0; !idle && (try < 5 || want && try < 1000); try++ {
				time.Sleep(10 * time.Millisecond)
				idle = p.Idle(input)
			}
			if idle != want {
				t.Errorf("idle is %t", idle)
			}
		})
	}
}
