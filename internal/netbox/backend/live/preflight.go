package live

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/failure"
)

// version proves that the address is a NetBox's and that it takes the token.
// Each error names its cure.
func (s *Server) version(ctx context.Context) (string, error) {
	answer, err := s.do(ctx, rest.Request{Method: http.MethodGet, Path: rest.StatusPath})
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "", failure.Service("%w; for a private CA, set %s to its PEM file", err, CAVariable)
	}
	if err != nil {
		return "", failure.Service("%w; check the URL, and that NetBox is running", err)
	}
	version := gjson.GetBytes(answer.Body, "netbox-version").Str
	switch detail := gjson.GetBytes(answer.Body, "detail").Str; {
	case answer.OK() && version != "":
		return version, nil
	case answer.Status == http.StatusForbidden && detail != "":
		return "", failure.Service("NetBox at %s refuses the token (%s); set %s to a valid one, which for v2 is the whole of nbt_KEY.TOKEN",
			s, detail, TokenVariable)
	case answer.Status/100 == 3:
		to, _, _ := strings.Cut(answer.Header.Get("Location"), "?")
		return "", failure.Service("%s redirects to %s; give the URL at which NetBox's API answers directly", s, to)
	case answer.Status/100 == 5:
		return "", failure.Service("%s answers with status %d; check that NetBox and its database are running", s, answer.Status)
	}
	return "", failure.Service("%s%s answers with status %d and not as NetBox does; give the URL of NetBox's home page, with its base path if it has one",
		s, rest.StatusPath, answer.Status)
}

// versionWarning is "" for the release that the fake copies.
func versionWarning(version string) string {
	switch {
	case !hasETags(version):
		return "NetBox " + version + " has no ETags, so no agent can stop a racing edit; use 4.7 for results that match the fake's"
	case !strings.HasPrefix(version, "4.7."):
		return "NetBox " + version + " has not been tested; results may differ from those on 4.7"
	}
	return ""
}

// hasETags takes a version that cannot be read for a recent one.
func hasETags(version string) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return err != nil || major > 4 || major == 4 && minor >= 6
}

// neededKinds lists the held kinds of which an inventory has an object, and those of the run's own objects.
func neededKinds(inventories []*world.State) (paths []kinds.Path) {
	for _, kind := range slices.Backward(heldKinds()) {
		if slices.ContainsFunc(inventories, func(inventory *world.State) bool { return len(inventory.All(kind.Path)) > 0 }) {
			paths = append(paths, kind.Path)
		}
	}
	if slices.ContainsFunc(paths, needsGlobalVRF) && !slices.Contains(paths, kinds.VRFs) {
		paths = append(paths, kinds.VRFs)
	}
	return append(paths, kinds.Tags)
}

// checkPermissions tries every method on an ID that no object has. NetBox tests
// the permission first, so 403 means that it is missing, and nothing is changed.
func (s *Server) checkPermissions(ctx context.Context, inventories []*world.State) error {
	actions := []struct{ method, name string }{
		{http.MethodGet, "view"}, {http.MethodPost, "add"}, {http.MethodPatch, "change"}, {http.MethodDelete, "delete"},
	}
	var missing []string
	for _, kind := range neededKinds(inventories) {
		var denied []string
		for _, action := range actions {
			answer, err := s.do(ctx, rest.Request{Method: action.method, Path: kind.Object(0)})
			if err != nil {
				return err
			}
			if answer.Status == http.StatusForbidden {
				denied = append(denied, action.name)
			}
		}
		if denied != nil {
			missing = append(missing, strings.Join(denied, "/")+" "+string(kind))
		}
	}
	if missing != nil {
		return failure.Service("the token may not %s; tick \"Write enabled\" on the token, and give its user these permissions",
			strings.Join(missing, ", "))
	}
	return nil
}

func isMarked(object gjson.Result) bool { return object.Get(`tags.#(slug=="` + mark + `")`).Exists() }

// Check is one finding of Diagnose.
type Check struct {
	Name string
	// Detail says what was found and, unless all is well, the cure.
	Detail          string
	Warning, Failed bool
}

// Diagnose tells whether a run could use the server. It changes nothing.
func Diagnose(ctx context.Context, s *Server, inventories []*world.State) []Check {
	version, err := s.version(ctx)
	checks := []Check{Outcome("connection", fmt.Sprintf("%s answers and accepts the token", s), err)}
	if err != nil {
		return checks
	}
	if warning := versionWarning(version); warning != "" {
		checks = append(checks, Check{Name: "version", Detail: warning, Warning: true})
	} else {
		checks = append(checks, Check{Name: "version", Detail: version})
	}
	err = s.checkPermissions(ctx, inventories)
	if checks = append(checks, Outcome("permissions", "the token may create, change and delete what a run needs", err)); err != nil {
		return checks
	}
	checks = append(checks, Outcome("names", "no object has a name that a scenario needs", checkNames(ctx, s, inventories)))
	tag, err := findTag(ctx, s)
	if tag.Exists() {
		return append(checks, Check{Name: "other runs", Warning: true,
			Detail: fmt.Sprintf("a run is using this NetBox, or was killed; if so, run `bench cleanup --netbox %s`", s)})
	}
	return append(checks, Outcome("other runs", "none", err))
}

// Outcome is a check that failed with err or, if that is nil, found success.
func Outcome(name, success string, err error) Check {
	if err != nil {
		return Check{Name: name, Detail: err.Error(), Failed: true}
	}
	return Check{Name: name, Detail: success}
}
