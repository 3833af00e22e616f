package store

import (
	"path/filepath"
	"slices"

	"vlanbench/internal/record/trace"
)

// RunInfo is the part of run.json that a saved baseline keeps, so that the gate can
// name what has changed since. Each fact stands once, on the first line that it
// concerns. So every line is still a trial, and a changed scenario changes one line.
type RunInfo struct {
	// Format is that of the run folders of the program that saved it.
	Format   int       `json:"format"`
	NetBox   *NetBox   `json:"netbox,omitempty"`
	Settings *Settings `json:"settings,omitempty"`
	Pattern  *Pattern  `json:"pattern,omitempty"`
	Scenario *Scenario `json:"scenario,omitempty"`
	// Models includes those of single roles, which have no line of their own.
	Models []Model `json:"models,omitempty"`
}

// Annotator returns a function that gives the RunInfo for each line of a baseline in
// turn, or nil where there is nothing new to say. It keeps no address and no path.
func (m *Manifest) Annotator() func(trace.Key) *RunInfo {
	patterns, scenarios := map[string]bool{}, map[string]bool{}
	return func(key trace.Key) *RunInfo {
		if m == nil || patterns[key.Pattern] && scenarios[key.Scenario] {
			return nil
		}
		info := &RunInfo{Format: Format}
		if len(patterns) == 0 {
			info = m.sharedInfo()
		}
		if p, ok := m.Pattern(key.Pattern); ok && !patterns[p.Name] {
			info.Pattern = &p
		}
		if s, ok := m.Scenario(key.Scenario); ok && !scenarios[s.Name] {
			s.Tags = nil
			info.Scenario = &s
		}
		patterns[key.Pattern], scenarios[key.Scenario] = true, true
		return info
	}
}

func (m *Manifest) sharedInfo() *RunInfo {
	info := &RunInfo{Format: Format, NetBox: &NetBox{Target: "real"}, Settings: new(m.Settings), Models: slices.Clone(m.Models)}
	if m.NetBox.Target == fakeTarget {
		info.NetBox.Target = fakeTarget
	}
	if m.Settings.Replay != "" {
		info.Settings.Replay = filepath.Base(m.Settings.Replay)
	}
	for i := range info.Models {
		info.Models[i].Servers = nil
	}
	return info
}

// describedBy adds what a baseline's line says to m, which is nil until one has the settings.
func (m *Manifest) describedBy(info *RunInfo) *Manifest {
	if m == nil && info.Settings != nil && info.NetBox != nil {
		m = &Manifest{NetBox: *info.NetBox, Settings: *info.Settings}
	}
	if m == nil {
		return nil
	}
	m.Models = append(m.Models, info.Models...)
	if info.Pattern != nil {
		m.Patterns = append(m.Patterns, *info.Pattern)
	}
	if info.Scenario != nil {
		m.Scenarios = append(m.Scenarios, *info.Scenario)
	}
	return m
}
