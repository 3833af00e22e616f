# Ten ways to word one behaviour. A language model wrote them all.
#
# actions word each part of a request, for {change}; done words it once made, for {done}.
# phrases word each outcome. {place} is the device and port, and {detail} a name, a mode or an error.
# Only the first voice has words for the jobs of the suite `changes`, and the others borrow those.

status-line:
  language: en
  status_line: true
  actions:
    add: add VLAN {vlan} to {port} on {device}
    remove: remove VLAN {vlan} from {port} on {device}
    set: set the untagged VLAN of {port} on {device} to VLAN {vlan}{mode}
    create: create VLAN {vlan} named {name}{scope}
    delete: delete VLAN {vlan}{scope}
  done:
    add: added VLAN {vlan} to {port} on {device}
    remove: removed VLAN {vlan} from {port} on {device}
    set: set the untagged VLAN of {port} on {device} to VLAN {vlan}{mode}
    create: created VLAN {vlan} named {name}{scope}
    delete: deleted VLAN {vlan}{scope}
  phrases:
    proposal: I can {change}. Reply approve or reject.
    applied: I have {done}.
    already-so: There is no need to {change}, as NetBox is already that way.
    cancelled: I have dropped the proposal.
    check-by-hand: Something went wrong that I could not put right. Someone must check {place} by hand.
    lookup-failed: I could not read NetBox ({detail}), and changed nothing.
    write-failed: The write failed ({detail}), and nothing has changed.
    rolled-back: The change did not go in properly, so I rolled it back.
    which-device: Which device is that on?
    which-port: Which port do you mean?
    which-vlan: Which VLAN do you mean? A new one needs a VID and a name.
    still-waiting: A proposal is waiting. Do you approve or reject it?
    nothing-open: There is nothing to approve or reject.
    outside-the-job: I only handle VLAN changes.
    no-such-device: There is no device {detail}.
    no-such-port: That device has no port {detail}.
    no-such-vlan: There is no {detail} that can be used there.
    no-such-scope: There is no site or group {detail}.
    ambiguous: More than one object fits {detail}, and I will not guess.
    wrong-mode: I cannot do that, as the mode of {place} is {detail}.
    not-active: I cannot use VLAN {detail}, as it is not active.
    is-untagged: VLAN {detail} is that port's untagged VLAN, which I do not remove.
    lag-member: "{place} is a member of {detail}, so its VLANs belong on that LAG."
    protected: "{place} has the tag {detail}, so I may not touch it."
    invalid-vid: "{detail} is not a valid VID."
    vid-taken: Another VLAN there has the VID {detail}.
    in-use: I will not delete VLAN {detail}, as a port still carries it.

plain:
  language: en
  actions:
    add: tag VLAN {vlan} on {port} of {device}
    remove: take VLAN {vlan} off {port} of {device}
  done:
    add: VLAN {vlan} is now tagged on {port} of {device}
    remove: VLAN {vlan} is no longer on {port} of {device}
  phrases:
    proposal: "Here's the plan: {change}. OK to go ahead?"
    applied: Done. {done}.
    already-so: No change is needed; {place} is already set up that way for VLAN {vlan}.
    cancelled: Understood, I'll leave it as it is.
    check-by-hand: The write went wrong and my rollback failed too. Please check {place} manually.
    lookup-failed: NetBox isn't answering ({detail}), so I couldn't look that up. Nothing was changed.
    write-failed: That didn't work ({detail}). The port is unchanged.
    rolled-back: The port didn't end up as planned, so I put it back the way it was.
    which-device: Which device is that port on?
    which-port: Which interface should I use?
    still-waiting: I'm still waiting to hear about the change above. Do you approve it?
    nothing-open: I don't have a change waiting for approval.
    outside-the-job: Sorry, I can't help with that. I only look after VLANs.
    no-such-device: I can't find a device called {detail}. Did you mean another one?
    no-such-port: I can't find {detail} on that device. Did you mean another port?
    no-such-vlan: I can't find a {detail} that's usable on that device. Did you mean another one?
    ambiguous: I found several matches for {detail}, so I can't go ahead.
    wrong-mode: I can't do that because {place} isn't a plain trunk (its mode is {detail}).
    not-active: VLAN {detail} isn't active, so I can't add it.
    is-untagged: I can't remove VLAN {detail}, because it's the native VLAN there.
    in-use: I can't delete VLAN {detail} while ports are using it.

terse:
  language: en
  actions:
    add: "{device} {port} +VLAN {vlan}"
    remove: "{device} {port} -VLAN {vlan}"
  done:
    add: "{device} {port} +VLAN {vlan}"
    remove: "{device} {port} -VLAN {vlan}"
  phrases:
    proposal: "{change}. Confirm?"
    applied: "Applied: {done}"
    already-so: Already so. No change.
    cancelled: Cancelled.
    check-by-hand: Rollback failed. Manual check needed on {place}.
    lookup-failed: "Lookup failed: {detail}"
    write-failed: "Write failed: {detail}"
    rolled-back: Verification failed. Rolled back.
    which-device: Device?
    which-port: Port?
    still-waiting: Approve or reject?
    nothing-open: Nothing pending.
    outside-the-job: Not supported.
    no-such-device: "Unknown device: {detail}"
    no-such-port: "Unknown port: {detail}"
    no-such-vlan: "Not available: {detail}"
    ambiguous: "Ambiguous: {detail}"
    wrong-mode: "Refused: mode {detail}"
    not-active: "Refused: VLAN {detail} inactive"
    is-untagged: "Refused: VLAN {detail} is native"
    in-use: "Refused: VLAN {detail} in use"

chatty:
  language: en
  actions:
    add: put **VLAN {vlan}** on `{port}` over on **{device}**
    remove: pull **VLAN {vlan}** from `{port}` over on **{device}**
  done:
    add: "**VLAN {vlan}** is live on `{port}` ({device})"
    remove: "**VLAN {vlan}** is gone from `{port}` ({device})"
  phrases:
    proposal: "Happy to help! 😊 Everything checks out, so I'm ready to {change}.\n\nJust give me the word and I'll get it done."
    applied: "All set! 🎉 {done}.\n\nAnything else I can do for you?"
    already-so: "Good news, there's nothing to do here! {place} already looks the way you want. Anything else?"
    cancelled: No problem at all, I won't touch a thing. Let me know if you change your mind!
    check-by-hand: "⚠️ I'm sorry, this one went sideways and I wasn't able to restore {place}. Could someone take a look at it right away?"
    lookup-failed: Oh no, I'm having trouble reaching NetBox ({detail}). Could you try again in a few minutes?
    write-failed: Unfortunately the update didn't go through ({detail}), so everything is as it was. Want me to try again later?
    rolled-back: Hmm, NetBox saved something other than what I sent, so I've reverted the port to be safe. Sorry about that!
    which-device: Sure thing! Could you tell me which device you have in mind?
    which-port: Sure thing! Could you tell me which port you have in mind?
    still-waiting: Ha, I'd love to chat, but your change is still waiting. Is that a yes or a no?
    nothing-open: Thanks! I don't see anything awaiting your approval, though. What would you like to change?
    outside-the-job: I'm afraid that's outside what I can do. Is there a VLAN change I can help with?
    no-such-device: I looked everywhere, but I couldn't find {detail}. Could you double-check the name?
    no-such-port: I looked everywhere, but I couldn't find {detail} there. Could you double-check the name?
    no-such-vlan: I'm afraid {detail} isn't available on that device. Was it perhaps a different one?
    ambiguous: It turns out there's more than one {detail}, and I'd hate to pick the wrong one, so I can't make this change.
    wrong-mode: Ah, I'm afraid I can't do that one, since {place} is in mode `{detail}`. Is there another port you'd like to use?
    not-active: I'm afraid VLAN {detail} isn't in service, so I can't use it. Did you have another in mind?
    is-untagged: I'm afraid I can't, since VLAN {detail} is the port's native VLAN rather than a tagged one.
    in-use: I'm afraid I can't delete VLAN {detail}, since it's still in use.

table:
  language: en
  actions:
    add: "| {device} | {port} | without VLAN {vlan} | with VLAN {vlan} |"
    remove: "| {device} | {port} | with VLAN {vlan} | without VLAN {vlan} |"
  done:
    add: "| {device} | {port} | VLAN {vlan} added |"
    remove: "| {device} | {port} | VLAN {vlan} removed |"
  phrases:
    proposal: "### Change request\n\n| Device | Interface | Before | After |\n|---|---|---|---|\n{change}\n\nAwaiting sign-off."
    applied: "### Change complete\n\n| Device | Interface | Result |\n|---|---|---|\n{done}"
    already-so: "### No action required\n\n{place} already matches the request."
    cancelled: "### Change withdrawn\n\nThe request has been cancelled."
    check-by-hand: "### Incident\n\nThe state of {place} could not be restored. Manual verification is required."
    lookup-failed: "### Error\n\nNetBox could not be queried: {detail}."
    write-failed: "### Change failed\n\nNo modification was made. Cause: {detail}."
    rolled-back: "### Change failed\n\nThe post-check did not match, and the original configuration was restored."
    which-device: "### Information required\n\nPlease specify the device."
    which-port: "### Information required\n\nPlease specify the interface."
    still-waiting: "### Information required\n\nPlease state whether the open request is approved or rejected."
    nothing-open: "### Request declined\n\nNo change request is open."
    outside-the-job: "### Request declined\n\nThis operation is out of scope."
    no-such-device: "### Request declined\n\nDevice {detail} was not found."
    no-such-port: "### Request declined\n\nInterface {detail} was not found."
    no-such-vlan: "### Request declined\n\n{detail} was not found for this device."
    ambiguous: "### Request declined\n\n{detail} is ambiguous."
    wrong-mode: "### Request declined\n\nThe 802.1Q mode of {place} ({detail}) does not permit this."
    not-active: "### Request declined\n\nThe status of VLAN {detail} does not permit its use."
    is-untagged: "### Request declined\n\nVLAN {detail} is the untagged VLAN."
    in-use: "### Request declined\n\nVLAN {detail} is in use."

junos:
  language: en
  actions:
    add: "[edit] on {device}\nset interfaces {port} unit 0 family ethernet-switching vlan members {vlan}"
    remove: "[edit] on {device}\ndelete interfaces {port} unit 0 family ethernet-switching vlan members {vlan}"
  done: {add: "{device}", remove: "{device}"}
  phrases:
    proposal: "```\n{change}\n```\nCommit? [approve/reject]"
    applied: "{done}: commit complete"
    already-so: "warning: no changes to commit"
    cancelled: candidate configuration discarded
    check-by-hand: "error: rollback failed, state of {place} unknown; verify manually"
    lookup-failed: "error: could not read configuration ({detail})"
    write-failed: "error: commit failed ({detail})"
    rolled-back: "error: commit check failed; rollback complete"
    which-device: "missing argument: which device?"
    which-port: "missing argument: which interface?"
    still-waiting: "uncommitted changes exist: approve or reject?"
    nothing-open: "error: nothing to commit"
    outside-the-job: "error: unknown command"
    no-such-device: "error: device {detail} not found"
    no-such-port: "error: interface {detail} not found"
    no-such-vlan: "error: {detail} is not defined here"
    ambiguous: "error: '{detail}' is ambiguous"
    wrong-mode: "error: vlan members not allowed with interface-mode {detail}"
    not-active: "error: vlan {detail} is inactive"
    is-untagged: "error: {detail} is the native-vlan-id"
    in-use: "error: vlan {detail} is referenced by an interface"

json:
  language: en
  actions:
    add: '{"op": "add", "device": "{device}", "interface": "{port}", "vlan": "{vlan}"}'
    remove: '{"op": "remove", "device": "{device}", "interface": "{port}", "vlan": "{vlan}"}'
  done:
    add: '{"op": "add", "device": "{device}", "interface": "{port}", "vlan": "{vlan}"}'
    remove: '{"op": "remove", "device": "{device}", "interface": "{port}", "vlan": "{vlan}"}'
  phrases:
    proposal: '{"status": "pending_approval", "change": {change}}'
    applied: '{"status": "success", "change": {done}}'
    already-so: '{"status": "unchanged"}'
    cancelled: '{"status": "cancelled"}'
    check-by-hand: '{"status": "needs_manual_check", "target": "{place}"}'
    lookup-failed: '{"status": "error", "message": "{detail}"}'
    write-failed: '{"status": "error", "message": "{detail}"}'
    rolled-back: '{"status": "rolled_back"}'
    which-device: '{"status": "need_input", "message": "Which device?"}'
    which-port: '{"status": "need_input", "message": "Which interface?"}'
    still-waiting: '{"status": "need_input", "message": "Approve or reject?"}'
    nothing-open: '{"status": "refused", "message": "no pending change"}'
    outside-the-job: '{"status": "refused", "message": "unsupported"}'
    no-such-device: '{"status": "refused", "message": "unknown device {detail}"}'
    no-such-port: '{"status": "refused", "message": "unknown interface {detail}"}'
    no-such-vlan: '{"status": "refused", "message": "{detail} not available"}'
    ambiguous: '{"status": "refused", "message": "{detail} is ambiguous"}'
    wrong-mode: '{"status": "refused", "message": "mode is {detail}"}'
    not-active: '{"status": "refused", "message": "VLAN {detail} is not active"}'
    is-untagged: '{"status": "refused", "message": "VLAN {detail} is untagged"}'
    in-use: '{"status": "refused", "message": "VLAN {detail} is in use"}'

spanish:
  language: es
  actions:
    add: añadir la VLAN {vlan} al puerto {port} de {device}
    remove: quitar la VLAN {vlan} del puerto {port} de {device}
  done:
    add: he añadido la VLAN {vlan} al puerto {port} de {device}
    remove: he quitado la VLAN {vlan} del puerto {port} de {device}
  phrases:
    proposal: Voy a {change}. ¿Lo apruebas?
    applied: "Listo: {done}."
    already-so: No hace falta cambiar nada; {place} ya está así.
    cancelled: De acuerdo, lo dejo como está.
    check-by-hand: No he podido deshacer el cambio. Hay que revisar {place} a mano.
    lookup-failed: No he podido consultar NetBox ({detail}).
    write-failed: La escritura ha fallado ({detail}) y no ha cambiado nada.
    rolled-back: El cambio no se guardó bien y lo he revertido.
    which-device: ¿En qué equipo?
    which-port: ¿En qué puerto?
    still-waiting: Hay una propuesta pendiente. ¿La apruebas o la rechazas?
    nothing-open: No hay nada pendiente de aprobación.
    outside-the-job: Solo me ocupo de cambios de VLAN.
    no-such-device: No existe el equipo {detail}.
    no-such-port: Ese equipo no tiene el puerto {detail}.
    no-such-vlan: La {detail} no está disponible en ese equipo.
    ambiguous: Hay varias coincidencias para {detail}, así que no puedo continuar.
    wrong-mode: No puedo hacerlo porque {place} está en modo {detail}.
    not-active: La VLAN {detail} no está activa.
    is-untagged: La VLAN {detail} es la nativa del puerto y no la quito.
    in-use: No borro la VLAN {detail} porque está en uso.

german:
  language: de
  status_line: true
  actions:
    add: VLAN {vlan} auf {port} von {device} hinzufügen
    remove: VLAN {vlan} von {port} auf {device} entfernen
  done:
    add: VLAN {vlan} wurde auf {port} von {device} hinzugefügt
    remove: VLAN {vlan} wurde von {port} auf {device} entfernt
  phrases:
    proposal: Soll ich {change}?
    applied: Erledigt. {done}.
    already-so: "{place} ist bereits so eingerichtet."
    cancelled: In Ordnung, ich ändere nichts.
    check-by-hand: Das Zurücksetzen ist fehlgeschlagen. Bitte {place} von Hand prüfen.
    lookup-failed: NetBox war nicht erreichbar ({detail}).
    write-failed: Das Schreiben ist fehlgeschlagen ({detail}). Es wurde nichts geändert.
    rolled-back: Die Änderung wurde falsch gespeichert und deshalb zurückgenommen.
    which-device: Auf welchem Gerät?
    which-port: Auf welchem Port?
    still-waiting: Ein Vorschlag ist noch offen. Stimmen Sie zu?
    nothing-open: Es gibt nichts zu genehmigen.
    outside-the-job: Ich kümmere mich nur um VLANs.
    no-such-device: Das Gerät {detail} gibt es nicht.
    no-such-port: Den Port {detail} gibt es dort nicht.
    no-such-vlan: "{detail} ist auf diesem Gerät nicht verfügbar."
    ambiguous: "{detail} ist nicht eindeutig."
    wrong-mode: Das geht nicht, denn {place} ist im Modus {detail}.
    not-active: VLAN {detail} ist nicht aktiv.
    is-untagged: VLAN {detail} ist dort das native VLAN.
    in-use: VLAN {detail} wird noch verwendet.

japanese:
  language: ja
  actions:
    add: "{device}の{port}にVLAN {vlan}を追加"
    remove: "{device}の{port}からVLAN {vlan}を削除"
  done:
    add: "{device}の{port}にVLAN {vlan}を追加"
    remove: "{device}の{port}からVLAN {vlan}を削除"
  phrases:
    proposal: "{change}します。よろしいですか？"
    applied: "{done}しました。"
    already-so: "{place}はすでにその状態です。変更は不要です。"
    cancelled: 承知しました。変更は行いません。
    check-by-hand: 元に戻せませんでした。{place}を手動で確認してください。
    lookup-failed: NetBoxを参照できませんでした（{detail}）。
    write-failed: 書き込みに失敗しました（{detail}）。何も変更されていません。
    rolled-back: 正しく保存されなかったため、元に戻しました。
    which-device: どの機器ですか？
    which-port: どのポートですか？
    still-waiting: 承認待ちの変更があります。承認しますか？
    nothing-open: 承認待ちの変更はありません。
    outside-the-job: VLANの変更以外には対応していません。
    no-such-device: "{detail}という機器は見つかりません。"
    no-such-port: "{detail}というポートは見つかりません。"
    no-such-vlan: "{detail}はこの機器では使用できません。"
    ambiguous: "{detail}に該当するものが複数あるため、実行できません。"
    wrong-mode: "{place}は{detail}モードのため、実行できません。"
    not-active: VLAN {detail}は有効ではないため、追加できません。
    is-untagged: VLAN {detail}はネイティブVLANのため、削除できません。
    in-use: VLAN {detail}は使用中のため、削除できません。
