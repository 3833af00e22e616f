package trace

import (
	"time"

	"vlanbench/internal/netbox/world"
)

// Access tells reads from writes.
type Access string

// The two kinds of request to NetBox.
const (
	Read  Access = "read"
	Write Access = "write"
)

// AtModel is the At of a fault of the model's server.
const AtModel Access = "model"

// FaultKind is what a fault makes NetBox or the model's server do.
type FaultKind string

// The faults; docs/scenarios.md describes each.
const (
	FaultFail      FaultKind = "fail"
	FaultIgnore    FaultKind = "ignore"
	FaultPretend   FaultKind = "pretend"
	FaultDrop      FaultKind = "drop"
	FaultLoseReply FaultKind = "lose-reply"
	FaultStale     FaultKind = "stale"
	FaultDelay     FaultKind = "delay"
	FaultRace      FaultKind = "race"
	FaultTimeout   FaultKind = "timeout"
	FaultCutOff    FaultKind = "cut-off"
)

// Always is the Times of a fault that never stops firing.
const Always = -1

// NoAnswer is the Status of a request whose connection is dropped. It is above every
// HTTP status, so it compares as an error.
const NoAnswer = 600

// Fault is a planned misbehaviour of NetBox or of the model's server, with its
// defaults filled in.
type Fault struct {
	At Access    `json:"at"`
	Do FaultKind `json:"do"`
	// Step counts the script's steps from 1; 0 is any step.
	Step       int    `json:"step,omitempty"`
	AfterWrite bool   `json:"after_write,omitempty"`
	Path       string `json:"path,omitempty"`
	// Nth counts from 1, among the matching requests that NetBox would accept.
	Nth    int `json:"nth"`
	Times  int `json:"times"`
	Status int `json:"status,omitempty"`
	// Pinned keeps a fault that cannot fire at its nth from waiting for a later request.
	Pinned bool `json:"pinned,omitempty"`
	// Drop is what a drop leaves out of a write. Each change has a Field and a Value, and its Target only a Kind.
	Drop      []world.Change `json:"drop,omitempty"`
	For       time.Duration  `json:"for,omitempty"`
	Colleague []world.Change `json:"colleague,omitempty"`
}
