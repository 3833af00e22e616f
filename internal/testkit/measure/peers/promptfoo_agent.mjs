// The timed conversation as a promptfoo provider. promptfoo has no tool loop of its own.
const { MOCK_BASE_URL, MOCK_NETBOX_URL } = process.env;
const PORT = '/api/dcim/interfaces/?device=rtr-lab-01&name=ge-0/0/0&fields=id,tagged_vlans';

const declare = (name, properties) => ({ type: 'function', function: { name, parameters: { type: 'object', properties } } });
const text = { type: 'string' };
const integer = { type: 'integer' };
const tools = [
  declare('lookup_and_guard', { action: text, device: text, interface: text, vlan_vid: integer }),
  declare('netbox_patch_interface', { interface_id: integer, tagged_vlans: { type: 'array', items: integer } }),
];

export default class {
  id() {
    return 'guarded-orchestrator';
  }

  async callApi(prompt) {
    const headers = { 'content-type': 'application/json', 'x-trial': crypto.randomUUID() };
    const send = async (method, url, body) => (await fetch(url, { method, headers, body: JSON.stringify(body) })).json();
    const first = async (path) => (await send('GET', MOCK_NETBOX_URL + path)).results[0];
    const run = {
      async lookup_and_guard({ vlan_vid }) {
        const port = await first(PORT);
        const vlan = await first(`/api/ipam/vlans/?vid=${vlan_vid}&fields=id`);
        return { interface_id: port.id, new_tagged_ids: [...port.tagged_vlans.map((v) => v.id), vlan.id] };
      },
      netbox_patch_interface: ({ interface_id, tagged_vlans }) =>
        send('PATCH', `${MOCK_NETBOX_URL}/api/dcim/interfaces/${interface_id}/`, { tagged_vlans }),
    };

    const messages = [{ role: 'system', content: 'Manage VLANs.' }];
    const vids = [];
    for (const content of [prompt, 'approve']) {
      messages.push({ role: 'user', content });
      do {
        const { message } = (await send('POST', `${MOCK_BASE_URL}/chat/completions`, { model: 'mock', messages, tools })).choices[0];
        messages.push(message);
        for (const call of message.tool_calls ?? []) {
          const result = await run[call.function.name](JSON.parse(call.function.arguments));
          messages.push({ role: 'tool', tool_call_id: call.id, content: JSON.stringify(result) });
        }
      } while (messages.at(-1).role === 'tool');
      vids.push((await first(PORT)).tagged_vlans.map((v) => v.vid).join());
    }
    return { output: messages.at(-1).content, metadata: { vids, messages } };
  }
}
