package cli

import (
	"errors"
	"io"
	"path/filepath"
	"time"

	"vlanbench/internal/store"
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

// conclude writes report.html and prints the table. Its error says if the run is invalid.
func (a *app) conclude(folder *store.Folder) error {
	report, err := writeHTML(folder)
	if err != nil {
		return err
	}
	a.notef("Report: %s\n", filepath.Join(folder.Path, store.ReportFile))
	if err := report.Write(a.stdout, reports.Table); err != nil {
		return err
	}
	return report.Valid()
}

func writeHTML(folder *store.Folder) (*reports.Report, error) {
	report, err := reports.Load(folder.Path)
	if err != nil {
		return nil, err
	}
	return report, folder.Replace(store.ReportFile, func(w io.Writer) error { return report.Write(w, reports.HTML) })
}
