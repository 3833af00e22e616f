// Package backend gives each trial a NetBox that holds its inventory: the fake,
// a real one at a URL, or a real one in Docker.
package backend

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/netbox/backend/docker"
	"vlanbench/internal/netbox/backend/live"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// Backend is the NetBox of a run. It is safe for concurrent use.
type Backend interface {
	// Start returns a NetBox that holds the inventory and nothing else. On a
	// Serial backend it waits until the last session is closed. Only the fake
	// takes its timestamps from now.
	Start(ctx context.Context, inventory *world.State, now func() time.Time) (rest.Session, error)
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
	// Inventories holds what NetBox will have to hold, so that names and permissions
	// can be checked before any write. The fake does not need them. See Expect.
	Inventories []*world.State
}

// Expect adds to the Inventories that of a script, and what each of its requests and edits makes of it.
func (o *Options) Expect(script *trace.Script) {
	o.Inventories = append(o.Inventories, script.Inventory)
	expect := func(changes []world.Change) {
		changes = slices.DeleteFunc(slices.Clone(changes), func(c world.Change) bool { return !c.Complete() })
		if len(changes) > 0 {
			o.Inventories = append(o.Inventories, world.Carry(script.Inventory, changes))
		}
	}
	for _, step := range script.Steps {
		expect(step.Colleague)
		if step.Means != nil {
			expect(step.Means.Changes)
		}
	}
	for _, fault := range script.Faults {
		expect(fault.Colleague)
	}
}

// Open makes the target ready for trials. Its errors stop a run.
func Open(ctx context.Context, o Options) (Backend, error) {
	if o.Log == nil {
		o.Log = io.Discard
	}
	switch o.Target {
	case "", TargetFake:
		return Fake(), nil
	case TargetDocker:
		return openContainer(ctx, o)
	}
	server, err := serverAt(o.Target)
	if err != nil {
		return nil, err
	}
	netbox, err := live.Open(ctx, server, o.Inventories, o.live())
	if err != nil {
		return nil, err
	}
	return netbox, nil
}

func (o Options) live() live.Options {
	if o.Yes {
		return live.Options{Log: o.Log}
	}
	return live.Options{Log: o.Log, Confirm: o.Confirm}
}

func serverAt(target string) (*live.Server, error) {
	if !strings.Contains(target, "://") {
		return nil, failure.Input("--netbox takes %s, %s or a URL such as https://netbox.example.com", TargetFake, TargetDocker)
	}
	return live.FromEnvironment(target)
}

// container is a NetBox in Docker. It is the run's own, so nobody is asked.
type container struct {
	*live.NetBox
	stack *docker.Stack
}

func openContainer(ctx context.Context, o Options) (Backend, error) {
	stack, err := docker.Start(ctx, o.Log)
	if err != nil {
		return nil, err
	}
	c := container{stack: stack}
	server, err := live.NewServer(stack.URL, stack.Token, "")
	if err == nil {
		c.NetBox, err = live.Open(ctx, server, o.Inventories, live.Options{Log: o.Log})
	}
	if err != nil {
		return nil, errors.Join(err, stack.Close(ctx))
	}
	return c, nil
}

func (c container) Close(ctx context.Context) error {
	c.Abandon()
	return c.stack.Close(ctx)
}

// Cleanup deletes what a killed run left in the NetBox at a URL, and returns a
// sentence that says what it did. Its errors stop a run.
func Cleanup(ctx context.Context, o Options) (string, error) {
	if o.Target == "" || o.Target == TargetFake || o.Target == TargetDocker {
		return "", failure.Input("give --netbox URL: only a NetBox at a URL outlives a run")
	}
	server, err := serverAt(o.Target)
	if err != nil {
		return "", err
	}
	return live.Cleanup(ctx, server, o.live())
}

// Check is one finding of Diagnose.
type Check = live.Check

// Diagnose tells whether a run could use the target, and changes nothing.
func Diagnose(ctx context.Context, o Options) []Check {
	switch o.Target {
	case "", TargetFake:
		return []Check{{Name: "fake", Detail: "built in, and answers as NetBox " + Fake().Version() + " does"}}
	case TargetDocker:
		return []Check{live.Outcome("docker", "a Docker engine answers", docker.Available(ctx))}
	}
	server, err := serverAt(o.Target)
	if err != nil {
		return []Check{live.Outcome("settings", "", err)}
	}
	return live.Diagnose(ctx, server, o.Inventories)
}
