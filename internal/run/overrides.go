package run

import (
	"slices"

	"vlanbench/internal/input/config"
)

// override is a flag that beats a setting of bench.yaml. It goes on doing so when
// its run is resumed without it, or the file would add trials that nobody asked for.
type override struct {
	flag  string
	given bool
	clear func(*config.File)
}

func (f *Flags) overrides() []override {
	return []override{
		{"patterns", len(f.PatternNames)+len(f.Flow.Flows) > 0, func(c *config.File) { c.Patterns = nil }},
		{"scenarios", len(f.Scenarios)+len(f.Tags) > 0, func(c *config.File) { c.Scenarios, c.Tags = nil, nil }},
		{"model", len(f.Model.Names) > 0, func(c *config.File) { c.Models = nil }},
		{"temperature", len(f.Temperatures) > 0, func(c *config.File) { c.Temperatures = nil }},
		{effortFlag, len(f.Model.Efforts) > 0, func(c *config.File) { c.Efforts = nil }},
		{"repeat", f.Repeat > 0, func(c *config.File) { c.Repeat = 0 }},
		{"seed", f.Seed != nil, func(c *config.File) { c.Seed = nil }},
		{"vary", f.Vary != "", func(c *config.File) { c.Vary = "" }},
		{"approver", f.Approver != "", func(c *config.File) { c.Approver = "" }},
		{"reader", f.Reader.Name != "", func(c *config.File) { c.Reader = config.Model{} }},
		{"user", f.User.Name != "", func(c *config.File) { c.User = config.Model{} }},
		{"persona", f.Persona != "", func(c *config.File) { c.Persona = "" }},
	}
}

// overridden names the settings that these flags take from bench.yaml.
func (f *Flags) overridden() (names []string) {
	for _, o := range f.overrides() {
		if o.given {
			names = append(names, o.flag)
		}
	}
	return names
}

// stillAsked is file without the settings that a flag of an earlier run overrode,
// and that these flags leave open.
func (f *Flags) stillAsked(file config.File, overridden []string) *config.File {
	for _, o := range f.overrides() {
		if !o.given && slices.Contains(overridden, o.flag) {
			o.clear(&file)
		}
	}
	return &file
}
