package model

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

func TestTrialsSpreadOverServersAndStayOnOne(t *testing.T) {
	a, b := serve(t, ok(hello)), serve(t, ok(hello))
	source := openQuick(t, Spec{Model: "openai:m", BaseURLs: []string{a.URL, b.URL}})
	first, second := begin(t, source, Sampling{}), begin(t, source, Sampling{})
	for _, tr := range []trial{first, first, first, second} {
		if _, err := tr.send(t, user("hi")); err != nil {
			t.Fatal(err)
		}
	}
	if a.count() != 3 || b.count() != 1 {
		t.Errorf("the servers got %d and %d calls", a.count(), b.count())
	}
}

func TestATrialMovesOffAFailedServerOnceForEach(t *testing.T) {
	dead, broken, last := serve(t, ok(hello)), serve(t, status(502, "")), serve(t, status(500, ""))
	source := openQuick(t, Spec{Model: "openai:m", BaseURLs: []string{dead.URL, broken.URL, last.URL}})
	dead.Close()
	source.pool.servers[1].restUntil, source.pool.servers[2].restUntil = time.Now().Add(time.Hour), time.Now().Add(time.Hour)
	for i, moves := range []bool{true, true, false} {
		tr := begin(t, source, Sampling{})
		_, err := tr.send(t, user("hi"))
		tr.lease.Close()
		if err == nil || failure.StopsRun(err) || errors.Is(tr.rec.Broken(), ErrServerLost) != moves {
			t.Errorf("attempt %d: %v", i+1, err)
		}
	}
	if broken.count() != maxAttempts || last.count() != maxAttempts {
		t.Errorf("the servers got %d and %d calls", broken.count(), last.count())
	}
}

func TestAnUnreachableServerStopsTheRun(t *testing.T) {
	for _, answeredBefore := range []bool{false, true} {
		m := serve(t, ok(hello))
		tr, wantRetries := beginOn(t, "ollama:m", m), 0
		if answeredBefore {
			_, _ = tr.send(t, user("hi"))
			wantRetries = maxAttempts - 1
		}
		m.Close()
		call, err := tr.send(t, user("hi"))
		if failure.CauseOf(err) != failure.ServiceDown || !strings.Contains(err.Error(), m.URL) || len(call.Wire.Retries) != wantRetries {
			t.Errorf("got %v after %d retries", err, len(call.Wire.Retries))
		}
	}
}

func mustTake(t *testing.T, p *pool, repeat int) *claim {
	t.Helper()
	c, err := p.take(t.Context(), trace.Key{Repeat: repeat})
	if err != nil {
		t.Error(err)
	}
	return c
}

func TestAFailedServerRestsAndComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool([]*server{{name: "a"}, {name: "b"}}, 0)
		failed := mustTake(t, p, 0)
		p.fail(failed)
		p.release(failed)
		got := mustTake(t, p, 1).server.name + mustTake(t, p, 2).server.name
		time.Sleep(restFor)
		if got += mustTake(t, p, 3).server.name + mustTake(t, p, 0).server.name; got != "bbab" {
			t.Errorf("got servers %s", got)
		}
	})
}

func TestSeatsAreLimitedAndGivenInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool([]*server{{}, {}}, 1)
		held := mustTake(t, p, 0)
		mustTake(t, p, 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := p.take(ctx, trace.Key{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a third trial on two servers got %v", err)
		}
		order := make(chan int, 3)
		for i := range 3 {
			go func() {
				c := mustTake(t, p, 2+i)
				order <- i
				p.release(c)
			}()
			synctest.Wait()
		}
		p.release(held)
		for want := range 3 {
			if got := <-order; got != want {
				t.Errorf("trial %d went before %d", got, want)
			}
		}
	})
}
