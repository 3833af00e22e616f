//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// wireJobs is the number of trials at once for every tool, and for the floor.
const wireJobs = 16

// tool runs the conversation a number of times, and says how many trials ended as they should.
type tool struct {
	name string
	run  func(ctx context.Context, trials int) (c cost, passed int, err error)
}

// timing is a tool's speed against the instant model.
type timing struct {
	name                     string
	rate, startup, megabytes float64
	requests                 [][]byte // of one trial
}

// conversationFlags make "bench run" hold the conversation that the mock model plays.
func conversationFlags(modelURL string, jobs int) []string {
	return []string{
		"--patterns", "guarded-orchestrator", "--scenarios", "add-vlan",
		"--model", "openai:mock", "--base-url", modelURL + "/v1", "-j", strconv.Itoa(jobs),
	}
}

func (s *session) benchTool(modelURL string, jobs int) tool {
	return tool{"vlanbench", func(ctx context.Context, trials int) (cost, int, error) {
		r, err := s.runBench(ctx, nil, trials, conversationFlags(modelURL, jobs)...)
		return r.cost, r.passed, err
	}}
}

// checked refuses the time of a run in which the tool did not do the whole job.
func (t tool) checked(ctx context.Context, model *mockModel, trials int) (cost, [][]byte, error) {
	c, passed, err := t.run(ctx, trials)
	calls, requests := model.take()
	if err == nil && (passed != trials || calls != trials*callsPerTrial) {
		err = fmt.Errorf("%s passed %d of %d trials, with %d model calls where %d were due", t.name, passed, trials, calls, trials*callsPerTrial)
	}
	return c, requests, err
}

// time takes as start-up the fastest of three runs of one trial, which lets caches fill. The rate
// is that of the further trials in long runs, which are repeated until they have taken leastTime,
// since a second or two of a shared machine can be a fifth off.
func (t tool) time(ctx context.Context, model *mockModel, trials int, leastTime time.Duration) (timing, error) {
	result := timing{name: t.name, startup: math.Inf(1)}
	for range 3 {
		c, requests, err := t.checked(ctx, model, 1)
		if err != nil {
			return result, err
		}
		result.startup, result.requests = min(result.startup, c.seconds), requests
	}
	runs, seconds := 0, 0.0
	for runs == 0 || seconds < leastTime.Seconds() {
		c, _, err := t.checked(ctx, model, trials+1)
		if err != nil {
			return result, err
		}
		if c.seconds <= result.startup {
			return result, fmt.Errorf("%s ran %d trials as fast as one; use a larger -size", t.name, trials+1)
		}
		runs, seconds = runs+1, seconds+c.seconds-result.startup
		result.megabytes = max(result.megabytes, c.megabytes)
	}
	result.rate = float64(runs*trials) / seconds
	return result, nil
}

// leastTime is ten seconds at the usual size.
func (s *session) leastTime() time.Duration {
	return time.Duration(s.trials(10_000)) * time.Millisecond
}

func (t timing) row(trials int) row {
	return row{
		what:   fmt.Sprintf("%s, %d trials over the wire", t.name, trials),
		result: fmt.Sprintf("%.0f trials/s, %.0f MB, start-up %.3f s", t.rate, t.megabytes, t.startup),
	}
}

func (s *session) overTheWire(ctx context.Context) ([]row, error) {
	model, trials := &mockModel{}, s.trials(1000)
	server := httptest.NewServer(model)
	defer server.Close()

	ours, err := s.benchTool(server.URL, wireJobs).time(ctx, model, trials, s.leastTime())
	if err != nil {
		return nil, err
	}
	floor, err := floorRate(ctx, server.URL, ours.requests, trials)
	if err != nil {
		return nil, err
	}
	model.take()
	rows := []row{ours.row(trials), {
		what:   "floor: its model requests from a bare HTTP client",
		result: fmt.Sprintf("%.0f trials/s, %.1f times vlanbench's rate", floor, floor/ours.rate),
	}}
	if s.peers == "" {
		return rows, nil
	}
	theirs, err := s.timePeers(ctx, model, server.URL, trials)
	for _, peer := range theirs {
		memory := atLeast(peer.name+"'s memory over vlanbench's", "%.1f times", peer.megabytes/ours.megabytes, 5)
		if peer.name != "promptfoo" {
			memory = row{what: memory.what, result: memory.result}
		}
		rows = append(rows, peer.row(trials),
			atLeast("vlanbench's rate over "+peer.name+"'s", "%.1f times", ours.rate/peer.rate, 10),
			memory,
			atLeast(peer.name+"'s start-up over vlanbench's", "%.1f times", peer.startup/ours.startup, 20))
	}
	return rows, err
}

// floorRate sends one trial's requests over and over, and only drains the answers.
func floorRate(ctx context.Context, modelURL string, requests [][]byte, trials int) (float64, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: wireJobs}}
	defer client.CloseIdleConnections()
	var group errgroup.Group
	group.SetLimit(wireJobs)
	began := time.Now()
	for range trials {
		group.Go(func() error {
			for _, body := range requests {
				if err := post(ctx, client, modelURL+"/v1/chat/completions", body); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return float64(trials) / time.Since(began).Seconds(), err
}

func post(ctx context.Context, client *http.Client, url string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	return errors.Join(err, response.Body.Close())
}

// slowModel compares a whole run, start-up and report included, with the time that the model's
// delays alone would take.
func (s *session) slowModel(ctx context.Context) ([]row, error) {
	const jobs, delay = 256, 500 * time.Millisecond
	model, rounds := &mockModel{delay: delay}, s.trials(10)
	server := httptest.NewServer(model)
	defer server.Close()
	c, _, err := s.benchTool(server.URL, jobs).checked(ctx, model, rounds*jobs)
	ideal := float64(rounds*callsPerTrial) * delay.Seconds()
	what := fmt.Sprintf("share of the ideal throughput: %d trials, 500 ms a call, `-j %d`", rounds*jobs, jobs)
	return []row{atLeast(what, "%.1f%%", 100*ideal/c.seconds, 95)}, err
}
