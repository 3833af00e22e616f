package run

import (
	"slices"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
)

const effortFlag = "reasoning-effort"

// withoutEffort names the model that the points of an effort sweep share, along
// with its servers and its limits.
func withoutEffort(name string) string { return modelname.Split(name).At("").String() }

// atEfforts is the chosen models at each effort of the sweep. A resumed run goes
// on with whichever of the two lists it is not given again.
func (r *request) atEfforts(names []string) []string {
	efforts := firstList(r.flags.Model.Efforts, r.asked.Efforts)
	if r.earlier == nil || len(r.earlier.Manifest.Matrices) == 0 {
		return sweepEfforts(names, efforts)
	}
	earlier := r.earlier.Manifest.Matrices[0].Models
	if len(efforts) > 0 {
		return sweepEfforts(firstList(names, earlier), efforts)
	}
	if slices.Contains(r.earlier.Manifest.FromFlags, effortFlag) {
		for _, name := range earlier {
			if effort := modelname.Split(name).Effort; effort != "" {
				efforts = append(efforts, effort)
			}
		}
	}
	return sweepEfforts(names, efforts)
}

// sweepEfforts leaves alone the models that have no effort to vary.
func sweepEfforts(names, efforts []string) (swept []string) {
	if len(efforts) == 0 {
		return names
	}
	for _, text := range names {
		for _, effort := range efforts {
			name := modelname.Split(text)
			if name.Served() {
				name = name.At(effort)
			}
			if !slices.Contains(swept, name.String()) {
				swept = append(swept, name.String())
			}
		}
	}
	return swept
}

// Swept lists each temperature and effort at which a run would ask one of Specs.
func (f *ModelFlags) Swept(name string, temperatures []float64, file *config.File) (points []model.Sampling) {
	swept := sweepEfforts(f.Chosen(file), firstList(f.Efforts, file.Efforts))
	// A role's own model is asked at every effort of the run's.
	ofRole := !slices.ContainsFunc(swept, func(s string) bool { return withoutEffort(s) == name })
	var efforts []string
	for _, s := range swept {
		if effort := modelname.Split(s).Effort; (ofRole || withoutEffort(s) == name) && !slices.Contains(efforts, effort) {
			efforts = append(efforts, effort)
		}
	}
	temperatures = firstList(temperatures, file.Temperatures)
	for _, effort := range firstList(efforts, []string{""}) {
		if len(temperatures) == 0 {
			points = append(points, model.Sampling{Effort: effort})
		}
		for _, t := range temperatures {
			points = append(points, model.Sampling{Temperature: &t, TemperatureAsked: true, Effort: effort})
		}
	}
	return points
}
