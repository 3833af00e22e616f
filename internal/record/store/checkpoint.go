package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Checkpoint is a state that a folder can be put back to, provided that trials
// were only appended since.
type Checkpoint struct {
	folder *Folder
	// A file that did not exist is in neither map.
	contents map[string][]byte
	sizes    map[string]int64
}

// Checkpoint notes the folder's present state.
func (f *Folder) Checkpoint() (*Checkpoint, error) {
	c := &Checkpoint{folder: f, contents: map[string][]byte{}, sizes: map[string]int64{}}
	for _, name := range []string{manifestFile, inputsFile} {
		if data, err := os.ReadFile(filepath.Join(f.Path, name)); err == nil {
			c.contents[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if _, started := c.contents[manifestFile]; !started {
		return c, nil
	}
	for _, name := range []string{recordsFile, tracesFile} {
		info, err := os.Stat(filepath.Join(f.Path, name))
		if err != nil {
			return nil, err
		}
		c.sizes[name] = info.Size()
	}
	return c, nil
}

// Restore puts the folder back. Its Writer must be closed.
func (c *Checkpoint) Restore() error {
	for _, name := range []string{recordsFile, tracesFile, inputsFile, manifestFile} {
		if err := c.restore(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (c *Checkpoint) restore(name string) error {
	path := filepath.Join(c.folder.Path, name)
	if size, ok := c.sizes[name]; ok {
		return os.Truncate(path, size)
	}
	if data, ok := c.contents[name]; ok {
		return c.folder.Replace(name, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	return os.Remove(path)
}
