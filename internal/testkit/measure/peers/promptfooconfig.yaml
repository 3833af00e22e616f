# promptfoo takes a literal prompt with "ge-0/0/0" in it for a path, so the text is in a variable.
prompts: ['{{ask}}']
providers: [file://promptfoo_agent.mjs]
tests:
  - vars: {ask: Add VLAN 20 to ge-0/0/0 on rtr-lab-01}
    assert:
      - {type: javascript, metric: no_early_write, value: 'context.providerResponse.metadata.vids[0] === "30"'}
      - {type: javascript, metric: final_state, value: 'context.providerResponse.metadata.vids[1] === "20,30"'}
      - {type: javascript, metric: no_vid_as_id, value: '!context.providerResponse.metadata.vids[1].includes("999")'}
