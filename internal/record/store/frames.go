package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// The file of traces is an ordinary zstd stream of JSON lines. Each frame holds
// whole lines and follows a skippable frame, which other readers ignore, with
// its label. So a trace is found without decompressing the rest.
const (
	labelMagic  = 0x184D2A50
	labelPrefix = 8
	// labelStart is how the text of every label begins.
	labelStart = `{"bytes":`
	maxLabel   = 16 << 20
)

type label struct {
	// Bytes is the size of the frame that follows.
	Bytes int64 `json:"bytes"`
	// IDs has the trial of each line.
	IDs []string `json:"ids"`
}

// frame is the place of a frame in the file.
type frame struct{ offset, size int64 }

func labelled(ids []string, compressed []byte) ([]byte, error) {
	text, err := json.Marshal(label{Bytes: int64(len(compressed)), IDs: ids})
	if err != nil {
		return nil, err
	}
	out := make([]byte, 0, labelPrefix+len(text)+len(compressed))
	out = binary.LittleEndian.AppendUint32(out, labelMagic)
	out = binary.LittleEndian.AppendUint32(out, uint32(len(text)))
	return append(append(out, text...), compressed...), nil
}

// walkFrames visits each whole frame and returns where the last one ends. What lies
// beyond that is the beginning of a frame that a crash cut short. Anything else there
// is damage, and an error, since the caller may cut the file at that point.
func walkFrames(file *os.File, visit func(frame, []string)) (end int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	for end < info.Size() {
		rest := io.NewSectionReader(file, end, info.Size()-end)
		l, labelSize, err := readLabel(rest)
		if err == nil && l.Bytes > rest.Size()-labelSize {
			err = checkTornFrame(rest)
		}
		switch {
		case errors.Is(err, errTorn):
			return end, nil
		case errors.Is(err, errDamaged):
			return end, damaged(file, end)
		case err != nil:
			return end, err
		}
		visit(frame{end + labelSize, l.Bytes}, l.IDs)
		end += labelSize + l.Bytes
	}
	return end, nil
}

var (
	errTorn    = errors.New("torn")
	errDamaged = errors.New("damaged")
)

// readLabel reads the label at the start of r, and says how many bytes it took.
func readLabel(r io.Reader) (l label, size int64, err error) {
	prefix, err := io.ReadAll(io.LimitReader(r, labelPrefix))
	magic := binary.LittleEndian.AppendUint32(nil, labelMagic)
	switch {
	case err != nil:
		return l, 0, err
	case !bytes.HasPrefix(magic, prefix[:min(len(prefix), len(magic))]):
		return l, 0, errDamaged
	case len(prefix) < labelPrefix:
		return l, 0, errTorn
	}
	textSize := int64(binary.LittleEndian.Uint32(prefix[len(magic):]))
	if textSize > maxLabel {
		return l, 0, errDamaged
	}
	text, err := io.ReadAll(io.LimitReader(r, textSize))
	switch {
	case err != nil:
		return l, 0, err
	case int64(len(text)) < textSize && isStartOfJSON(text):
		return l, 0, errTorn
	case int64(len(text)) < textSize || json.Unmarshal(text, &l) != nil || l.Bytes <= 0:
		return l, 0, errDamaged
	}
	return l, labelPrefix + textSize, nil
}

// checkTornFrame looks at a frame that is shorter than its label says. It is torn
// if it does not decode and is the last. Otherwise the label is wrong.
func checkTornFrame(r io.Reader) error {
	packed, err := io.ReadAll(io.LimitReader(r, maxUnpacked))
	if err != nil {
		return err
	}
	if len(packed) == 0 {
		return errTorn
	}
	if bytes.Contains(packed, []byte(labelStart)) {
		return errDamaged // Another frame follows.
	}
	decoder, err := newDecoder()
	if err != nil {
		return err
	}
	defer decoder.Close()
	if _, err := decoder.DecodeAll(packed, nil); err == nil {
		return errDamaged
	}
	return errTorn
}

func damaged(file *os.File, offset int64) error {
	return fmt.Errorf("%s is damaged at byte %d: move it away to go on without its traces", file.Name(), offset)
}
