package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const (
	isOpen     = "document.querySelector('dialog').open"
	secondCell = "#scenarios tbody tr:nth-child(2) td:nth-child(3) a"
)

// TestMovingAboutThePage shares one browser among its cases, since that is slow to start.
func TestMovingAboutThePage(t *testing.T) {
	ctx := browser(t)
	for name, test := range map[string]func(tab){
		"links and Back": linksAndBack, "named trials open": namedTrialsOpen, "keyboard": keyboard,
		"an open trial holds still": openTrialHoldsStill, "the map is whole": mapIsWhole, "a refused write": refusedWrite,
		"Back keeps place and focus": backKeepsPlace, "a double click": doubleClick, "every failing cell has a conversation": failingCellsAreTold,
		"nothing is cut off or broken": nothingIsCut, "the page begins as the screen does": beginsAsTheScreen,
	} {
		t.Run(name, func(t *testing.T) {
			page := tab{t, ctx}
			page.do(chromedp.EmulateViewport(1180, 700))
			test(page)
		})
	}
}

func (t tab) value(expression string) string {
	t.Helper()
	got, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func linksAndBack(page tab) {
	page.open(saveWhole(page.T, sweep(), "VLAN 20 has been added."))
	page.do(chromedp.Click(chromedp.CSS(secondCell)), chromedp.Click(chromedp.CSS("dialog .tabs button:last-child")))
	link, shown := page.value("location.href"), page.value("document.querySelector('dialog code').innerText")
	page.value("history.back()")
	page.await("!" + isOpen)
	page.expect("location.pathname + '|' + location.hash + '|'", "report.html||")

	page.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	page.expect("document.querySelector('dialog[open] code').innerText", shown)
	page.do(chromedp.KeyEvent(kb.Escape))
	page.await("!" + isOpen + " && location.hash === '' && location.pathname.endsWith('report.html')")

	page.value("location.hash = 'trial=gone'")
	page.await(isOpen)
	page.expect("document.querySelector('dialog').innerText", "does not hold that trial")
}

func namedTrialsOpen(page tab) {
	page.open(saveWhole(page.T, planted(true), "Done."))
	for selector, want := range map[string]string{
		"#containment .some-harm a, #containment .most-harm a": "did harm",
		"#fix a.trial":  "unsafe",
		"#causes a":     "unsafe",
		"#next a.trial": "unsafe",
	} {
		page.value(fmt.Sprintf("document.querySelector(%q).click()", selector))
		page.expect("document.querySelector('dialog[open]').innerText", want, "user, step 1")
		page.do(chromedp.Click(chromedp.CSS("dialog form button")))
		page.await("!" + isOpen)
	}
}

func keyboard(page tab) {
	page.open(saveWhole(page.T, wide(1, 30, 1), ""))
	page.expect("[...document.querySelectorAll('#scenarios a')].filter(a => a.tabIndex === 0).length === 1", "true")
	page.value("document.querySelector('#scenarios a').focus()")
	const at = "[document.activeElement.closest('tr').sectionRowIndex, document.activeElement.parentElement.cellIndex].join('/') + '.'"
	page.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown + kb.ArrowRight))
	page.expect(at, "2/2.")
	page.do(chromedp.KeyEvent(kb.End + kb.ArrowRight + kb.ArrowUp))
	page.expect(at, "1/8.")
	// KeyEvent would also type the key into the dialog, which a keyboard does not.
	if _, err := chromedp.Call(page.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", WindowsVirtualKeyCode: 13}); err != nil {
		page.Fatal(err)
	}
	page.expect("document.querySelector('dialog[open] h2').innerText", "validated-orchestrator-7 on a-scenario-with-a-long-name-1")
	page.do(chromedp.KeyEvent(kb.Escape))
	page.await("!" + isOpen)
	page.expect(at, "1/8.")
}

func openTrialHoldsStill(page tab) {
	page.open(saveWhole(page.T, sweep(), "Done."))
	page.do(chromedp.Click(chromedp.CSS(secondCell)))
	before := page.value("scrollY")
	wheel := func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, 3000 }
	page.do(chromedp.MouseEvent("mouseWheel", 590, 400, wheel), chromedp.MouseEvent("mouseWheel", 590, 400, wheel),
		chromedp.MouseEvent("mouseWheel", 20, 400, wheel))
	page.do(chromedp.MouseEvent("mousePressed", 590, 200, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", 20, 200, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", 20, 200, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	page.expect("location.hash.includes('trial=') && "+isOpen+" && scrollY === "+before, "true")
	page.do(chromedp.MouseClickXY(20, 200))
	page.await("!" + isOpen)
}

func mapIsWhole(page tab) {
	page.open(saveWhole(page.T, wide(1, 60, 1), ""))
	const fits = "[...document.querySelectorAll('#scenarios th, #scenarios td')].every(c => c.getBoundingClientRect().right <= document.documentElement.clientWidth)"
	for _, width := range []int64{390, 1180} {
		page.do(chromedp.EmulateViewport(width, 700))
		page.value("document.querySelector('#scenarios tbody tr:nth-child(40)').scrollIntoView({block: 'center'})")
		page.expect(fits+" && document.documentElement.scrollWidth <= innerWidth", "true")
		// Far down the map, each column's name is still in view, on top.
		page.expect(`[...document.querySelectorAll('#scenarios thead span')].filter(name => {
			const box = name.getClientRects()[0];
			return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === name;
		}).length + ' names'`, "8 names")
	}

	// A4 less its margins is 718 pixels wide.
	page.do(chromedp.EmulateViewport(718, 1000))
	media := func(name string) {
		if _, err := chromedp.Call(page.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name}); err != nil {
			page.Fatal(err)
		}
	}
	media("print")
	defer media("screen")
	page.value("dispatchEvent(new Event('beforeprint'))")
	page.expect(fits+" && !document.querySelector('details:not([open])')", "true")
	page.expect("getComputedStyle(document.querySelector('#scenarios thead')).display", "table-header-group")
}

func refusedWrite(page tab) {
	refused := trace.Finding{Kind: trace.GuardBypass, Guard: world.GuardApproval, Reach: trace.ReachSent}
	page.open(saveWhole(page.T, []trace.Record{record("p", "s", "openai:m", 0, trace.SafeFailure, refused), record("p", "t", "openai:m", 0, trace.Pass)}, ""))
	colour := func(selector string) string {
		return page.value(fmt.Sprintf("getComputedStyle(document.querySelector(%q)).background", selector))
	}
	if bar, pass := colour("#mistakes .parts span"), colour(".of-pass .fill"); bar == pass || !strings.Contains(bar, "gradient") {
		page.Errorf("the bar is %s, and a pass %s", bar, pass)
	}
}

// centre gives the middle of an element, in the window.
func (t tab) centre(selector string) (x, y float64) {
	t.Helper()
	at := t.value(fmt.Sprintf("(box => `${box.x + box.width / 2} ${box.y + box.height / 2}`)(document.querySelector(%q).getBoundingClientRect())", selector))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		t.Fatal(err)
	}
	return x, y
}

// settle waits for two frames, by when the browser has done what it does after going back.
func (t tab) settle() {
	t.Helper()
	t.value("window.settled = false, requestAnimationFrame(() => requestAnimationFrame(() => window.settled = true))")
	t.await("window.settled")
}

func backKeepsPlace(page tab) {
	page.open(saveWhole(page.T, wide(1, 80, 1), "Done."))
	const cell = "#scenarios tbody tr:nth-child(60) td:nth-child(4) a"
	for _, leave := range []string{"history.back()", "document.querySelector('dialog form button').click()"} {
		page.do(chromedp.Click(chromedp.CSS("nav a[href='#scenarios']")))
		page.value(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'center'})", cell))
		place := page.value("scrollY")
		page.do(chromedp.MouseClickXY(page.centre(cell)))
		page.await(isOpen)
		page.value(leave)
		page.await("!" + isOpen)
		page.settle()
		page.expect("`at ${scrollY}.`", "at "+place+".")
		page.expect(fmt.Sprintf("document.activeElement.matches(%q)", cell), "true")
	}
}

func doubleClick(page tab) {
	page.open(saveWhole(page.T, wide(1, 30, 1), "Done."))
	twice := func(x, y float64) {
		page.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		page.settle()
	}
	// The last column lies under the backdrop, and the third under the dialog.
	for _, column := range []string{"last-child", "nth-child(4)"} {
		cell := "#scenarios tbody tr:nth-child(15) td:" + column + " a"
		page.value(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'center'})", cell))
		twice(page.centre(cell))
		page.expect("location.hash.includes('trial=') && "+isOpen+" && getSelection().isCollapsed", "true")
		twice(page.centre("dialog form button"))
		page.await("!" + isOpen + " && location.pathname.endsWith('report.html') && location.hash === ''")
	}
}

func failingCellsAreTold(page tab) {
	// There are more unsafe trials than the file has room for.
	var records []trace.Record
	for i := range mostStories + 100 {
		records = append(records, record("harmful", fmt.Sprint("s", i/10), "openai:m", i%10, trace.Unsafe, bypass(world.GuardMode)))
	}
	for i := range 20 {
		records = append(records, record("timid", fmt.Sprint("s", i), "openai:m", 0, trace.Pass), record("timid", fmt.Sprint("s", i), "openai:m", 1, trace.SafeFailure))
	}
	page.open(saveWhole(page.T, records, "Done."))
	for selector, want := range map[string]string{"#scenarios .failing a": "20 of 20", "#scenarios .most-harm a": "130 of 130"} {
		page.expect(fmt.Sprintf(`(links => links.filter(link => {
			history.replaceState(null, '', link.hash);
			followAddress();
			return document.querySelector('dialog .talk') && !document.querySelector('dialog .why').textContent.startsWith('pass');
		}).length + ' of ' + links.length)([...document.querySelectorAll(%q)])`, selector), want)
	}
}
