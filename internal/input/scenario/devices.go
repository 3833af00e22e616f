package scenario

import (
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

const typeLAG = "lag"

// joinChassis makes a device the next member of its virtual chassis, if it has one. Unless the
// inventory says otherwise, the first member is the master.
func (net *network) joinChassis(device *object) {
	chassis := net.byRef[device.referent("virtual_chassis")]
	if chassis == nil {
		return
	}
	net.members[chassis.Ref] = append(net.members[chassis.Ref], device)
	position := len(net.members[chassis.Ref])
	if device.Object["vc_position"] == "" {
		device.Object["vc_position"] = world.Number(position)
	}
	if position == 1 && chassis.waiting["master"] == nil {
		chassis.Object["master"] = world.Number(device.ID)
	}
	if most := device.form.Field("vc_position").Max; position > most {
		device.at.Get("virtual_chassis").Errorf("virtual chassis %s has more than the %d members that NetBox takes", yamlfile.Quote(chassis.key()), most)
	}
}

// inStack finds a child of the parent or, failing that, of another member of its virtual chassis.
func (net *network) inStack(kind kinds.Path, parent *object, key string) []*object {
	for _, member := range append([]*object{parent}, net.members[parent.referent("virtual_chassis")]...) {
		if found := net.called(kind, key, member.ID); found != nil {
			return found
		}
	}
	return nil
}

// checkPorts reports what NetBox would refuse in objects that carry VLANs.
func (net *network) checkPorts(f *form) {
	for _, port := range net.ofKind[f.Path] {
		at := func(short string) yamlfile.Node {
			if port.at.Has(short) {
				return port.at.Get(short)
			}
			return port.at.Get(shortKeys[short])
		}
		mode := readMode(port.at)
		if mode != "" && port.Object[world.FieldTagged] != "" && !carriesTags(mode) {
			at("tagged").Errorf("NetBox takes tagged VLANs only with mode: tagged")
		} else if mode == world.Null && port.Object[world.FieldUntagged] != "" {
			at("untagged").Errorf("NetBox takes an untagged VLAN only on an interface with a mode")
		}
		switch lag := net.byRef[port.referent("lag")]; {
		case lag == nil:
		case lag.value("type").Plain() != typeLAG:
			at("lag").Errorf("%s needs \"type: lag\" to have members", yamlfile.Quote(lag.key()))
		case slices.Contains([]string{typeLAG, "virtual", "bridge"}, port.value("type").Plain()):
			at("lag").Errorf("an interface of type %s cannot be a member of a LAG", port.value("type").Plain())
		}
	}
}

// readMode gives Null for no mode, and "" for a wrong one.
func readMode(n yamlfile.Node) world.Value {
	if at := n.Get("mode"); at.Present() {
		return readChoice(world.FieldOf(kinds.Interfaces, world.FieldMode), at)
	}
	return world.Null
}

func carriesTags(mode world.Value) bool {
	return mode.Plain() == world.ModeTagged || mode.Plain() == world.ModeQinQ
}

// port resolves the "device", "interface" and optional "site" of n. Both results are nil if it cannot.
func (net *network) port(what string, n yamlfile.Node) (port, device *object) {
	deviceAt, portAt, siteAt := n.Need(what, "device"), n.Need(what, "interface"), n.Get("site")
	deviceName, name, siteName := deviceAt.Text(), portAt.Text(), siteAt.Text()
	if net.missing || n.Hopeless() || deviceName == "" || name == "" {
		return nil, nil
	}
	devices := net.called(kinds.Devices, deviceName, 0)
	if len(devices) == 0 {
		yamlfile.Unknown(deviceAt, "device", deviceName, net.keysOf(kinds.Devices, nil))
		return nil, nil
	}
	if siteName != "" {
		sites := net.called(kinds.Sites, siteName, 0)
		devices = slices.DeleteFunc(devices, func(d *object) bool { return sites == nil || d.referent("site") != sites[0].Ref })
	}
	if len(devices) == 0 {
		siteAt.Errorf("site %s has no device %s", yamlfile.Quote(siteName), yamlfile.Quote(deviceName))
		return nil, nil
	} else if len(devices) > 1 {
		deviceAt.Errorf("%d devices are named %s; add \"site\" to say which", len(devices), yamlfile.Quote(deviceName))
		return nil, nil
	}
	ports := net.called(kinds.Interfaces, name, devices[0].ID)
	if ports == nil {
		yamlfile.Unknown(portAt, "interface", name, net.keysOf(kinds.Interfaces, devices[0]))
		return nil, nil
	}
	return ports[0], devices[0]
}

// deviceWithPort finds the device of the one port with these names, or nil.
func (net *network) deviceWithPort(device, name string) *object {
	devices := net.called(kinds.Devices, device, 0)
	if len(devices) != 1 || net.called(kinds.Interfaces, name, devices[0].ID) == nil {
		return nil
	}
	return devices[0]
}

// requestedSite settles a VID that is named apart from any port, by the ports that the steps so far ask about.
type requestedSite struct {
	// device is one at their site, and nil unless there is exactly one such site.
	device  *object
	several bool
}

func (s *requestedSite) note(device *object) {
	switch {
	case device == nil || s.several:
	case s.device == nil:
		s.device = device
	case s.device.referent("site") != device.referent("site"):
		*s = requestedSite{several: true}
	}
}
