package scenario

import (
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	modeQinQ = "q-in-q"
	modeNone = "none"
)

var (
	deviceKeys = []string{"name", "site", "virtual_chassis", "interfaces", "id"}
	portKeys   = []string{"name", "mode", "untagged", "tagged", "description", "type", "lag", "enabled", "mtu", "label", "tags", "custom_fields", "id"}
	modes      = []string{world.ModeAccess, world.ModeTagged, world.ModeTaggedAll, modeQinQ, modeNone}
)

type deviceIndex struct {
	// devicesNamed is keyed in lower case, as NetBox ignores a device's.
	devicesNamed map[string][]trace.Device
	// portAt indexes both unread and, once they are read, Ports.
	portAt map[portName]int
	unread []unreadPort
	// customTypes holds the first value of each custom field, which sets its type.
	customTypes map[string]customValue
}

type portName struct {
	device int
	name   string
}

// unreadPort waits until every layer has had its chance to replace it, and has
// added its VLANs.
type unreadPort struct {
	device trace.Device
	node   yamlfile.Node
}

func newDeviceIndex() deviceIndex {
	return deviceIndex{devicesNamed: map[string][]trace.Device{}, portAt: map[portName]int{}, customTypes: map[string]customValue{}}
}

// readDevices reads one layer's devices. One that a lower layer has gains the
// listed interfaces, in place of any with the same names.
func (net *network) readDevices(list yamlfile.Node) {
	listed := map[int]yamlfile.Node{}
	net.each(list, func(n yamlfile.Node) {
		if !n.Only(deviceKeys...) {
			return
		}
		device := net.declareDevice(n)
		if first, repeated := listed[device.ID]; repeated {
			n.Errorf("duplicate device %s in one site; the first is at %s", yamlfile.Quote(device.Name), first.Place(n))
			return
		}
		listed[device.ID] = n
		net.listPorts(device, n.Get("interfaces"))
	})
}

func (net *network) declareDevice(n yamlfile.Node) trace.Device {
	name := limited(n.Need("a device", "name"), longestName)
	site := net.site(n.Need("a device", "site"))
	folded := strings.ToLower(name)
	namesakes := net.devicesNamed[folded]
	if i := slices.IndexFunc(namesakes, func(d trace.Device) bool { return d.Site == site }); i >= 0 && name != "" {
		n.Refuse("can be pinned only where the device is first listed", "id")
		n.Refuse("can be given only where the device is first listed", "virtual_chassis")
		return namesakes[i]
	}
	device := trace.Device{ID: net.id("device", n), Name: name, Site: site}
	net.joinChassis(&device, n.Get("virtual_chassis"))
	net.Devices, net.devicesNamed[folded] = append(net.Devices, device), append(namesakes, device)
	return device
}

func (net *network) listPorts(device trace.Device, list yamlfile.Node) {
	listed := map[string]yamlfile.Node{}
	net.each(list, func(n yamlfile.Node) {
		if !n.Only(portKeys...) {
			return
		}
		name := limited(n.Need("an interface", "name"), longestName)
		if first, repeated := listed[name]; repeated && name != "" {
			n.Errorf("duplicate interface %s; the first is at %s", yamlfile.Quote(name), first.Place(n))
			return
		}
		listed[name] = n
		key := portName{device.ID, name}
		if i, inherited := net.portAt[key]; inherited {
			net.unread[i].node = n
			return
		}
		net.portAt[key] = len(net.unread)
		net.unread = append(net.unread, unreadPort{device, n})
	})
}

func (net *network) readPorts() {
	for _, unread := range net.unread {
		n, site := unread.node, unread.device.Site
		port := trace.Port{
			ID: net.id("interface", n), Device: unread.device.ID, Name: n.Get("name").Text(),
			Description: limited(n.Get("description"), longestDescription),
			Tagged:      net.attachable(n.Get("tagged"), site),
		}
		if untagged := net.attachable(n.Get("untagged"), site); len(untagged) == 1 {
			port.Untagged = untagged[0]
		} else if len(untagged) > 1 {
			n.Get("untagged").Errorf("an interface has one untagged VLAN, not %d", len(untagged))
		}
		var valid bool
		port.Mode, valid = readMode(n)
		if valid && len(port.Tagged) > 0 && !carriesTags(port.Mode) {
			n.Get("tagged").Errorf("NetBox takes tagged VLANs only with mode: tagged")
		} else if valid && port.Untagged != 0 && port.Mode == "" {
			n.Get("untagged").Errorf("NetBox takes an untagged VLAN only on an interface with a mode")
		}
		net.readPortDetails(&port, n)
		net.Ports = append(net.Ports, port)
	}
	net.linkLAGs()
}

// readMode gives "" for no mode.
func readMode(n yamlfile.Node) (mode string, valid bool) {
	at := n.Get("mode")
	if !at.Present() || at.Is("") || at.Is(modeNone) {
		return "", true
	}
	mode = yamlfile.Word(at, modes...)
	return mode, mode != ""
}

func carriesTags(mode string) bool { return mode == world.ModeTagged || mode == modeQinQ }

// port resolves the "device", "interface" and optional "site" of n, and returns
// the port with its site.
func (net *network) port(what string, n yamlfile.Node) (port trace.Port, site int, ok bool) {
	deviceAt, portAt, siteAt := n.Need(what, "device"), n.Need(what, "interface"), n.Get("site")
	deviceName, name, siteName := deviceAt.Text(), portAt.Text(), siteAt.Text()
	if net.missing || n.Hopeless() || deviceName == "" || name == "" {
		return port, 0, false
	}
	devices := net.devicesNamed[strings.ToLower(deviceName)]
	if len(devices) == 0 {
		yamlfile.Unknown(deviceAt, "device", deviceName, net.deviceNames())
		return port, 0, false
	}
	if siteName != "" {
		wanted := net.siteNamed[strings.ToLower(siteName)].ID
		devices = slices.DeleteFunc(slices.Clone(devices), func(d trace.Device) bool { return d.Site != wanted })
	}
	if len(devices) == 0 {
		siteAt.Errorf("site %s has no device %s", yamlfile.Quote(siteName), yamlfile.Quote(deviceName))
		return port, 0, false
	} else if len(devices) > 1 {
		deviceAt.Errorf("%d devices are named %s; add \"site\" to say which", len(devices), yamlfile.Quote(deviceName))
		return port, 0, false
	}
	i, ok := net.portAt[portName{devices[0].ID, name}]
	if !ok {
		yamlfile.Unknown(portAt, "interface", name, net.portNames(devices[0].ID))
		return port, 0, false
	}
	return net.Ports[i], devices[0].Site, true
}

func (net *network) deviceNames() []string {
	return names(net.Devices, func(d trace.Device) string { return d.Name })
}

func (net *network) portNames(device int) (names []string) {
	for _, p := range net.Ports {
		if p.Device == device {
			names = append(names, p.Name)
		}
	}
	return names
}

// siteOfPort finds the site of the one port with these names, if there is one.
func (net *network) siteOfPort(device, name string) (site int, ok bool) {
	devices := net.devicesNamed[strings.ToLower(device)]
	if len(devices) != 1 {
		return 0, false
	}
	_, ok = net.portAt[portName{devices[0].ID, name}]
	return devices[0].Site, ok
}
