# pip install -r requirements.txt, and then: bench run --model ollama:qwen2.5:72b
patterns:
  - {name: langgraph, flow: command, start: python langgraph_agent.py}
  - {name: openai-agents, flow: command, start: python openai_agent.py}
tags: [smoke]
repeat: 1
