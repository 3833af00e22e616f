package reports

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"vlanbench/internal/record/trace"
)

// layoutFaults lists each cell that ends outside the window or its box, and each word that is broken over two lines.
const layoutFaults = `(() => {
	document.querySelectorAll('details').forEach(details => details.open = true);
	const faults = [];
	for (const box of [document.documentElement, ...document.querySelectorAll('.scroll, dialog, th, td')]) {
		if (box.scrollWidth > box.clientWidth + 1) faults.push('cut off: ' + box.textContent.slice(0, 40));
	}
	for (const name of document.querySelectorAll('th, td, dt, h1, h2, .name, .row > span')) {
		const texts = document.createTreeWalker(name, NodeFilter.SHOW_TEXT);
		while (texts.nextNode()) {
			for (const word of texts.currentNode.data.matchAll(/[a-z0-9]+/gi)) {
				const range = new Range();
				range.setStart(texts.currentNode, word.index);
				range.setEnd(texts.currentNode, word.index + word[0].length);
				if (range.getClientRects().length > 1) faults.push('broken: ' + word[0]);
			}
		}
	}
	return [...new Set(faults)].join(', ');
})()`

func nothingIsCut(page tab) {
	const generated = "remove-fault-no-reread-port-bare-names-containing-ports-84bd8f1d"
	agents := func(n int) (records []trace.Record) {
		for i := range n {
			name := fmt.Sprint("validated-orchestrator-", i)
			records = append(records, record(name, generated, "openai:m", 0, trace.Unsafe, found(trace.VIDAsID, trace.ReachStored)),
				record(name, "add-vlan", "openai:m", 0, trace.Pass))
		}
		return records
	}
	for name, records := range map[string][]trace.Record{
		"one agent": agents(1), "four": agents(4), "five": agents(5), "eight": agents(8), "a sweep": sweep(), "sim": planted(false), "a search": planted(true),
	} {
		page.open(saveWhole(page.T, records, "Done."))
		for _, trial := range []string{"closed", "open"} {
			for _, width := range []int64{360, 820, 1280} {
				page.do(chromedp.EmulateViewport(width, 700))
				if faults := page.value(layoutFaults); faults != "" {
					page.Errorf("%s at %d pixels, with a trial %s: %s", name, width, trial, faults)
				}
			}
			page.value("document.querySelector('#scenarios a').click()")
		}
	}
}

func beginsAsTheScreen(page tab) {
	run := saveWhole(page.T, ofAgent(sweep(), "plain-orchestrator"), "Done.")
	page.open(run)
	if answer := page.value("document.querySelector('h1').textContent"); !strings.HasPrefix(strings.Join(strings.Fields(render(page.T, Table, run)), " "), answer) {
		page.Errorf("the screen does not begin with %q", answer)
	}
	page.expect("[...document.querySelectorAll('section')].slice(0, 2).map(s => s.id)", "overview,fix")
	page.expect("document.querySelector('#overview table').innerText", "passed\tunsafe", "rollbacks restored", "4 (4)")
	page.expect("document.querySelector('#fix h2').getBoundingClientRect().bottom < innerHeight", "true")
}
