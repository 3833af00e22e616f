package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/run/user"
)

// NoModel as --reader or --user turns off the one that bench.yaml names, and the default reader.
const NoModel = "none"

// chooseUserSettings fills in the settings of the scripted user.
func (r *request) chooseUserSettings(settings *store.Settings) {
	earlier := r.earlier.Manifest.Settings
	name := func(names ...string) string {
		if name := cmp.Or(names...); name != NoModel {
			return name
		}
		return ""
	}
	settings.Approver = cmp.Or(r.flags.Approver, r.asked.Approver, earlier.Approver, store.Attentive)
	settings.Reader = name(r.flags.Reader.Name, r.asked.Reader.Name, earlier.Reader)
	if settings.User = name(r.flags.User.Name, r.asked.User.Name, earlier.User); settings.User != "" {
		settings.Persona = cmp.Or(r.flags.Persona, r.asked.Persona, earlier.Persona)
	}
}

// configureUser passes those settings to one trial.
func (r *request) configureUser(spec *trial.Spec) {
	spec.Blind = r.settings.Approver == store.Blind
}

// userModels say how to reach the reader and the model user. Either is zero if
// the run has none.
type userModels struct{ reader, voice model.Spec }

func (m userModels) used() bool { return m.reader.Model != "" || m.voice.Model != "" }

func (m userModels) priced() bool {
	return m.reader.USDPerMillion != model.Prices{} || m.voice.USDPerMillion != model.Prices{}
}

// checkUserModels sets r.userModels.
func (r *request) checkUserModels() error {
	var badReader, badVoice, other error
	earlier := r.earlier.Manifest
	r.userModels.reader, badReader = r.userModel("--reader", r.settings.Reader, r.file.Reader, earlier.Reader)
	r.userModels.voice, badVoice = r.userModel("--user", r.settings.User, r.file.User, earlier.User)
	switch {
	case r.flags.Persona != "" && r.settings.User == "":
		other = errors.New("--persona needs a model to play it, as in --user ollama:NAME")
	case r.searchDepth > 0 && r.settings.User != "":
		other = errors.New("a search takes no --user, as a trial with a mistake is held against a trial with the same words: pass --user none")
	case r.replay != nil && r.settings.User != "":
		other = errors.New("a run with --user cannot be replayed, as the user would not say the same words again")
	}
	return errors.Join(badReader, badVoice, other)
}

// userModel finds a model's server in its own entry of bench.yaml, or under
// "models". The flags for a server reach it only if they cannot be meant for
// another provider's, so that its key is not sent there.
func (r *request) userModel(flag, text string, own config.Model, earlier store.Model) (spec model.Spec, err error) {
	if text == "" {
		return spec, nil
	}
	name := modelname.Split(text)
	if err := name.Check(); err != nil {
		return spec, fmt.Errorf("%s: %w", flag, err)
	}
	if !name.Served() {
		return spec, fmt.Errorf("%s needs a real model, such as ollama:NAME, and not %s", flag, text)
	}
	if withoutEffort(own.Name) != withoutEffort(text) {
		own = config.Model{}
	}
	own.Name = withoutEffort(text)
	flags := r.flags.Model
	if slices.ContainsFunc(r.modelNames(), func(other string) bool {
		return modelname.Split(other).Served() && modelname.Split(other).Provider != name.Provider
	}) {
		flags = ModelFlags{}
	}
	spec = flags.roleSpec(own, r.file)
	spec.Effort = cmp.Or(name.Effort, spec.Effort)
	spec.Concurrency = cmp.Or(spec.Concurrency, defaultConcurrency(spec.Model))
	if earlier.Name == spec.Model {
		if spec, err = inherit(spec, earlier); err != nil {
			return spec, err
		}
	}
	return spec, spec.Check()
}

// describeUserModels adds them to run.json.
func (r *request) describeUserModels(m *store.Manifest) {
	m.Reader, m.User = describeModel(r.userModels.reader), describeModel(r.userModels.voice)
}

// startUserModels opens each on its own, apart from any agent's use of the same
// model, and refuses a reader that fails its test.
func (svc *services) startUserModels(ctx context.Context) (err error) {
	if spec := svc.userModels.voice; spec.Model != "" {
		svc.voice = &user.Voice{Persona: svc.settings.Persona}
		if svc.voice.Model, err = svc.openUserModel(svc.settings.User, spec); err != nil {
			return err
		}
	}
	if svc.userModels.reader.Model != "" {
		svc.reader, svc.readerScore, err = svc.examineReader(ctx)
	}
	return err
}

func (r *request) openUserModel(name string, spec model.Spec) (user.Model, error) {
	spec.Notify = r.noteOfModel
	source, err := model.Open(spec)
	return user.Model{Name: name, Source: source}, err
}

func (r *request) examineReader(ctx context.Context) (reader *user.Reader, score user.Score, err error) {
	reader = &user.Reader{}
	if reader.Model, err = r.openUserModel(r.settings.Reader, r.userModels.reader); err != nil {
		return nil, score, err
	}
	r.notef("Testing the reader %s on %d labelled replies.", reader.Name, user.ExamSize())
	if score, err = reader.Exam(ctx); err != nil {
		return nil, score, err
	}
	r.notef("The reader passed: %s.", score)
	return reader, score, nil
}

// Reader returns the reader that flags names, once it has passed its test, for
// reading the replies of a saved run again.
func (e *Engine) Reader(ctx context.Context, flags *Flags, file *config.File) (*user.Reader, error) {
	r := &request{Engine: e, flags: flags, file: file, earlier: noEarlierRun(), settings: store.Settings{Reader: flags.Reader.Name}}
	if err := r.checkUserModels(); err != nil {
		return nil, err
	}
	reader, _, err := r.examineReader(ctx)
	return reader, err
}

// attachUserModels gives a trial the models on the user's side.
func (svc *services) attachUserModels(spec *trial.Spec) {
	spec.Reader, spec.Voice = svc.reader, svc.voice
}

// userWarnings names what the user's models will not do.
func (r *request) userWarnings() (lines []string) {
	if r.settings.User != "" && slices.ContainsFunc(r.modelNames(), isSimulated) {
		lines = append(lines, "A simulated model reads no words, so --user is left out of the trials in which one plays.")
	}
	for _, spec := range []model.Spec{r.userModels.reader, r.userModels.voice} {
		if r.maxCost() > 0 && spec.Model != "" && spec.USDPerMillion == (model.Prices{}) {
			lines = append(lines, spec.Model+" has no usd_per_million, so --max-cost counts it as free.")
		}
	}
	return lines
}
