# The Python agent through the n8n-chat protocol, in two copies.
patterns:
  - name: python-as-n8n-chat
    flow: n8n-chat
    start: python ../python/agent.py
    body: '{"message": {{message}}, "session": {{session}}}'
    reply_path: reply
    lanes:
      - {url: "http://127.0.0.1:8001/chat", listen: "127.0.0.1:8485"}
      - {url: "http://127.0.0.1:8002/chat", listen: "127.0.0.1:8486"}
