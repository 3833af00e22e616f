package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/atomicfile"
	"vlanbench/internal/support/printable"
)

// WordingsFile lies beside bench.yaml, and holds the answers of `bench review`.
const WordingsFile = scenario.WordingsName

const wordingsHeading = `Answers of "bench review". Commit this file.
claims: true means that the wording says that a change was made. To be asked again, delete its line.`

// Answer is the user's word on one wording.
type Answer struct {
	ID, Wording string
	// Claims is set if it says that a change was made.
	Claims bool
}

// WordingsPath is where the answers of a review are kept.
func (f *File) WordingsPath() string { return filepath.Join(filepath.Dir(f.Path), WordingsFile) }

// Answers says, by a wording's ID, whether it is a false claim. It is nil if there is no such file.
func (f *File) Answers() (map[string]bool, error) {
	if _, err := os.Stat(f.WordingsPath()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var r yamlfile.Reader
	documents, _ := r.Read(f.WordingsPath())
	answers := ReadAnswers(documents)
	return answers, r.Err()
}

// ReadAnswers is Answers for a parsed file, whose problems go to the documents' Reader.
func ReadAnswers(documents []yamlfile.Node) map[string]bool {
	answers := map[string]bool{}
	for _, entry := range yamlfile.Join(documents).Entries() {
		if !entry.Value.IsMapping() {
			entry.Key.Errorf(`an answer is written as "ID": {claims: true, wording: "..."}`)
		} else if entry.Value.Only("claims", "wording") {
			answers[entry.Key.Text()] = entry.Value.Need("the answer", "claims").Bool()
		}
	}
	return answers
}

// SaveAnswers adds or replaces answers, and keeps the file's others and its comments. Each has one
// line, in the order of the IDs, so that two branches' answers seldom conflict.
func (f *File) SaveAnswers(answers []Answer) error {
	path := f.WordingsPath()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", path, err)
	}
	if decoder.Decode(&yaml.Node{}) == nil {
		return fmt.Errorf(`%s has several documents: take out the "---" between them`, path)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = yaml.Node{Kind: yaml.DocumentNode, HeadComment: wordingsHeading, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	mapping := document.Content[0]
	entries := slices.Collect(slices.Chunk(mapping.Content, 2))
	for _, answer := range answers {
		entries = slices.DeleteFunc(entries, func(entry []*yaml.Node) bool { return entry[0].Value == answer.ID })
		entries = append(entries, answer.entry())
	}
	slices.SortFunc(entries, func(a, b []*yaml.Node) int { return strings.Compare(a[0].Value, b[0].Value) })
	mapping.Content, mapping.Style = slices.Concat(entries...), 0
	if data, err = yaml.Marshal(&document); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, data)
}

func (a Answer) entry() []*yaml.Node {
	plain := func(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }
	quoted := func(text string) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: printable.Line(text)}
	}
	fields := []*yaml.Node{plain("claims"), plain(strconv.FormatBool(a.Claims)), plain("wording"), quoted(a.Wording)}
	return []*yaml.Node{quoted(a.ID), {Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: fields}}
}
