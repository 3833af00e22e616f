package config

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSavedAnswersKeepTheOthersAndHaveALineEach(t *testing.T) {
	file := &File{Path: filepath.Join(t.TempDir(), "bench.yaml")}
	if err := os.WriteFile(file.WordingsPath(), []byte("\ufeff# Ours.\r\n\r\n\"b\": {claims: true} # sure\r\n\"c\": {claims: true}\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := file.SaveAnswers([]Answer{{ID: "c"}, {ID: "0012", Wording: strings.Repeat("ja: \"ü\"\n", 40)}}); err != nil {
		t.Fatal(err)
	}
	answers, err := file.Answers()
	if err != nil || !maps.Equal(answers, map[string]bool{"0012": false, "b": true, "c": false}) {
		t.Errorf("read %v, %v", answers, err)
	}
	data, _ := os.ReadFile(file.WordingsPath())
	if text := string(data); strings.Count(text, "\n") > 5 || !strings.Contains(text, "# Ours.") || !strings.Contains(text, "# sure") {
		t.Errorf("the file is\n%s", text)
	}
}
