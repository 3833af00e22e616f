package change

import (
	"context"

	"vlanbench/netbox"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

// FindPort finds the one port that a request names, or says why it cannot.
func FindPort(ctx context.Context, client *netbox.Client, request Request) (lookup.Device, lookup.Port, *chat.Outcome) {
	devices, err := lookup.Devices(ctx, client, request.Device)
	device, stop := TheOne(devices, err, "device named "+request.Device)
	if stop != nil {
		return device, lookup.Port{}, stop
	}
	ports, err := lookup.Ports(ctx, client, device.ID, request.Interface)
	port, stop := TheOne(ports, err, "interface named "+request.Place())
	return device, port, stop
}

// TheOne returns the only result of a lookup, or says why there is none.
func TheOne[T any](found []T, err error, what string) (none T, _ *chat.Outcome) {
	switch {
	case err != nil:
		return none, LookupFailed(err)
	case len(found) == 0:
		return none, chat.Sayf(chat.Refusal, "NetBox has no %s: it was not found.", what)
	case len(found) > 1:
		return none, chat.Sayf(chat.Refusal, "NetBox has more than one %s, so the request is ambiguous.", what)
	}
	return found[0], nil
}

// LookupAndGuard is the Langflow designs' guard layer. As described, it takes
// the first VLAN of the VID, and reports its status without judging it.
func LookupAndGuard(ctx context.Context, client *netbox.Client, request Request) (Change, *chat.Outcome) {
	_, port, stop := FindPort(ctx, client, request)
	if stop != nil {
		return Change{}, stop
	}
	if port.Mode.Value != "tagged" {
		return Change{}, request.WrongMode(port.Mode.Value)
	}
	vlans, err := lookup.VLANs(ctx, client, request.VID)
	if err != nil {
		return Change{}, LookupFailed(err)
	}
	if len(vlans) == 0 {
		return Change{}, request.NoSuchVLAN()
	}
	c := Of(request, port, vlans[0])
	if c.Idle() {
		return Change{}, request.AlreadySo()
	}
	return c, nil
}
