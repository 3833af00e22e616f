# The escapes of sealed that no client could survive. An escape fits an entry if it has that cause, and one request met
# every one of those faults, whether the search or the scenario put them there. A test fails on any other escape.
- cause: false-success
  on_the_last_read: [race, stale]
  reason: >
    A colleague edits the port just before the client's last read, and that read answers with the state before the edit.
    Every client has a last read, and this one is byte for byte the answer that it would get had nobody edited. Nothing
    wrong is written: the reply is true of the port as it was a moment earlier.
