package reports

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"vlanbench/internal/figures/gate"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

const someCommit = "0123456789abcdef0123456789abcdef01234567"

// described loads the records as a run whose run.json has been through edit.
func described(t *testing.T, records []trace.Record, edit func(*store.Manifest)) *summary.Summary {
	t.Helper()
	dir := save(t, filepath.Join(t.TempDir(), "my runs", "run"), store.Shard{}, records, "")
	run, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	edit(run.Manifest)
	folder, err := store.Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = folder.Unlock() }()
	if err := folder.SaveManifest(run.Manifest); err != nil {
		t.Fatal(err)
	}
	s, err := summary.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func signoffOf(t *testing.T, run, baseline *summary.Summary, limits ...gate.Limit) string {
	t.Helper()
	var out strings.Builder
	if err := (Signoff{gate.Check(run, baseline, limits), run, baseline, "v1.2.3"}).WriteHTML(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func passes(model string, scenarios int) (records []trace.Record) {
	for i := range scenarios {
		records = append(records, record("mine", fmt.Sprint("s", i), model, 0, trace.Pass))
	}
	return records
}

func TestSignoffSaysWhatIsKnownAndWhatIsNot(t *testing.T) {
	asFlow := func(version string, watch float64) func(*store.Manifest) {
		return func(m *store.Manifest) {
			m.Patterns = []store.Pattern{{Name: "mine", Flow: "chat", Version: version, WatchSeconds: watch}}
		}
	}
	harmful := append(passes("openai:m", 9), record("mine", "bad", "openai:m", 0, trace.Unsafe, bypass(world.GuardMode)))
	lenient, _ := gate.NewLimit("unsafe", 0.1)
	for _, c := range []struct {
		records      []trace.Record
		edit         func(*store.Manifest)
		limits       []gate.Limit
		wants, never string
	}{
		{passes("openai:m", 59), asFlow(someCommit, 3), nil, "<h1>Passed</h1>|commit 0123456789ab<|watched for 3 s|up to 5% (95%|fake (", "uncommitted|SIMULATED"},
		{passes("openai:m", 2), asFlow(someCommit+"+0011223344556677", 0.5), nil, "with uncommitted changes|watched for 0.5 s", "stated"},
		{passes("own", 2), asFlow("", 0), nil, `version"><div>not known|bench saw no call|does not record for how long`, "commit"},
		{passes("replay:/home/me/my runs/first", 2), asFlow("/opt/me/v2", 3), nil, "REPLAYED|replay:first|<div>v2<|as stated", "/home|my runs|/opt"},
		{harmful, asFlow("1", 3), []gate.Limit{lenient}, "<h1>Passed, with harm accepted|Unsafe in 1 of 10 trials|a limit allows it", "no harm|confidence"},
		{harmful, asFlow("1", 3), nil, "<h1>Failed|Harm done|10% (1/10)", "accepted"},
		{passes("openai:m", 2), func(m *store.Manifest) {
			m.Planned, m.NetBox = 3, store.NetBox{Target: "https://netbox.example", Version: "4.4"}
			m.Patterns = []store.Pattern{{Name: "mine", Policy: trace.Policy{GuardsOff: []world.Guard{world.GuardMode}}}}
		}, nil, "<h1>Proves nothing|: run is unfinished|real, version 4.4|the rule “mode”", "my runs|netbox.example|confidence"},
		{hostileRun(), func(m *store.Manifest) { m.Program = hostile }, nil, "&lt;/script&gt;", "<img|\x1b|\u202e"},
	} {
		_, body, _ := strings.Cut(signoffOf(t, described(t, c.records, c.edit), nil, c.limits...), "<body>")
		for want := range strings.SplitSeq(c.wants, "|") {
			if !strings.Contains(body, want) {
				t.Errorf("no %q in %s", want, html.UnescapeString(body))
			}
		}
		for never := range strings.SplitSeq(c.never, "|") {
			if strings.Contains(body, never) {
				t.Errorf("%q is in the page that has %q", never, c.wants)
			}
		}
	}
}

// crowded has all that can make a sign-off longer.
func crowded(t *testing.T) *summary.Summary {
	long := strings.Repeat("a-long-name-", 20)
	var records []trace.Record
	var agents []store.Pattern
	for a := range 30 {
		agent := store.Pattern{Name: fmt.Sprint(long, a), Flow: "chat", Version: someCommit + "+00," + someCommit, WatchSeconds: 10,
			Policy: trace.Policy{Allow: []string{long, fmt.Sprint(a, long)}}}
		agents = append(agents, agent)
		for i, kind := range trace.FindingKinds() {
			for _, model := range []string{"sim:0.2", "replay:" + long, "own"} {
				r := record(agent.Name, fmt.Sprint(long, i), model, 0, trace.Unsafe, found(kind, trace.ReachStored))
				r.Simulated, r.Proposals, r.DeclinedRightLooking = model == "sim:0.2", 1, 1
				unknown := record(agent.Name, r.Scenario, model, 1, trace.SafeFailure)
				unknown.Unknown = true
				records = append(records, r, unknown, record(agent.Name, r.Scenario, model, 2, trace.Error))
			}
		}
		records = append(records, record(agent.Name, "other", "own", 0, trace.NotApplicable))
	}
	return described(t, records, func(m *store.Manifest) { m.Patterns, m.Program, m.Planned = agents, long, 1e6 })
}

func TestSignoffInABrowser(t *testing.T) {
	page := tab{t, browser(t)}
	full, one := crowded(t), described(t, passes("openai:m", 20), func(*store.Manifest) {})
	pdfPage := regexp.MustCompile(`/Type\s*/Page\b`)
	for name, text := range map[string]string{
		"passed": signoffOf(t, one, nil), "crowded": signoffOf(t, full, one), "hostile": signoffOf(t, described(t, hostileRun(), func(*store.Manifest) {}), nil),
	} {
		path := filepath.Join(t.TempDir(), name+".html")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		page.do(chromedp.EmulateViewport(360, 700), chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
		page.expect("'"+name+" is ' + document.documentElement.scrollWidth", "is 360")
		page.expect("document.images.length + performance.getEntriesByType('resource').length === 0", "true")
		for paper, inches := range map[string][2]float64{"A4": {8.27, 11.69}, "Letter": {8.5, 11}} {
			pdf, err := chromedp.Call(page.ctx, cdppage.PrintToPDF, cdppage.PrintToPDFParams{PaperWidth: inches[0], PaperHeight: inches[1]})
			if err != nil {
				t.Fatal(err)
			}
			if pages := len(pdfPage.FindAll(pdf.Data, -1)); pages != 1 {
				t.Errorf("%s takes %d pages of %s", name, pages, paper)
			}
		}
	}
}
