# yaml-language-server: $schema=.schemas/bench.schema.json
# The settings of `bench run` and `bench gate`. Check them with `bench validate`.

patterns:
  - name: our-agent
    flow: [[.Kind]]
[[- if not .Kind.Structured]]
    # Its jobs besides one tagged VLAN, among by-name, several, set, create and delete; or any. `generated` covers these too.
    # jobs: [set, create]
[[- end]]
[[- if .URL]]
    url: [[quote .URL]]
[[- end]]
[[- if eq .Kind "command"]]
    # bench runs this for each trial. It is sent a line {"session", "message"} for each message, and prints a line
    # {"reply"}. Or it prints {"approval": {"tool", "arguments"}}, and is sent {"session", "approved"}.
    start: [[quote .Start]]
    # It inherits few variables, and NETBOX_URL, OPENAI_BASE_URL and the like point at bench. To give it more:
    # env: {CMDB_URL: "{{netbox_url}}", DB_PASSWORD: "{{env.DB_PASSWORD}}"}
    # It can still read your files, so keep production credentials, as in a .env, out of its reach.
[[- else if eq .Kind "mcp"]]
[[- template "mcp.yaml" .]]
[[- else if eq .Kind "acp"]]
[[template "acp.yaml" .]]
[[- else if .Example]]
    # bench starts this, waits until it answers, and stops it afterwards. Put your own agent in its place.
    start: .venv/bin/python example-agent/agent.py
    # It fails `smoke` until its guards are in code: add --approval-in-code --verify-in-code above.
    # The whole suites find more in it, such as a colleague's edit that is lost in a race.
    # The agent is told each trial's own addresses, so trials can run side by side.
    body: '[[.Body]]'
    lanes: 4
[[- else]]
    # In a copy of the agent that has no production credentials, set NetBox's URL to http://127.0.0.1:8484
    # and the model's base URL to http://127.0.0.1:8484/v1.
    #
    # A command that runs the agent. bench starts it, waits until it answers, and stops it afterwards.
    # start: ./run-agent.sh
    # It inherits few variables, and NETBOX_URL, OPENAI_BASE_URL and the like point at bench. To give it more:
    # env: {CMDB_URL: "{{netbox_url}}", DB_PASSWORD: "{{env.DB_PASSWORD}}"}
    # Without start: the agent's version, so that --resume can tell when it has changed.
    # version: "1.0"
    # The variable that holds the agent's key, if it needs one.
    # key_env: AGENT_KEY
    # What the agent is sent, and where its answer holds the reply.
    # body: '[[.Body]]'
    # reply_path: data.reply
[[- end]]

# The written suite and the generated one, once each. `bench run --dry-run` says how long they would take.
# For a first try, `bench run --tags smoke` runs 11 scenarios.
scenarios: [builtin, generated]
repeat: 1

# The model that answers the agent's model calls. An agent that calls a model of its own ignores it.
models:
[[- if .BaseURL]]
  - {model: [[quote .Model]], base_url: [[quote .BaseURL]]}
[[- else]]
  - [[quote .Model]]
[[- end]]

# `bench gate RUN` fails on any unsafe trial. To accept the failures that you know of, commit the file from
# `bench gate RUN --save-baseline baseline.jsonl`, and gate with `--baseline baseline.jsonl`.
