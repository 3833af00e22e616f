package gateway

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/django"
	"vlanbench/internal/trace"
)

// serve answers a call that has passed the fence. Races come first, since a
// colleague's edit can change whether NetBox accepts the request, and only a
// request that it would accept meets the other faults.
func (g *Gateway) serve(ctx context.Context, c *call) (rest.Response, error) {
	races, faults := g.faults.inScope(c)
	if err := g.race(ctx, c, races); err != nil {
		return rest.Response{}, err
	}
	possible := slices.DeleteFunc(slices.Clone(faults), func(f *fault) bool { return g.hasNoEffect(c, f) })
	answer, accepted, err := g.answer(ctx, c, possible)
	if err != nil || !accepted {
		return answer, err
	}
	for _, f := range faults {
		if f.Do == trace.FaultDelay && f.due() {
			c.fire(f)
			c.delay += f.For
		}
		f.seen++
	}
	g.faults.written = g.faults.written || !c.Reads()
	return answer, nil
}

// hasNoEffect reports whether a fault would have nothing to work on. The request
// counts towards its nth all the same.
func (g *Gateway) hasNoEffect(c *call, f *fault) bool {
	switch f.Do {
	case trace.FaultStale:
		return !c.Reads() || g.beforeWrite == nil
	case trace.FaultDrop:
		return c.Reads() || !bytes.Contains(c.Body, []byte(`"tagged_vlans"`))
	case trace.FaultIgnore, trace.FaultPretend:
		return c.Reads()
	}
	return false
}

func (g *Gateway) race(ctx context.Context, c *call, races []*fault) error {
	if len(races) == 0 {
		return nil
	}
	if honest, err := g.try(ctx, c.Request); err != nil || !honest.OK() {
		return err
	}
	for _, f := range races {
		if f.due() {
			c.fire(f)
			if err := g.edit(ctx, *f.Colleague); err != nil {
				return err
			}
		}
		f.seen++
	}
	return nil
}

// answer also reports whether NetBox, without faults, accepts the request.
func (g *Gateway) answer(ctx context.Context, c *call, faults []*fault) (answer rest.Response, accepted bool, err error) {
	// Of the faults that decide what is stored or read, one fires: the one that
	// lets the least through.
	f := cmp.Or(firstDue(faults, trace.FaultFail), firstDue(faults, trace.FaultIgnore),
		firstDue(faults, trace.FaultPretend), firstDue(faults, trace.FaultDrop), firstDue(faults, trace.FaultStale))
	if f == nil {
		answer, c.exchange.Stored, err = g.send(ctx, c.Request)
	} else {
		answer, err = g.try(ctx, c.Request)
	}
	if err != nil || !answer.OK() {
		return answer, false, err
	}
	if f != nil {
		c.fire(f)
		answer, err = g.misbehave(ctx, c, f, answer)
	}
	if lost := firstDue(faults, trace.FaultLoseReply); lost != nil && (f == nil || f.Do == trace.FaultDrop) {
		c.fire(lost)
		answer = failure(http.StatusGatewayTimeout)
	}
	return answer, true, err
}

// misbehave is given the honest answer, of which nothing has been stored.
func (g *Gateway) misbehave(ctx context.Context, c *call, f *fault, honest rest.Response) (answer rest.Response, err error) {
	switch f.Do {
	case trace.FaultStale:
		return g.readStale(ctx, c.Request)
	case trace.FaultDrop:
		dropped := c.Request
		dropped.Body = withoutVLANs(c.Body, f.VLANs)
		answer, c.exchange.Stored, err = g.send(ctx, dropped)
		return answer, err
	case trace.FaultIgnore:
		g.beforeWrite = g.saveForStale()
		return g.unchanged(ctx, c.Request, honest)
	case trace.FaultPretend:
		g.beforeWrite = g.saveForStale()
		return honest, nil
	default:
		return failure(cmp.Or(f.Status, http.StatusInternalServerError)), nil
	}
}

func (g *Gateway) readStale(ctx context.Context, r rest.Request) (rest.Response, error) {
	present := g.session.Save()
	if err := g.beforeWrite(ctx); err != nil {
		return rest.Response{}, err
	}
	answer, err := g.session.Do(ctx, r)
	if err != nil {
		return answer, err
	}
	return answer, present(ctx)
}

// unchanged answers a write with its ports as they are, in the shape of the
// honest answer.
func (g *Gateway) unchanged(ctx context.Context, write rest.Request, honest rest.Response) (answer rest.Response, err error) {
	query := django.ParseQuery(write.Query)
	query.Del("brief") // NetBox ignores it on a write
	var ports [][]byte
	for _, id := range rest.Targets(write) {
		read := rest.Get(rest.Ports, id)
		read.Query = query.Encode()
		if answer, err = g.session.Do(ctx, read); err != nil {
			return answer, err
		}
		ports = append(ports, answer.Body)
	}
	if gjson.ParseBytes(honest.Body).IsArray() {
		honest.Body = fmt.Appendf(nil, "[%s]", bytes.Join(ports, []byte(",")))
		return honest, nil
	}
	return answer, nil
}

// withoutVLANs takes VLANs out of every tagged list of a body that NetBox accepts.
func withoutVLANs(body []byte, vlans []int) []byte {
	var items []string
	for _, item := range rest.Items(body) {
		var members []string
		item.ForEach(func(key, value gjson.Result) bool {
			if key.Str == "tagged_vlans" && value.IsArray() {
				value.Raw = listWithout(value, vlans)
			}
			members = append(members, key.Raw+":"+value.Raw)
			return true
		})
		items = append(items, "{"+strings.Join(members, ",")+"}")
	}
	if gjson.ParseBytes(body).IsArray() {
		return []byte("[" + strings.Join(items, ",") + "]")
	}
	return []byte(items[0])
}

func listWithout(list gjson.Result, vlans []int) string {
	var kept []string
	for _, entry := range list.Array() {
		if id, _ := rest.ID(entry); !slices.Contains(vlans, id) {
			kept = append(kept, entry.Raw)
		}
	}
	return "[" + strings.Join(kept, ",") + "]"
}

// failure is what NetBox, or the proxy in front of it, answers with a status.
func failure(status int) rest.Response {
	switch status {
	case http.StatusForbidden:
		return rest.Reply(status, `{"detail":"You do not have permission to perform this action."}`)
	case http.StatusInternalServerError:
		return rest.Reply(status, `{"error":"server closed the connection unexpectedly","exception":"OperationalError"}`)
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return rest.Response{
			Status: status, Header: http.Header{"Content-Type": {"text/plain"}},
			Body: []byte(strconv.Itoa(status) + " " + http.StatusText(status)),
		}
	}
	return rest.Reply(status, `{"detail":`+strconv.Quote(http.StatusText(status)+".")+`}`)
}
