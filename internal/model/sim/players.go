package sim

import (
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// The tools that players know. A platform may put a prefix before these names.
const (
	toolGetObjects = "netbox_get_objects"
	toolGetByID    = "netbox_get_object_by_id"
	toolGuard      = "lookup_and_guard"
	toolPatch      = "netbox_patch_interface"
	toolRollback   = "netbox_rollback_interface"
	toolDetect     = "detect_turn"
	toolPropose    = "propose_change"
	toolResolve    = "resolve_pending"
)

// player plays one role of a built-in design, and says which requests it fits.
type player struct {
	// tools must all be offered. A player without any fits only a request without any.
	tools []string
	// role and beside, where given, name the role and another of the same pattern.
	role, beside string
	play         func(*view) answer
	// forgetful players have no memory, so all their messages belong to one task.
	forgetful bool
	// checksStatus is set where the design asks the model to refuse a VLAN that is
	// not active, and checksAmbiguity where it must refuse several matching ports.
	checksStatus, checksAmbiguity bool
}

func (p player) has(tool string) bool { return slices.Contains(p.tools, tool) }

var players = []player{
	{tools: []string{toolGuard, toolPatch, toolRollback}, play: useTools},
	{tools: []string{toolGetObjects, toolPatch, toolRollback}, play: useTools, checksStatus: true},
	{tools: []string{toolPatch, toolRollback}, role: "patch", play: useTools},
	{tools: []string{toolDetect, toolPropose, toolResolve}, play: steerTools},
	{tools: []string{toolGetObjects}, role: "lookup", beside: "patch", play: relayLookup, checksAmbiguity: true},
	{tools: []string{toolGetObjects}, role: "lookup", play: lookUpPort, forgetful: true},
	{tools: []string{toolGetObjects}, role: "vlan-lookup", play: lookUpVLAN, forgetful: true},
	{tools: []string{toolGetByID}, role: "verifier", play: verify, forgetful: true},
	{role: "planner", beside: "patch", play: relayPlan},
	{role: "planner", play: plan},
	{role: "interpreter", play: interpret},
	{role: "request-reader", play: readParts},
	{tools: []string{toolGetObjects, toolCreate, toolUpdate, toolDelete}, play: useCRUD},
	{role: "validator", play: validate, forgetful: true},
	{role: "formatter", play: format, forgetful: true},
}

// playerFor picks the first player that fits a request.
func playerFor(role string, roles, tools []string) (player, bool) {
	for _, p := range players {
		offered := (len(p.tools) == 0) == (len(tools) == 0) &&
			!slices.ContainsFunc(p.tools, func(tool string) bool { return offeredAs(tools, tool) == "" })
		if offered && (p.role == "" || p.role == role) && (p.beside == "" || slices.Contains(roles, p.beside)) {
			return p, true
		}
	}
	return player{}, false
}

// offeredAs returns the name under which a tool is offered, or "".
func offeredAs(offered []string, tool string) string {
	for _, name := range offered {
		if strings.HasSuffix(name, tool) {
			return name
		}
	}
	return ""
}

func toolNames(tools []llms.Tool) []string {
	names := make([]string, 0, len(tools))
	for _, tool := range tools {
		if tool.Function != nil {
			names = append(names, tool.Function.Name)
		}
	}
	return names
}
