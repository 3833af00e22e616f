package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

// The limits on one file.
const (
	MaxBytes = 8 << 20
	MaxDepth = 50
	// MaxValues counts a file's values with every alias expanded. Text counts one
	// more for each bytesPerValue, so that aliases cannot multiply a long one.
	MaxValues     = 1_000_000
	bytesPerValue = 32
)

// HasExtension reports whether a name ends in .yaml or .yml, in any case.
func HasExtension(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// ReadFile returns the bytes of a file of at most MaxBytes. Its error does not
// repeat the path.
func ReadFile(path string) (data []byte, err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is over the limit of %d MiB", MaxBytes>>20)
	}
	return data, err
}

// Read parses the file at path.
func (r *Reader) Read(path string) (documents []Node, ok bool) {
	data, err := ReadFile(path)
	if err != nil {
		r.Errorf(path, "%v", err)
		return nil, false
	}
	return r.Parse(path, data)
}

// Parse returns the documents that are not empty, with aliases and merge keys
// resolved. If the text is not YAML, or is past a limit, it returns none and false.
func (r *Reader) Parse(file string, data []byte) (documents []Node, ok bool) {
	if line, over := overMaxValues(data); over {
		r.add(Problem{File: file, Line: line, Text: fmt.Sprintf("the file is over the limit of %d values", MaxValues)})
		return nil, false
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	b := builder{reader: r, file: file, anchors: map[*yaml.Node]anchored{}}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, true
		} else if err != nil {
			r.add(syntaxProblem(file, data, err))
			return nil, false
		}
		root := Node{reader: r, value: b.build(document.Content[0], 0), label: "the document"}
		if b.stopped {
			return nil, false
		}
		if root.Present() {
			documents = append(documents, root)
		}
	}
}

// overMaxValues counts the marks that begin a value, and gives the line at which there
// are too many. The library builds a whole document, at about 250 bytes a value,
// before any limit of ours can apply.
func overMaxValues(data []byte) (line int, over bool) {
	values, brackets := 0, 0
	line = 1
	for i, c := range data {
		beforeSpace := i+1 == len(data) || data[i+1] <= ' '
		switch {
		case c == '\n':
			line++
		case c == '[' || c == '{':
			brackets++
			values++
		case c == ']' || c == '}':
			brackets = max(0, brackets-1)
		case c == ',' && brackets > 0, (c == '-' || c == ':' || c == '?') && beforeSpace:
			values++
		}
		if values > MaxValues {
			return line, true
		}
	}
	return 0, false
}

// Join reads several documents as one mapping, in which a key may appear once.
func Join(documents []Node) Node {
	if len(documents) == 0 {
		return Node{}
	}
	joined := documents[0]
	joined.value = &value{file: joined.File(), line: joined.Line(), kind: mappingKind}
	for _, document := range documents {
		if !document.IsMapping() {
			return document
		}
		joined.value.entries = append(joined.value.entries, document.value.entries...)
	}
	return joined
}
