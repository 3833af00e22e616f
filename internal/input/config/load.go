package config

import (
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/failure"
	"vlanbench/patterns"
)

// MaxRepeat is the most repeats of one scenario.
const MaxRepeat = 1_000_000

const (
	maxJobs        = 4096
	maxTemperature = 2
	maxDollars     = 1e9
)

var fileKeys = []string{"patterns", "scenarios", "tags", "models", "temperatures", "reasoning_efforts", "repeat", "seed", "vary",
	"approver", "reader", "user", "persona", "netbox", "listen", "jobs", "max_cost", "max_time", "fail_fast", "allow", "phrases", "guards", "gate"}

// Load reads the file at path. With no path it reads the one that Find finds,
// and gives an empty File if there is none. If the program's patterns are
// given, the names of patterns and roles are checked too.
func Load(path string, known ...patterns.Pattern) (*File, error) {
	if path == "" {
		var err error
		if path, err = Find("."); err != nil || path == "" {
			return &File{}, err
		}
	}
	var r yamlfile.Reader
	documents, _ := r.Read(path)
	file := Read(documents, known)
	if err := r.Err(); err != nil {
		return nil, err
	}
	file.Path = path
	return file, nil
}

// Find returns the path of a folder's bench.yaml or bench.yml, in any letter
// case, or "" if it has none.
func Find(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", failure.Input("looking for bench.yaml: %w", err)
	}
	var found []string
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); name == "bench.yaml" || name == "bench.yml" {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	if len(found) > 1 {
		return "", failure.Input("there are both %s; choose one with -c", strings.Join(found, " and "))
	}
	return strings.Join(found, ""), nil
}

// Read is Load for a parsed file, whose problems go to the documents' Reader.
func Read(documents []yamlfile.Node, known []patterns.Pattern) *File {
	n := yamlfile.Join(documents)
	if !n.Only(fileKeys...) {
		return &File{}
	}
	file := &File{
		Models:       readModels(n.Get("models")),
		Scenarios:    readScenarios(n.Get("scenarios")),
		Tags:         texts(n.Get("tags")),
		Temperatures: readTemperatures(n.Get("temperatures")),
		Efforts:      readEfforts(n.Get("reasoning_efforts")),
		Repeat:       n.Get("repeat").Int(1, MaxRepeat),
		Seed:         yamlfile.Optional(n.Get("seed"), func(v yamlfile.Node) int64 { return v.Int64(math.MinInt64, math.MaxInt64) }),
		Vary:         yamlfile.Word(n.Get("vary"), "all", "none"),
		Approver:     yamlfile.Word(n.Get("approver"), "attentive", "blind"),
		Reader:       readReader(n.Get("reader")),
		User:         readModel(n.Get("user")),
		Persona:      n.Get("persona").Text(),
		NetBox:       readNetBox(n.Get("netbox")),
		Listen:       readAddress(n.Get("listen")),
		Jobs:         n.Get("jobs").Int(1, maxJobs),
		MaxCost:      positive(n.Get("max_cost"), maxDollars),
		MaxTime:      n.Get("max_time").Duration(),
		FailFast:     yamlfile.Optional(n.Get("fail_fast"), yamlfile.Node.Bool),
		Allow:        scenario.ReadAllow(n.Get("allow")),
		GuardsOff:    readGuardsOff(n.Get("guards")),
		Phrases:      generate.ReadPhrases(n.Get("phrases")),
	}
	for _, key := range []string{"patterns", "scenarios", "models"} {
		if list := n.Get(key); list.IsList() && len(list.Items()) == 0 {
			list.Errorf("%q is empty; leave the key out to get the default", key)
		}
	}
	file.Patterns = readPatterns(n.Get("patterns"), known, file.Models)
	file.Gate = readGate(n.Get("gate"), known, file.Patterns)
	return file
}

func texts(list yamlfile.Node) (texts []string) {
	for _, item := range list.Split() {
		texts = append(texts, item.Text())
	}
	return texts
}

func positive(n yamlfile.Node, high float64) float64 {
	number := n.Float(0, high)
	if number == 0 && isZero(n) {
		n.Errorf("0 would allow nothing; leave the key out for no limit")
	}
	return number
}

// isZero tells a typed zero from the one that stands for an absent or wrong value.
func isZero(n yamlfile.Node) bool {
	number, err := strconv.ParseFloat(n.Text(), 64)
	return err == nil && number == 0
}

func readTemperatures(list yamlfile.Node) (temperatures []float64) {
	items := list.Split()
	if len(items) == 2 && !list.IsList() && !strings.ContainsAny(list.Text(), ". ") {
		list.Errorf("%s could be one temperature or two; use a decimal point, or a list in [ ]", yamlfile.Quote(list.Text()))
		return nil
	}
	for _, item := range items {
		t := item.Float(0, maxTemperature)
		if slices.Contains(temperatures, t) && (t != 0 || isZero(item)) {
			item.Errorf("duplicate temperature %g", t)
		}
		temperatures = append(temperatures, t)
	}
	return temperatures
}

func readNetBox(n yamlfile.Node) string {
	if strings.Contains(n.Text(), ":") {
		return readURL(n)
	}
	return yamlfile.Word(n, "fake", "docker")
}

// readURL never repeats the text, which may hold a secret.
func readURL(n yamlfile.Node) string {
	text := n.Text()
	u, err := url.Parse(text)
	if n.Present() && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "") {
		n.Errorf("a URL must begin with http:// or https:// and name a host")
	}
	return text
}

func readAddress(n yamlfile.Node) string {
	if _, _, err := net.SplitHostPort(n.Text()); err != nil && n.Present() {
		n.Errorf("listen must be HOST:PORT, such as 127.0.0.1:8800, not %s", yamlfile.Quote(n.Text()))
	}
	return n.Text()
}

func readVariable(n yamlfile.Node) string {
	if err := CheckVariable("key_env", n.Text()); err != nil {
		n.Errorf("%v", err)
	}
	return n.Text()
}

// CheckVariable refuses a setting that is no name of an environment variable.
// It never repeats the name, which may be the key itself.
func CheckVariable(setting, name string) error {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	if strings.Trim(name, allowed) != "" {
		return fmt.Errorf("%s must be the name of an environment variable, such as OPENAI_API_KEY: not the key, and with no $", setting)
	}
	return nil
}
