// Package backend gives each trial a NetBox that holds its inventory: the fake,
// a real one at a URL, or a real one in Docker.
package backend

import (
	"context"
	"io"
	"time"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/exit"
	"vlanbench/internal/trace"
)

// Backend is the NetBox of a run. It is safe for concurrent use.
type Backend interface {
	// Start returns a NetBox that holds the inventory and nothing else. On a
	// Serial backend it waits until the last session is closed. Only the fake
	// takes its timestamps from now.
	Start(ctx context.Context, inventory *trace.Inventory, now func() time.Time) (rest.Session, error)
	// Version is NetBox's, as in "4.7.3".
	Version() string
	// Serial reports whether trials run one at a time.
	Serial() bool
	// Close removes all that the run created, even if ctx is cancelled.
	Close(ctx context.Context) error
}

// The targets that are no URL.
const (
	TargetFake   = "fake"
	TargetDocker = "docker"
)

// Options say which NetBox to use.
type Options struct {
	// Target is TargetFake (or ""), TargetDocker or a URL.
	Target string
	// Yes waives the question that Confirm asks before the first write.
	Yes     bool
	Confirm func(question string) (bool, error)
	// Log gets lines of progress.
	Log io.Writer
	// Inventories holds one inventory of each scenario, so that names can be
	// checked before any write. The fake does not need them.
	Inventories []*trace.Inventory
}

// Open makes the target ready for trials. Its errors carry exit codes.
func Open(_ context.Context, o Options) (Backend, error) {
	if o.Target == "" || o.Target == TargetFake {
		return Fake(), nil
	}
	return nil, exit.Errorf(exit.Usage, "--netbox takes only %s", TargetFake)
}
