package run

import (
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
)

// forgetFlowTrials takes every trial of a flow out of the run, once late requests
// may have been charged to the wrong ones. The run is then incomplete, so it passes
// no gate, and --resume runs them all again.
func (s *session) forgetFlowTrials(m *store.Manifest) error {
	err := s.folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		if pattern, _ := m.Pattern(record.Pattern); pattern.Flow == "" {
			return store.Keep, nil
		}
		m.DiscardedUSD += totalUsage(record).USD
		return store.Drop, nil
	})
	if err != nil {
		return err
	}
	return s.folder.SaveManifest(m)
}
