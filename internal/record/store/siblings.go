package store

import (
	"crypto/sha256"
	"io"
)

// SiblingOf reports whether two manifests could be shards of one run. Nothing records
// that they are: a run that is made again has shards that fit the earlier ones too.
func (m *Manifest) SiblingOf(other *Manifest) bool {
	return m.Shard.Count > 0 && len(m.siblingConflicts(other))+len(other.siblingConflicts(m)) == 0
}

// SameRecords reports whether two runs hold the same bytes of records.
func (r *Run) SameRecords(other *Run) (bool, error) {
	mine, err := r.recordsDigest()
	if err != nil {
		return false, err
	}
	theirs, err := other.recordsDigest()
	return mine == theirs, err
}

func (r *Run) recordsDigest() (string, error) {
	file, err := r.open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return string(sum.Sum(nil)), err
}
