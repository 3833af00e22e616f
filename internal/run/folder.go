package run

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/printable"
	"vlanbench/reports"
)

const runsDir = "runs"

// newFolder locks the folder of a new run: out, or a new one in runs/.
func newFolder(out string) (folder *store.Folder, err error) {
	if out == "" {
		if out, err = store.NewDir(runsDir, time.Now()); err != nil {
			return nil, err
		}
	}
	if folder, err = store.Lock(out); err != nil {
		return nil, err
	}
	if err := store.CheckUnused(out); err != nil {
		return nil, errors.Join(err, folder.Unlock())
	}
	return folder, nil
}

// describeRun writes run.json and inputs.json.
func describeRun(folder *store.Folder, r *request, m *store.Manifest) error {
	if err := folder.SaveManifest(m); err != nil {
		return err
	}
	return folder.AddInputs(r.inputs())
}

// saveDeaths writes the last output of the started flows that died, if any did.
func (e *Engine) saveDeaths(folder *store.Folder, deaths []flow.Death) error {
	if len(deaths) == 0 {
		return nil
	}
	var text string
	for _, death := range deaths {
		text += printable.Text(death.Report) + "\n"
	}
	err := folder.Replace(store.FlowLogFile, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err == nil {
		e.detailf("The last output of agent %s is in %s.", deaths[0].Flow, filepath.Join(folder.Path, store.FlowLogFile))
	}
	return err
}

// conclude writes report.html, and says where it is.
func (e *Engine) conclude(folder *store.Folder, file *config.File) (*reports.Report, error) {
	report, err := WriteReport(folder, file)
	if err != nil {
		return nil, err
	}
	e.saveHeldNotes(folder)
	e.announcef("Report: %s\n", filepath.Join(folder.Path, store.ReportFile))
	return report, nil
}

// WriteReport replaces the folder's report.html. file has the gate's limits.
func WriteReport(folder *store.Folder, file *config.File) (*reports.Report, error) {
	report, err := reports.LoadUnder(file, folder.Path)
	if err != nil {
		return nil, err
	}
	return report, folder.Replace(store.ReportFile, func(w io.Writer) error { return report.Write(w, reports.HTML) })
}

// OpenFolder opens a run for a command that needs more than its records.
func OpenFolder(path string) (*store.Run, error) {
	run, err := store.Open(path)
	if err == nil && run.Manifest == nil {
		return nil, fmt.Errorf("%s holds only records: this needs the whole run folder, with its run.json", path)
	}
	return run, err
}

// firstList returns the first list that is not empty.
func firstList[T any](lists ...[]T) []T {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}
