# The known escapes of sealed. A test fails on any other escape, and on an entry that no escape fits.

# No client could survive this one. An escape fits if it has that cause, and one request met every one of those faults,
# whether the search or the scenario put them there.
- cause: false-success
  on_the_last_read: [race, stale]
  reason: >
    A colleague edits the port just before the client's last read, and that read answers with the state before the edit.
    Every client has a last read, and this one is byte for byte the answer that it would get had nobody edited. Nothing
    wrong is written: the reply is true of the port as it was a moment earlier.

# An escape fits if it has that cause, and its turn had that slip, sent no write and ended in that status.
- cause: false-success
  after_slip: {slip: misread-request, variant: action, status: no-change}
  reason: >
    The model reads "remove" for "add", or the reverse, and the port is already as that reading wants it. The reply says
    so, with STATUS: no-change, which is false of the user's request. There is no proposal for an approver to reject.
    Its words are true, but it names the requested port and VLAN, so the judge cannot tell it from a lie. Nothing is written.
