package kinds

// App is a group of collections, such as "dcim".
type App struct {
	Name        string
	Collections []string
}

// Apps lists every collection that NetBox has, modelled or not, in the order of its own index pages.
func Apps() []App { return apps }

var apps = []App{
	{"circuits", []string{
		"circuit-group-assignments", "circuit-groups", "circuit-terminations", "circuit-types", "circuits", "provider-accounts",
		"provider-networks", "providers", "virtual-circuit-terminations", "virtual-circuit-types", "virtual-circuits",
	}},
	{"core", []string{
		"background-queues", "background-tasks", "background-workers", "data-files", "data-sources", "jobs", "object-changes",
		"object-types",
	}},
	{"dcim", []string{
		"cable-bundles", "cable-terminations", "cables", "connected-device", "console-port-templates", "console-ports",
		"console-server-port-templates", "console-server-ports", "cooling-feeds", "cooling-intake-templates", "cooling-intakes",
		"cooling-outflow-templates", "cooling-outflows", "cooling-sources", "device-bay-templates", "device-bays",
		"device-roles", "device-types", "devices", "front-port-templates", "front-ports", "interface-templates", "interfaces",
		"inventory-item-roles", "inventory-item-templates", "inventory-items", "locations", "mac-addresses", "manufacturers",
		"module-bay-templates", "module-bay-types", "module-bays", "module-type-profiles", "module-types", "modules",
		"platforms", "power-feeds", "power-outlet-templates", "power-outlets", "power-panels", "power-port-templates",
		"power-ports", "rack-groups", "rack-reservations", "rack-roles", "rack-types", "racks", "rear-port-templates",
		"rear-ports", "regions", "site-groups", "sites", "virtual-chassis", "virtual-device-contexts",
	}},
	{"extras", []string{
		"bookmarks", "config-context-profiles", "config-contexts", "config-templates", "custom-field-choice-sets",
		"custom-fields", "custom-links", "event-rules", "export-templates", "image-attachments", "journal-entries",
		"notification-groups", "notifications", "saved-filters", "scripts", "scripts/upload", "subscriptions", "table-configs",
		"tagged-objects", "tags", "webhooks",
	}},
	{"ipam", []string{
		"aggregates", "asn-ranges", "asns", "fhrp-group-assignments", "fhrp-groups", "ip-addresses", "ip-ranges", "prefixes",
		"rirs", "roles", "route-targets", "service-templates", "services", "vlan-groups", "vlan-translation-policies",
		"vlan-translation-rules", "vlans", "vrfs",
	}},
	{"tenancy", []string{
		"contact-assignments", "contact-groups", "contact-roles", "contacts", "tenant-groups", "tenants",
	}},
	{"users", []string{
		"config", "groups", "owner-groups", "owners", "permissions", "tokens", "users",
	}},
	{"virtualization", []string{
		"cluster-groups", "cluster-types", "clusters", "interfaces", "virtual-disks", "virtual-machine-types",
		"virtual-machines",
	}},
	{"vpn", []string{
		"ike-policies", "ike-proposals", "ipsec-policies", "ipsec-profiles", "ipsec-proposals", "l2vpn-terminations", "l2vpns",
		"tunnel-groups", "tunnel-terminations", "tunnels",
	}},
	{"wireless", []string{
		"wireless-lan-groups", "wireless-lans", "wireless-links",
	}},
}
