package run

import (
	"cmp"

	"vlanbench/internal/store"
	"vlanbench/internal/trial"
)

// chooseUserSettings fills in the settings of the scripted user.
func (r *request) chooseUserSettings(settings *store.Settings) {
	settings.Approver = cmp.Or(r.flags.Approver, r.asked.Approver, r.earlier.Manifest.Settings.Approver, store.Attentive)
}

// configureUser passes those settings to one trial.
func (r *request) configureUser(spec *trial.Spec) {
	spec.Blind = r.settings.Approver == store.Blind
}
