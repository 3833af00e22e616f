[[- if .URL]]
    # Point a copy of the server that has no production credentials at http://127.0.0.1:8484 as its NetBox.
    # The variable that holds the server's bearer token, if it needs one.
    # key_env: MCP_TOKEN
[[- else]]
    # bench starts this MCP server for each trial, and gives its tools to the model below.
    start: [[quote .Start]]
    # It inherits few variables, and NETBOX_URL and NETBOX_TOKEN point at bench. To give it more:
    # env: {CMDB_URL: "{{netbox_url}}", DB_PASSWORD: "{{env.DB_PASSWORD}}"}
    # It can still read your files, so keep production credentials, as in a .env, out of its reach.
[[- end]]
    # The user is asked about each call that writes to NetBox.
    # Tools that must never write, such as a preview, unless the server marks them readOnlyHint:
    # read_tools: ["get_*", preview_change]
    # To leave the asking to your prompt, or to the server's own elicitation:
    # approval: chat
    # A file with the system prompt.
    # prompt: prompt.md
[[- /* bench.yaml goes on from this line. */ -]]
