package conformance

import (
	"os"
	"strings"
	"testing"
)

// TestFixedRequests sends testdata/requests.txt, in order.
func TestFixedRequests(t *testing.T) {
	p := newPair(t)
	text, err := os.ReadFile("testdata/requests.txt")
	if err != nil {
		t.Fatal(err)
	}
	statuses := map[int]int{}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		method, rest, _ := strings.Cut(line, " ")
		method, ifMatch, _ := strings.Cut(method, ":")
		target, body, _ := strings.Cut(rest, " ")
		answer, _ := p.compare(t, request{method: method, target: target, body: body, ifMatch: ifMatch})
		statuses[answer.Status]++
	}
	t.Logf("answers by status: %v", statuses)
}
