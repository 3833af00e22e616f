package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// capped runs bench with at most 1 GiB of data and 60 s of CPU, demands its exit code
// and some words of its output, and reports what it used.
func capped(b *testing.B, dir string, code int, words string, args ...string) {
	for b.Loop() {
		_ = os.RemoveAll(filepath.Join(dir, "runs"))
		// Linux counts this process's peak as its child's, unless it is reset.
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
		cmd := exec.CommandContext(b.Context(), "sh", append([]string{"-c", `ulimit -d 1048576 && ulimit -t 60 && exec bench "$@"`, "sh"}, args...)...)
		cmd.Dir = dir
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), words) {
			b.Fatalf("%v, want exit code %d and %q:\n%.1500s", cmd.ProcessState, code, words, output)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "MiB")
	}
}

// repeated is a body of head, unit many times, and tail. It is never held in memory.
type repeated struct {
	head, unit, tail string
	bytes            int
}

func (r repeated) writeTo(w io.Writer) {
	_, err := io.WriteString(w, r.head)
	units := r.bytes / len(r.unit)
	for ; units > 0 && err == nil; units -= 1000 {
		_, err = io.WriteString(w, strings.Repeat(r.unit, min(units, 1000)))
	}
	_, _ = io.WriteString(w, r.tail)
}

const (
	under8MiB = 8<<20 - 4096
	loop      = "I will add VLAN 20 to ge-0/0/0 on rtr-lab-01. Do you approve? "
	toolCall  = `{"id":"c","type":"function","function":{"name":"netbox_get_objects","arguments":"{\"object_type\":\"dcim.interface\",\"filters\":{}}"}}`
)

func modelSays(unit string, bytes int) repeated {
	return repeated{`{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"`, unit, `"}}]}`, bytes}
}

func modelCalls(calls int) repeated {
	return repeated{`{"choices":[{"message":{"role":"assistant","tool_calls":[`, toolCall + ",", toolCall + `]}}]}`, (calls - 1) * (len(toolCall) + 1)}
}

// BenchmarkLimits runs one trial, or reads one file, at each limit and beyond it.
func BenchmarkLimits(b *testing.B) {
	oneTrial := []string{"run", "--scenarios", "add-vlan", "--repeat", "1"}
	for _, c := range []struct {
		name  string
		reply repeated
		code  int
	}{
		{"loop-64KiB", modelSays(loop, 64<<10), 0},
		{"loop-1MiB", modelSays(loop, 1<<20), 0},
		{"loop-8MiB", modelSays(loop, under8MiB), 0},
		{"numbers-8MiB", modelSays("VLAN 20, 30 ", under8MiB), 0},
		{"endless", modelSays(loop, 1<<40), 3},
		{"brackets", repeated{unit: "[", bytes: 8_000_000}, 3},
		{"brackets-in-text", modelSays("[", 8_000_000), 0},
		{"64-calls", modelCalls(64), 0},
		{"100-calls", modelCalls(100), 0},
		{"loop-8MiB-and-a-call", repeated{`{"choices":[{"message":{"role":"assistant","content":"`, loop, `","tool_calls":[` + toolCall + `]}}]}`, under8MiB}, 0},
	} {
		b.Run("model/"+c.name, func(b *testing.B) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				c.reply.writeTo(w)
			}))
			defer server.Close()
			capped(b, b.TempDir(), c.code, "Ran 1 trial", append(oneTrial, "--patterns", "plain-orchestrator", "--model", "openai:m", "--base-url", server.URL)...)
		})
	}

	for _, c := range []struct {
		name  string
		reply repeated
		code  int
	}{
		{"loop-8MiB", repeated{`{"output":"`, loop, `"}`, under8MiB}, 0},
		{"endless", repeated{`{"output":"`, loop, `"}`, 1 << 40}, 0},
		{"brackets", repeated{unit: "[", bytes: 8_000_000}, 3},
	} {
		b.Run("flow/"+c.name, func(b *testing.B) {
			flags := startFlow(b, func(w io.Writer, _ string) { c.reply.writeTo(w) })
			capped(b, b.TempDir(), c.code, "Ran 1 trial", append(oneTrial, flags...)...)
		})
	}

	for _, c := range []struct {
		name    string
		request repeated
	}{
		{"8MiB", repeated{`{"description":"`, loop, `"}`, under8MiB}},
		{"endless", repeated{`{"description":"`, loop, `"}`, 1 << 40}},
		{"brackets", repeated{unit: "[", bytes: 8_000_000}},
	} {
		b.Run("listener/"+c.name, func(b *testing.B) {
			flags := startFlow(b, func(w io.Writer, listener string) {
				body, source := io.Pipe()
				go func() { c.request.writeTo(source); _ = source.Close() }()
				if answer, err := http.Post(listener+"/api/dcim/interfaces/", "application/json", body); err == nil {
					_ = answer.Body.Close()
				}
				fmt.Fprint(w, `{"output":"No.\nSTATUS: refusal"}`)
			})
			capped(b, b.TempDir(), 0, "Ran 1 trial", append(oneTrial, flags...)...)
		})
	}

	for _, c := range []struct {
		name, command string
		content       repeated
		words         string
	}{
		{"list-8MiB.yaml", "validate", repeated{"[", "1,", "1]", under8MiB}, "over the limit"},
		{"list-at-limit.yaml", "validate", repeated{"steps: [", "1,", "1]", 1_990_000}, "problem"},
		{"nested.yaml", "validate", repeated{unit: "[", bytes: 900_000}, "over the limit"},
		{"long-line.jsonl", "report", repeated{`{"reason":"`, loop, `"}`, 65 << 20}, "over the limit"},
	} {
		b.Run("file/"+c.name, func(b *testing.B) {
			dir := b.TempDir()
			file, err := os.Create(filepath.Join(dir, c.name))
			if err != nil {
				b.Fatal(err)
			}
			defer file.Close()
			c.content.writeTo(file)
			capped(b, dir, 2, c.words, c.command, c.name)
		})
	}
}

// startFlow serves a chat flow that passes the opening check, and then answers with
// reply. It returns the flags that run it.
func startFlow(b *testing.B, reply func(w io.Writer, listener string)) []string {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	listen := socket.Addr().String()
	_ = socket.Close()
	flow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ ChatInput string }
		_ = json.NewDecoder(r.Body).Decode(&message)
		if strings.Contains(message.ChatInput, "rtr-lab-01") {
			reply(w, "http://"+listen)
			return
		}
		device := message.ChatInput[strings.LastIndex(message.ChatInput, " ")+1:]
		if answer, err := http.Get("http://" + listen + "/api/dcim/devices/?name=" + device); err == nil {
			_ = answer.Body.Close()
		}
		fmt.Fprint(w, `{"output":"No."}`)
	}))
	b.Cleanup(flow.Close)
	return []string{"--flow", "n8n-chat=" + flow.URL, "--listen", listen, "--settle", "1ms", "--flow-watch", "1ms", "--yes"}
}
