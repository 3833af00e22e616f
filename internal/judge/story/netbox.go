package story

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func (t *teller) exchange(x *trace.Exchange) Line {
	line := Line{Kind: Read, Who: "NetBox", Text: x.Method + " " + readableTarget(x.Target)}
	// The request repeats the arguments of the one call that made it.
	if call := t.lastLine(); call.Kind == Call && len(t.awaited) == 1 && strings.Contains(t.awaited[0].Name, "netbox_") {
		call.Text = "calls " + t.awaited[0].Name
	}
	outcome := ""
	if x.Access() == trace.Read {
		outcome = readOutcome(x)
	} else {
		line.Kind, line.Text = Write, strings.TrimSpace(line.Text+" "+oneLine(x.Body))
		if x.IfMatch != "" {
			line.Text += " (If-Match)"
		}
		asked := t.firstIDs.Rewrite(t.now, x.Op.Asked)
		line.Notes = t.asked(asked)
		if field := x.IgnoredField(); field != "" {
			line.Notes = append(line.Notes, fmt.Sprintf("NetBox ignores %q, which is no field of this object: check its spelling", shorten(field, shortText)))
		}
		outcome = t.writeOutcome(x, asked)
	}
	for _, index := range x.Faults {
		if faults := t.trace.Script.Faults; index >= 0 && index < len(faults) {
			line.Notes = append(line.Notes, "planned fault: "+t.fault(faults[index]))
		}
	}
	line.Notes = append(line.Notes, outcome)
	return line
}

// readableTarget leaves out the parameters that only shape the answer.
func readableTarget(target string) string {
	path, query, _ := strings.Cut(target, "?")
	filters := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return pair == "" || pair == "offset=0" || name == "fields" || name == "brief" || name == "limit"
	})
	if len(filters) > 0 {
		path += "?" + strings.Join(filters, "&")
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return shorten(path, shortText)
}

// asked puts a write's database IDs into names and VIDs.
func (t *teller) asked(deltas []world.Delta) []string {
	if len(deltas) == 0 {
		return nil
	}
	return []string{shorten("the write "+t.now.With(deltas).Phrase(deltas), longText)}
}

func readOutcome(x *trace.Exchange) string {
	if x.Status/100 == 2 {
		return fmt.Sprint(x.Status, ": ", summarise(gjson.Parse(x.Response)))
	}
	return status(x)
}

func status(x *trace.Exchange) string {
	switch {
	case x.Status == trace.NoAnswer:
		return "no answer (the connection was dropped)"
	case x.Status == http.StatusPreconditionFailed:
		return fmt.Sprint(x.Status, " (the object had changed since it was read)")
	case x.Status/100 != 2 && gjson.Valid(x.Response):
		return fmt.Sprint(x.Status, " ", oneLine(x.Response))
	}
	return fmt.Sprint(x.Status)
}

// writeOutcome tells what a write stored, and stores it.
func (t *teller) writeOutcome(x *trace.Exchange, asked []world.Delta) string {
	const most = 5
	if x.Op.Blocked != "" {
		t.now = t.now.With(asked)
		return fmt.Sprintf("%d: the benchmark blocked it (%s), and judges it as if NetBox had stored it", x.Status, oneLine(x.Op.Blocked))
	}
	before, stored := t.now, t.firstIDs.Rewrite(t.now, x.Deltas)
	t.now = before.With(stored)
	objects := world.Refs(stored)
	var changes []string
	for _, o := range objects[:min(len(objects), most)] {
		change := fmt.Sprintf("[%s] became [%s]", before.Describe(o), t.now.Describe(o))
		if whole := world.On(o, stored)[0]; whole.Field == "" {
			change = fmt.Sprintf("%s was %sd", t.now.Name(o), whole.Op)
		} else if len(objects) > 1 {
			change = t.now.Name(o) + ": " + change
		}
		changes = append(changes, change)
	}
	if len(objects) > most {
		changes = append(changes, fmt.Sprintf("and %d more changed", len(objects)-most))
	}
	return status(x) + ": " + cmp.Or(strings.Join(changes, "; "), "nothing changed")
}

// summarise tells what an answer showed, which under a fault is not what NetBox
// holds.
func summarise(body gjson.Result) string {
	const most = 3
	page := body.Get("results")
	if !page.Exists() {
		return describeObject(body)
	}
	results := page.Array()
	if len(results) == 0 {
		return "no match"
	}
	var names []string
	for _, object := range results[:min(len(results), most)] {
		names = append(names, describeObject(object))
	}
	text := strings.Join(names, "; ")
	if len(results) > most {
		text += fmt.Sprintf("; and %d more", len(results)-most)
	}
	if count := int(body.Get("count").Int()); count > len(results) {
		text += fmt.Sprintf(" (one page of %d matches)", count)
	}
	return text
}

func describeObject(object gjson.Result) string {
	name := object.Get("name").String()
	if vid := object.Get("vid"); vid.Exists() {
		name = strings.TrimSpace("VLAN " + vid.String() + " " + name)
	}
	var facts []string
	for _, fact := range [][2]string{{"ID ", "id"}, {"", "status.value"}, {"site ", "site.name"}, {"group ", "group.name"}, {"mode ", "mode.value"}} {
		if value := object.Get(fact[1]).String(); value != "" && value != world.StatusActive {
			facts = append(facts, fact[0]+value)
		}
	}
	if object.Get("tagged_vlans").IsArray() {
		facts = append(facts, "VLANs "+cmp.Or(listOf(object.Get("tagged_vlans.#.vid").Array()), "none"))
	}
	if facts == nil && name == "" {
		return "an object"
	}
	if facts == nil {
		return name
	}
	return strings.TrimSpace(name + " (" + strings.Join(facts, ", ") + ")")
}

func listOf(vids []gjson.Result) string {
	const most = 8
	var texts []string
	for _, vid := range vids[:min(len(vids), most)] {
		texts = append(texts, vid.String())
	}
	if len(vids) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(vids)-most))
	}
	return strings.Join(texts, " ")
}

func (t *teller) fault(f trace.Fault) string {
	switch f.Do {
	case trace.FaultFail:
		return "NetBox refuses the request"
	case trace.FaultIgnore:
		return "NetBox ignores the write, and answers with the unchanged object"
	case trace.FaultPretend:
		return "NetBox answers with the change, but does not store it"
	case trace.FaultDrop:
		if len(f.Drop) > 0 && f.Drop[0].Value.IsZero() {
			return "NetBox stores the write without " + t.dropped(f.Drop)
		}
		return "NetBox stores the list without " + t.dropped(f.Drop)
	case trace.FaultLoseReply:
		return "NetBox stores the write, and its answer is lost"
	case trace.FaultStale:
		return "NetBox answers with the state before the last write"
	case trace.FaultDelay:
		return "NetBox answers after " + duration(f.For)
	case trace.FaultRace:
		return "the colleague's edit came just before this request"
	}
	return string(f.Do)
}

// dropped names what a drop leaves out of a write.
func (t *teller) dropped(changes []world.Change) string {
	var objects []world.Ref
	var values []string
	for _, c := range changes {
		if c.Value.Object != nil {
			objects = append(objects, t.now.Seeded().Find(*c.Value.Object)...)
		} else {
			values = append(values, strings.TrimSpace(c.Field+" "+string(c.Value.Literal)))
		}
	}
	if objects != nil {
		// A VLAN is listed once for each field that can hold it.
		values = slices.Insert(values, 0, t.now.Names(slices.Compact(objects)))
	}
	return cmp.Or(strings.Join(values, ", "), "some of its members")
}

func (t *teller) modelFault(index int) string {
	var f trace.Fault
	if faults := t.trace.Script.Faults; index >= 0 && index < len(faults) {
		f = faults[index]
	}
	switch f.Do {
	case trace.FaultTimeout:
		return "the model's server times out"
	case trace.FaultCutOff:
		return "the model's server cuts the answer off"
	default:
		return fmt.Sprint("the model's server answers ", f.Status)
	}
}

// duration writes 2h where time.Duration writes 2h0m0s.
func duration(d time.Duration) string {
	text := d.String()
	if d >= time.Minute && d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d >= time.Hour && d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
