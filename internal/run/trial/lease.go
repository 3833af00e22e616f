package trial

import (
	"context"

	"vlanbench/patterns"
)

// Lease is one trial's use of a flow, which runs in another process and may go
// on working after its last reply.
type Lease interface {
	// Start stands in for the pattern's.
	Start(patterns.Env) (patterns.Conversation, error)
	// OnReply names a function to call as each reply arrives, before the flow has fallen silent.
	OnReply(func())
	// Watch is called after the last turn. It frees the flow for the next trial,
	// and returns once no late request is expected. If a request could not be
	// placed for sure, doubt says why.
	Watch(context.Context) (doubt string)
	// Release is called when the trial is over, whether or not it started.
	Release()
}
