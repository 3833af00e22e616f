package conformance

import (
	"os"
	"strings"
	"testing"
)

// TestFixedRequests seeds once, since that is the slow part. Each step starts from the state that the last one left.
func TestFixedRequests(t *testing.T) {
	p := newPair(t)
	t.Run("schema", p.testSchema)
	t.Run("graphql-schema", p.testGraphQLSchema)
	t.Run("options", p.testOptions)
	t.Run("indexes", p.testIndexes)
	t.Run("requests", func(t *testing.T) { p.sendFile(t, "testdata/requests.txt") })
	t.Run("graphql", func(t *testing.T) { p.sendFile(t, "testdata/graphql.txt") })
	t.Run("writes", func(t *testing.T) { p.sendFile(t, "testdata/writes.txt") })
}

// sendFile sends a file's requests in order.
func (p *pair) sendFile(t *testing.T, path string) {
	text, err := os.ReadFile(path)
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
		r := request{method: method, target: target, body: body, ifMatch: ifMatch}
		if method == "GRAPHQL" {
			r = graphQLRequest(rest)
		}
		answer, _ := p.compare(t, r)
		statuses[answer.Status]++
	}
	t.Logf("answers by status: %v", statuses)
}
