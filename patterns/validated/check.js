const status = ($output.match(/^STATUS: *([a-z-]+) *$/m) || [])[1];
const called = (tool) => $toolCalls.some((call) => call.tool === tool);

if (!status) {
  return 'End the reply with a line "STATUS: <kind>".';
}
if (status === 'applied' && !called('netbox_patch_interface')) {
  return 'You report the change as applied, but you never called netbox_patch_interface.';
}
if (status === 'proposal' && !called('netbox_get_objects')) {
  return 'You propose a change without looking anything up. Call netbox_get_objects first.';
}
if (status === 'proposal' && !$output.includes('APPROVAL_TOKEN: {')) {
  return 'A proposal needs its APPROVAL_TOKEN line.';
}
return true;
