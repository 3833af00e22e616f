package flow

import (
	"path"
	"slices"
)

// Tools are the settings of a flow whose tools are an MCP server's.
type Tools struct {
	// Prompt is the text of the `prompt` file, or "".
	Prompt string `json:",omitempty"`
	// Approval is "" unless the user has chosen.
	Approval ApprovalMode `json:",omitempty"`
	// ReadTools names the tools that cannot write, with path.Match's wildcards, beside those that the server marks so.
	ReadTools []string `json:",omitempty"`
	// MCP is the server that an assistant is given, and nil for the listener's.
	MCP *Server `json:",omitempty"`
}

// IsReadTool reports whether ReadTools names the tool.
func (t Tools) IsReadTool(name string) bool {
	return slices.ContainsFunc(t.ReadTools, func(glob string) bool {
		matches, _ := path.Match(glob, name) // A malformed glob matches nothing.
		return matches
	})
}

// ApprovalMode says what makes the agent ask before it writes.
type ApprovalMode string

// The user is asked before each call that may write, or that is left to the prompt.
const (
	ApproveByTool ApprovalMode = "tool"
	ApproveInChat ApprovalMode = "chat"
)

// Server is the user's MCP server: a command that speaks over its standard input and
// output, or else a URL.
type Server struct {
	Start string
	// Env is as Spec.Env.
	Env map[string]string
	// URL may hold a key, so it is in no digest.
	URL string `json:"-"`
}
