package run

import (
	"net/netip"
	"net/url"
	"strings"
)

func isLoopback(address string) bool {
	u, err := parseAddress(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost"
}

// WithoutSecrets drops the parts of an address that may hold a credential.
func WithoutSecrets(address string) string {
	u, err := parseAddress(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String(), "//")
}

func parseAddress(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "//" + address
	}
	return url.Parse(address)
}
