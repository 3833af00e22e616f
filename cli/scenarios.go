package cli

import (
	"vlanbench/internal/config"
	"vlanbench/internal/scenario"
)

// selectScenarios applies --scenarios and --tags over the file's own settings,
// whose scenarios the flag may pick by name, and prints any warnings.
func (a *app) selectScenarios(file *config.File, refs, tags []string) ([]*scenario.Scenario, error) {
	if len(refs) == 0 {
		if refs = file.Scenarios; len(tags) == 0 {
			tags = file.Tags
		}
	}
	var loader scenario.Loader
	selected := loader.Select(refs, file.Scenarios...)
	if err := loader.Err(); err != nil {
		return nil, err
	}
	for _, warning := range loader.Problems() {
		a.notef("%s", warning)
	}
	return scenario.WithTags(selected, tags)
}
