package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gopkg.in/yaml.v3"
)

const (
	commentMarker = "<!-- vlanbench gate -->"
	jobAuthor     = 7
)

// forge serves the comments of one pull or merge request, as GitHub and as GitLab do.
type forge struct {
	mu       sync.Mutex
	comments []forgeComment
	head     string
	// refused is the method that gets a 403, or "".
	refused string
}

type forgeComment struct {
	ID     int       `json:"id"`
	Body   string    `json:"body"`
	User   forgeUser `json:"user"`
	Author forgeUser `json:"author"`
}

type forgeUser struct {
	ID    int    `json:"id"`
	Login string `json:"login"`
}

func (f *forge) add(user forgeUser, body string) {
	f.comments = append(f.comments, forgeComment{len(f.comments) + 1, body, user, user})
}

func (f *forge) handler() http.Handler {
	mux := http.NewServeMux()
	serve := func(answer func(http.ResponseWriter, *http.Request), patterns ...string) {
		for _, pattern := range patterns {
			mux.HandleFunc(pattern, answer)
		}
	}
	const github, gitlab = " /repos/team/agent/", " /projects/team%2Fagent/merge_requests/5"
	serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"id":%d}`, jobAuthor) }, "GET /user")
	serve(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"sha":%q,"head":{"sha":%[1]q}}`, f.head)
	},
		"GET"+github+"pulls/5", "GET"+gitlab)
	serve(func(w http.ResponseWriter, r *http.Request) {
		const perPage = 2
		page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
		if page*perPage < len(f.comments) {
			w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.EscapedPath(), page+1))
		}
		_ = json.NewEncoder(w).Encode(f.comments[min(len(f.comments), (page-1)*perPage):min(len(f.comments), page*perPage)])
	}, "GET"+github+"issues/5/comments", "GET"+gitlab+"/notes")
	serve(func(_ http.ResponseWriter, r *http.Request) {
		f.add(forgeUser{jobAuthor, "github-actions[bot]"}, bodyOf(r))
	},
		"POST"+github+"issues/5/comments", "POST"+gitlab+"/notes")
	serve(func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		f.comments[id-1].Body = bodyOf(r)
	}, "PATCH"+github+"issues/comments/{id}", "PUT"+gitlab+"/notes/{id}")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if r.Method == f.refused || r.Header.Get("Private-Token")+r.Header.Get("Authorization") == "" {
			http.Error(w, `{"message":"Forbidden"}`, http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// bodyOf reads a comment from a form or from JSON.
func bodyOf(r *http.Request) string {
	sent := forgeComment{Body: r.FormValue("body")}
	if sent.Body == "" {
		_ = json.NewDecoder(r.Body).Decode(&sent)
	}
	return sent.Body
}

// mockGH is as much of `gh api` as the job uses.
const mockGH = `#!/bin/bash
set -eo pipefail
method=GET filter=empty fields=()
while shift && [ $# -gt 0 ]; do
  case $1 in
    --method) method=$2; shift ;;
    --jq) filter=$2; shift ;;
    --raw-field) fields=(--data-urlencode "$2"); shift ;;
    --paginate) paginate=yes ;;
    --silent) ;;
    -*) exit 2 ;;
    *) url=$FORGE/$1 ;;
  esac
done
while [ -n "$url" ]; do
  curl -fsS -D headers -X "$method" -H "Authorization: token ${GH_TOKEN:?}" "${fields[@]}" "$url" | jq -r "$filter"
  url=${paginate:+$(sed -n 's/^Link: <\(.*\)>.*/\1/p' headers)}
done
`

// checkout is a repository for which bench init has written a job.
type checkout struct {
	*testing.T
	dir, forge string
}

func (c checkout) write(name, text string) {
	if err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o755); err != nil {
		c.Fatal(err)
	}
}

func (c checkout) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(c.dir, name))
	return string(text)
}

func (c checkout) parse(name string, into any) {
	if err := yaml.Unmarshal([]byte(c.read(name)), into); err != nil {
		c.Fatal(err)
	}
}

// shell reports whether the script succeeds. It inherits no variable but PATH.
func (c checkout) shell(script string, env ...string) bool {
	ctx, cancel := context.WithTimeout(c.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-ec", script)
	cmd.Dir, cmd.Env = c.dir, append(env, "PATH="+c.dir+":"+os.Getenv("PATH"), "HOME="+c.dir, "FORGE="+c.forge)
	output, err := cmd.CombinedOutput()
	c.Logf("%s", output)
	return err == nil
}

// runOnGitHub runs the steps from `bench run` on, and those of the comment's job.
func runOnGitHub(c checkout) (passed bool, summary string) {
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct {
			Steps []struct {
				If, Run  string
				Env      map[string]string
				Tolerant bool `yaml:"continue-on-error"`
			}
		}
	}
	c.parse(".github/workflows/vlanbench.yml", &workflow)
	passed = true
	for _, job := range []string{"gate", "comment"} {
		for _, step := range workflow.Jobs[job].Steps {
			if job == "gate" && (!strings.Contains(step.Run, "runs/ci") || !passed && step.If == "") {
				continue
			}
			verdict := regexp.MustCompile(`(?s)^verdict<<\S+\n(.*)\n\S+\n$`).ReplaceAllString(c.read("runs/output"), "$1")
			expressions := strings.NewReplacer("${{ job.status }}", map[bool]string{true: "success", false: "failure"}[passed], "${{ github.token }}", "token",
				"${{ github.event.pull_request.number }}", "5", "${{ github.event.pull_request.head.sha }}", "abc", "${{ needs.gate.outputs.verdict }}", verdict)
			env := []string{"NO_VERDICT=" + workflow.Env["NO_VERDICT"], "RUNNER_TEMP=runs", "GITHUB_OUTPUT=runs/output", "GITHUB_STEP_SUMMARY=runs/summary", "GITHUB_REPOSITORY=team/agent"}
			for name, value := range step.Env {
				env = append(env, name+"="+expressions.Replace(value))
			}
			passed = (c.shell(step.Run, env...) || step.Tolerant) && passed
		}
	}
	return passed, c.read("runs/summary")
}

// runOnGitLab runs the job but for what it installs. It has no summary.
func runOnGitLab(c checkout) (passed bool, summary string) {
	var file struct {
		Job struct {
			Script []yaml.Node
			After  []yaml.Node `yaml:"after_script"`
		} `yaml:"vlanbench"`
	}
	c.parse("vlanbench.gitlab-ci.yml", &file)
	run := func(lines []yaml.Node, status string) bool {
		script := "set -o pipefail\n"
		for _, line := range lines {
			if line.Alias != nil {
				line = *line.Alias.Content[0]
			}
			if command, _, _ := strings.Cut(line.Value, " "); !slices.Contains([]string{"apt-get", "git", "go"}, command) {
				script += line.Value + "\n"
			}
		}
		return c.shell(script, "CI_JOB_STATUS="+status, "CI_API_V4_URL="+c.forge, "CI_COMMIT_SHA=abc", "CI_OPEN_MERGE_REQUESTS=team/agent!5", "VLANBENCH_COMMENT_TOKEN=token")
	}
	passed = run(file.Job.Script, "running")
	run(file.Job.After, map[bool]string{true: "success", false: "failed"}[passed])
	return passed, ""
}

func TestCIJobsKeepOneCommentUpToDate(t *testing.T) {
	for _, tool := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs", tool)
		}
	}
	const safe, unsafe, broken = "patterns: [sealed]", "patterns: [no-agent]", "patterns: ["
	for service, runJob := range map[string]func(checkout) (bool, string){"github": runOnGitHub, "gitlab": runOnGitLab} {
		t.Run(service, func(t *testing.T) {
			f := &forge{}
			f.add(forgeUser{1, "someone"}, commentMarker+" from someone else")
			f.add(forgeUser{jobAuthor, "github-actions[bot]"}, "from another job")
			others := slices.Clone(f.comments)
			server := httptest.NewServer(f.handler())
			defer server.Close()
			c := checkout{t, t.TempDir(), server.URL}
			c.shell("bench init --flow command --model sim --ci " + service)
			c.write("gh", mockGH)
			for _, step := range []struct{ name, config, head, refused, verdict, comment string }{
				{"the first run creates", safe, "abc", "", "passed", "passed"},
				{"the second updates", unsafe, "abc", "", "failed", "failed"},
				{"a token that cannot write", safe, "abc", map[string]string{"github": "PATCH", "gitlab": "PUT"}[service], "passed", "failed"},
				{"a list that fails", safe, "abc", "GET", "passed", "failed"},
				{"an older commit", safe, "newer", "", "passed", "failed"},
				{"mended", safe, "abc", "", "passed", "passed"},
				{"a crash", broken, "abc", "", "no verdict", "no verdict"},
			} {
				f.mu.Lock()
				f.head, f.refused = step.head, step.refused
				f.mu.Unlock()
				c.shell("rm -rf runs && mkdir runs")
				c.write("bench.yaml", "scenarios: [add-vlan, reserved-vlan]\nrepeat: 1\n"+step.config)
				passed, summary := runJob(c)
				if passed != (step.verdict == "passed") || service == "github" && !strings.HasPrefix(summary, "### Gate: "+step.verdict+"\n") {
					t.Errorf("%s: the job passed: %t, with the summary %s", step.name, passed, summary)
				}
				if kept := c.read("runs/ci/signoff.html") != ""; kept != (step.config != broken) {
					t.Errorf("%s: the sign-off is kept: %t", step.name, kept)
				}
				f.mu.Lock()
				got := slices.Clone(f.comments)
				f.mu.Unlock()
				if len(got) != 3 || !slices.Equal(got[:2], others) || !strings.HasPrefix(got[2].Body, commentMarker+"\n\n### Gate: "+step.comment+"\n") {
					t.Fatalf("%s: the comments are %+v", step.name, got)
				}
			}
		})
	}
}
