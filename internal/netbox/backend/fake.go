package backend

import (
	"context"
	"time"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/backend/memory"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
)

// Fake returns the backend that gives every trial an in-memory NetBox.
func Fake() Backend { return fake{} }

// FakeWithoutETags is Fake as NetBox before 4.6 would be: it sends no ETag and
// ignores If-Match.
func FakeWithoutETags() Backend { return fake{noETags: true} }

type fake struct{ noETags bool }

func (fake) Version() string             { return fakenetbox.Version }
func (fake) Serial() bool                { return false }
func (fake) Close(context.Context) error { return nil }

func (f fake) Start(_ context.Context, inventory *world.State, now func() time.Time) (rest.Session, error) {
	netbox, err := memory.New(inventory, memory.Options{Now: now, NoETags: f.noETags})
	if err != nil {
		return nil, err
	}
	return netbox, nil
}
