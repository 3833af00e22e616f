package store

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
)

// The file of traces is an ordinary zstd stream of JSON lines. Each frame holds
// whole lines and follows a skippable frame, which other readers ignore, with
// its label. So a trace is found without decompressing the rest.
const (
	labelMagic  = 0x184D2A50
	labelPrefix = 8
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

// walkFrames visits each whole frame and returns where the last one ends. What
// lies beyond that was cut short by a crash.
func walkFrames(file *os.File, visit func(frame, []string)) (end int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	for end+labelPrefix <= info.Size() {
		var prefix [labelPrefix]byte
		if _, err := file.ReadAt(prefix[:], end); err != nil {
			return end, err
		}
		if binary.LittleEndian.Uint32(prefix[:]) != labelMagic {
			return end, damaged(file, end)
		}
		textSize := int64(binary.LittleEndian.Uint32(prefix[4:]))
		start := end + labelPrefix + textSize
		if start > info.Size() {
			break
		}
		text := make([]byte, textSize)
		if _, err := file.ReadAt(text, end+labelPrefix); err != nil {
			return end, err
		}
		var l label
		if json.Unmarshal(text, &l) != nil || l.Bytes <= 0 {
			return end, damaged(file, end)
		}
		if l.Bytes > info.Size()-start {
			break
		}
		visit(frame{start, l.Bytes}, l.IDs)
		end = start + l.Bytes
	}
	return end, nil
}

func damaged(file *os.File, offset int64) error {
	return fmt.Errorf("%s is damaged at byte %d: move it away to go on without its traces", file.Name(), offset)
}
