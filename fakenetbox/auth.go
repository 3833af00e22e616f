package fakenetbox

import (
	"net/http"
	"strings"
)

// authorize returns nil for a request that may go on. NetBox refuses with 403, never with 401.
func (r *request) authorize() *response {
	full, readOnly := r.server.options.Token, r.server.options.ReadOnlyToken
	if full == "" && readOnly == "" {
		return nil
	}
	var reason string
	switch words := strings.Fields(r.Header.Get("Authorization")); {
	case len(words) == 0 || !strings.EqualFold(words[0], "Token") && !strings.EqualFold(words[0], "Bearer"):
		reason = "Authentication credentials were not provided."
	case len(words) != 2:
		reason = `Invalid authorization header: Must be in the form "Bearer <key>.<token>" or "Token <token>"`
	case words[1] == full, words[1] == readOnly && (r.reads() || r.Method == http.MethodOptions || r.URL.Path == graphQLPath):
		return nil
	case words[1] == readOnly:
		reason = "You do not have permission to perform this action."
	case !strings.HasPrefix(words[1], "nbt_"):
		reason = "Invalid v1 token"
	case !strings.Contains(words[1], "."):
		reason = "Invalid authorization header: Could not parse key from v2 token. Did you mean to use 'Token' instead of 'Bearer'?"
	default:
		reason = "Invalid v2 token"
	}
	return refuse(http.StatusForbidden, "%s", reason)
}
