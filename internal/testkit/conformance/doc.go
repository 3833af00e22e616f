// Package conformance holds the tests that send the same requests to the fake NetBox and to a real
// one, and compare the answers. They are skipped unless a real NetBox is named:
//
//	eval "$(scripts/netbox-local start)"
//	CONFORMANCE_URL=$NETBOX_URL CONFORMANCE_TOKEN=$NETBOX_TOKEN go test -count=1 ./internal/testkit/conformance
//
// The variables are the tests' own, so that a shell that is set up for a production NetBox never
// runs them by accident. The NetBox must be empty; the tests delete what they create.
// The flags -seed and -steps choose the random sequence.
package conformance
