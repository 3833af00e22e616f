package fakenetbox

import (
	"net/http"

	"vlanbench/internal/netbox/kinds"
)

// readOnly serves an object that belongs to no collection.
func readOnly(fields func(*encoder)) func(*request) *response {
	return func(r *request) *response {
		if r.Method == http.MethodOptions {
			return describeView(r.URL.Path, "GET, HEAD, OPTIONS", nil)
		}
		if !r.reads() {
			return r.methodNotAllowed()
		}
		e := r.encoder()
		e.object(fields)
		return &response{status: http.StatusOK, body: e.buf}
	}
}

// encodeRoot writes "/api/", which clients such as pynetbox fetch for its API-Version header.
func encodeRoot(e *encoder) {
	for _, app := range []string{
		"circuits", "core", "dcim", "extras", "ipam", "plugins", "status", "tenancy", "users", "virtualization", "vpn", "wireless",
	} {
		e.string(app, e.baseURL+"/api/"+app+"/")
	}
}

func encodeStatus(e *encoder) {
	e.string("django-version", "6.1.2")
	e.string("hostname", "netbox")
	e.fixed("{}", "installed_apps")
	e.string("netbox-version", Version)
	e.string("netbox-full-version", Version)
	e.fixed("{}", "plugins")
	e.string("python-version", pythonVersion)
	e.int("rq-workers-running", 0)
}

// encodeUser writes the one user, to whom every token belongs.
func encodeUser(e *encoder) {
	encodeUserWith(e, false)
}

func encodeUserWith(e *encoder, displayURL bool) {
	e.int("id", userID)
	e.key("url")
	e.url("/api/", kinds.Users, userID)
	if displayURL {
		e.key("display_url")
		e.url("/", kinds.Users, userID)
	}
	e.string("display", userName)
	e.string("username", userName)
}

func encodeAccount(e *encoder) {
	encodeUserWith(e, true)
	e.fixed(`""`, "first_name", "last_name", "email")
	e.fixed("true", "is_active")
	e.string("date_joined", "2026-01-01T00:00:00Z")
	e.fixed("null", "last_login")
	e.fixed("[]", "groups", "permissions")
}

// appIndex writes a page like "/api/dcim/".
func appIndex(app kinds.App) func(*encoder) {
	return func(e *encoder) {
		for _, name := range app.Collections {
			e.string(name, e.baseURL+kinds.Path(app.Name+"/"+name).List())
		}
	}
}
