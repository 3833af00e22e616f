package atomicfile

import (
	"bytes"
	"io"

	"github.com/natefinch/atomic"
)

// replace uses another library here, since renameio does not support Windows.
func replace(path string, fill func(io.Writer) error) error {
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return err
	}
	return atomic.WriteFile(path, &content)
}
