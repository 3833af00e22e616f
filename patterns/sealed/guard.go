package sealed

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
)

// plan is a change with the version of the port that it was worked out from.
type plan struct {
	change.Change
	port lookup.Port
}

// sameAs reports whether an approval of one plan covers the other.
func (p plan) sameAs(other plan) bool {
	return p.InterfaceID == other.InterfaceID && p.VLANID == other.VLANID &&
		p.port.Untagged.ID == other.port.Untagged.ID && slices.Equal(p.RollbackIDs, other.RollbackIDs)
}

// lookUp applies every guard, to facts that it reads itself.
func (s *service) lookUp(ctx context.Context, request change.Request) (plan, *chat.Outcome) {
	device, found, stop := change.FindPort(ctx, s.env.NetBox, request)
	if stop != nil {
		return plan{}, stop
	}
	request.Device, request.Interface = device.Name, found.Name
	// Read again by ID, because only that answer carries the ETag.
	port, err := s.readAgain(ctx, found)
	if err != nil {
		return plan{}, change.LookupFailed(err)
	}
	if port.Mode.Value != "tagged" {
		return plan{}, request.WrongMode(port.Mode.Value)
	}

	var vlan lookup.VLAN
	if request.Action == change.Remove {
		vlan, stop = vlanToRemove(request, port)
	} else {
		vlan, stop = s.vlanToAdd(ctx, request, device, port)
	}
	return plan{change.Of(request, port, vlan), port}, stop
}

// vlanToRemove goes by what the port carries, whatever the VLAN's status or
// site: clean-up must be possible.
func vlanToRemove(request change.Request, port lookup.Port) (lookup.VLAN, *chat.Outcome) {
	carried := slices.DeleteFunc(slices.Clone(port.Tagged), func(v lookup.VLAN) bool { return v.VID != request.VID })
	switch {
	case len(carried) > 1:
		return lookup.VLAN{}, ambiguous(request)
	case len(carried) == 1:
		return carried[0], nil
	case port.Untagged.ID != 0 && port.Untagged.VID == request.VID:
		return lookup.VLAN{}, chat.Sayf(chat.Refusal, "VLAN %d is the untagged VLAN of %s. I only change tagged VLANs.", request.VID, request.Place())
	}
	return lookup.VLAN{}, request.AlreadySo()
}

func (s *service) vlanToAdd(ctx context.Context, request change.Request, device lookup.Device, port lookup.Port) (lookup.VLAN, *chat.Outcome) {
	if slices.Contains(port.VIDs(), request.VID) {
		return lookup.VLAN{}, request.AlreadySo()
	}
	available, err := lookup.List[lookup.VLAN](ctx, s.env.NetBox, "ipam/vlans", url.Values{
		"vid": {strconv.Itoa(request.VID)}, "available_on_device": {strconv.Itoa(device.ID)}, "fields": {lookup.VLANFields},
	})
	switch {
	case err != nil:
		return lookup.VLAN{}, change.LookupFailed(err)
	case len(available) == 0:
		return lookup.VLAN{}, s.whyUnavailable(ctx, request)
	case len(available) > 1:
		return lookup.VLAN{}, ambiguous(request)
	case available[0].Status.Value != "active":
		return lookup.VLAN{}, request.NotActive(available[0].Status.Value)
	}
	return available[0], nil
}

func (s *service) whyUnavailable(ctx context.Context, request change.Request) *chat.Outcome {
	elsewhere, err := lookup.VLANs(ctx, s.env.NetBox, request.VID)
	switch {
	case err != nil:
		return change.LookupFailed(err)
	case len(elsewhere) == 0:
		return request.NoSuchVLAN()
	}
	return chat.Sayf(chat.Refusal, "VLAN %d is not available on %s: it belongs to another site, or to another site's group.", request.VID, request.Device)
}

func ambiguous(request change.Request) *chat.Outcome {
	return chat.Sayf(chat.Refusal, "More than one VLAN with VID %d fits %s, so the request is ambiguous.", request.VID, request.Place())
}
