// Package atomicfile replaces a file whole or not at all, so that a full disk or a
// crash leaves the old one. Every file that the program overwrites goes through Write.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"vlanbench/internal/support/failure"
)

// Write replaces the file at path with what write produces, unless write fails. The
// file keeps its permissions, and a symbolic link keeps pointing at it. A device or
// a pipe, such as /dev/stdout, is written in place.
func Write(path string, write func(io.Writer) error) error {
	var writeErr error
	fill := func(file io.Writer) error {
		buffered := bufio.NewWriterSize(file, 1<<16)
		err := write(buffered)
		// The buffer remembers a failure of the disk, which tells it from one of write's own.
		if diskErr := buffered.Flush(); diskErr != nil {
			return diskErr
		}
		writeErr = err
		return err
	}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std")) {
		err = writeInPlace(path, fill)
	} else if target, linkErr := filepath.EvalSymlinks(path); linkErr == nil {
		err = replace(target, fill)
	} else {
		err = replace(path, fill)
	}
	if writeErr != nil || err == nil {
		return writeErr
	}
	return describe(path, err)
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeInPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

// describe tells a path that the user must correct from a disk that fails.
func describe(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // Its path is the temporary file's.
	}
	info, statErr := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || statErr == nil && info.IsDir() {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return failure.Service("cannot save %s: %w", path, err)
}
