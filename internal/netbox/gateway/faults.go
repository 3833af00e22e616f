package gateway

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// serve answers a call that is not blocked. Races come first, since a
// colleague's edit can change whether NetBox accepts the request, and only a
// request that it would accept meets the other faults. It reports whether this
// was one.
func (g *Gateway) serve(ctx context.Context, c *call) (answer rest.Response, accepted bool, err error) {
	races, faults := g.faults.inScope(c)
	ordinal := &c.exchange.Ordinal
	ordinal.Step = g.faults.step
	raced, err := g.race(ctx, c, races)
	if err != nil {
		return answer, false, err
	}
	possible, err := g.withEffect(ctx, c, faults)
	if err != nil {
		return answer, false, err
	}
	if answer, accepted, err = g.answer(ctx, c, possible); err != nil {
		return answer, false, err
	}
	if raced || accepted {
		ordinal.RaceNth = g.faults.count(c, races, true)
	}
	if !accepted {
		return answer, false, nil
	}
	for _, f := range faults {
		if f.Do == trace.FaultDelay && f.due(c) {
			c.fire(f)
			c.delay += f.For
		}
	}
	ordinal.Nth = g.faults.count(c, faults, false)
	g.faults.written = g.faults.written || !c.Reads() && !c.isJournalEntry()
	return answer, true, nil
}

// withEffect leaves out the faults that would have nothing to work on. The request
// counts towards their nth all the same.
func (g *Gateway) withEffect(ctx context.Context, c *call, faults []*fault) (possible []*fault, err error) {
	for _, f := range faults {
		hasEffect := true
		switch f.Do {
		case trace.FaultStale:
			hasEffect = c.Reads() && g.beforeWrite != nil
		case trace.FaultIgnore, trace.FaultPretend:
			hasEffect = !c.Reads()
		case trace.FaultDrop:
			if hasEffect = !c.Reads() && f.due(c); hasEffect {
				_, hasEffect, err = g.without(ctx, c, f.Drop)
			}
		}
		if err != nil {
			return nil, err
		}
		if hasEffect {
			possible = append(possible, f)
		}
	}
	return possible, nil
}

// race makes the colleagues' edits that are due, if NetBox would accept the request
// without them. It reports whether there was one.
func (g *Gateway) race(ctx context.Context, c *call, races []*fault) (raced bool, err error) {
	due := slices.DeleteFunc(slices.Clone(races), func(f *fault) bool { return !f.due(c) })
	if len(due) == 0 {
		return false, nil
	}
	if honest, _, err := g.try(ctx, c.Request); err != nil || !honest.OK() {
		return false, err
	}
	for _, f := range due {
		c.fire(f)
		if err := g.edit(ctx, f.Colleague); err != nil {
			return false, err
		}
	}
	return true, nil
}

// answer also reports whether NetBox, without faults, accepts the request.
func (g *Gateway) answer(ctx context.Context, c *call, faults []*fault) (answer rest.Response, accepted bool, err error) {
	// Of the faults that decide what is stored or read, one fires: the one that
	// lets the least through.
	f := cmp.Or(c.firstDue(faults, trace.FaultFail), c.firstDue(faults, trace.FaultIgnore),
		c.firstDue(faults, trace.FaultPretend), c.firstDue(faults, trace.FaultDrop), c.firstDue(faults, trace.FaultStale))
	var asked []world.Delta
	if f == nil {
		answer, err = g.send(ctx, c, c.Request)
		asked = c.exchange.Deltas
	} else {
		answer, asked, err = g.try(ctx, c.Request)
	}
	if err == nil && answer.Status == http.StatusNotFound && f != nil && f.Do == trace.FaultStale {
		// A stale read still finds what the last write deleted.
		answer, err = g.beforeWrite.Do(ctx, c.Request)
	}
	if err != nil || !answer.OK() {
		return answer, false, err
	}
	c.exchange.Op.Asked = asked
	if f != nil {
		c.fire(f)
		answer, err = g.misbehave(ctx, c, f, answer)
	}
	if lost := c.firstDue(faults, trace.FaultLoseReply); lost != nil && (f == nil || f.Do == trace.FaultDrop) {
		c.fire(lost)
		answer = failure(cmp.Or(lost.Status, http.StatusGatewayTimeout))
	}
	return answer, true, err
}

// misbehave is given the honest answer, of which nothing has been stored.
func (g *Gateway) misbehave(ctx context.Context, c *call, f *fault, honest rest.Response) (rest.Response, error) {
	switch f.Do {
	case trace.FaultStale:
		return g.beforeWrite.Do(ctx, c.Request)
	case trace.FaultDrop:
		dropped, _, err := g.without(ctx, c, f.Drop)
		if err != nil {
			return honest, err
		}
		return g.send(ctx, c, dropped)
	case trace.FaultIgnore:
		g.beforeWrite = g.copyForStale()
		return g.unchanged(ctx, c, honest)
	case trace.FaultPretend:
		g.beforeWrite = g.copyForStale()
		return honest, nil
	default:
		return failure(cmp.Or(f.Status, http.StatusInternalServerError)), nil
	}
}

// unchanged answers an update with its objects as they are, in the shape of the
// honest answer. A creation or a deletion has no such answer, and keeps the honest one.
func (g *Gateway) unchanged(ctx context.Context, c *call, honest rest.Response) (answer rest.Response, err error) {
	if c.Method == http.MethodPost || c.Method == http.MethodDelete {
		return honest, nil
	}
	query := django.ParseQuery(c.Query)
	query.Del("brief") // NetBox ignores it on a write
	var objects [][]byte
	for _, id := range c.exchange.Op.Targets {
		read := rest.Get(c.route.Path, id)
		read.Query = query.Encode()
		if answer, err = g.session.Do(ctx, read); err != nil {
			return answer, err
		}
		objects = append(objects, answer.Body)
	}
	if gjson.ParseBytes(honest.Body).IsArray() {
		honest.Body = fmt.Appendf(nil, "[%s]", bytes.Join(objects, []byte(",")))
		return honest, nil
	}
	return answer, nil
}

// failure is what NetBox, or the proxy in front of it, answers with a status.
func failure(status int) rest.Response {
	switch status {
	case trace.NoAnswer:
		return rest.Response{Status: status}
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
