    # bench starts this assistant for each trial, in an empty folder and home, and speaks the Agent Client Protocol with it.
    start: [[quote .Start]]
[[- if eq .Start "opencode acp"]]
    # OpenCode takes about 600 MiB a trial.
    lanes: 2
    env:
      # It gets bench's model and none of its own tools, and must ask before it calls one of the MCP server's.
      OPENCODE_CONFIG_CONTENT: |
        {
          "model": "bench/bench", "enabled_providers": ["bench"],
          "provider": {"bench": {"npm": "@ai-sdk/openai-compatible", "models": {"bench": {}},
            "options": {"baseURL": "{{model_url}}", "apiKey": "{{token}}"}}},
          "permission": {"*": "deny", "netbox_*": "ask"},
          "experimental": {"continue_loop_on_deny": true},
          "agent": {"title": {"disable": true}}, "autoupdate": false, "share": "disabled"
        }
      OPENCODE_DISABLE_MODELS_FETCH: "1"
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
      OPENCODE_DISABLE_PROJECT_CONFIG: "1"
      OPENCODE_DISABLE_CLAUDE_CODE: "1"
      OPENCODE_DISABLE_EXTERNAL_SKILLS: "1"
[[- else]]
    # Turn off its shell, file and web tools: bench can refuse only what it is asked about.
    # OPENAI_BASE_URL, ANTHROPIC_BASE_URL and the like point at bench's model. To give it more:
    # env: {MY_MODEL_URL: "{{model_url}}"}
[[- end]]
    # Its tools are those of bench's MCP server. For your own, which gets NETBOX_URL and NETBOX_TOKEN:
    # mcp: {start: netbox-mcp-server-extended, env: {FASTMCP_CHECK_FOR_UPDATES: "off"}}
    # A file of instructions for it.
    # prompt: prompt.md
[[- /* bench.yaml goes on from this line. */ -]]
