/** For a section or labelled statement of MQTT 3.1.1, the words of people who ask about it. Model-written. */
export const HINTS_V311 = `
  1.2: glossary, definition, meaning of term, vocabulary, roles, what counts as, difference between, SHOULD versus MAY
  1.5.1: bit numbering, msb, lsb, leftmost, rightmost, position, mask
  1.5.2: endianness, network byte order, little endian, uint16, short, swapped bytes, htons
  1.5.3: text encoding, charset, longest string, 64 kb, length prefix, non-ascii, emoji, tab, newline, unprintable
  MQTT-1.5.3-1: invalid utf8, lone surrogate, overlong sequence, latin-1, garbage bytes, decode failure, broken unicode
  MQTT-1.5.3-2: nul, embedded zero byte, null-terminated, c string, terminator, 0x00 inside text
  MQTT-1.5.3-3: bom, byte order mark, invisible leading character, trim, remove, preserve prefix
  1.6: requirement numbering, label, tag, cite, bracketed id, yellow highlight
  2.1: wire format, frame layout, anatomy, parts, overall structure, parser overview
  2.2: first byte, smallest frame, two byte overhead, framing, nibble, header layout
  2.2.1: opcode, command number, high nibble, unknown type, type 0, type 15, who sends which, wrong direction
  2.2.2: low nibble, first byte, wrong header flags, nonzero reserved bits, 0x82, 0x62, 0xa2
  2.2.3: varint, biggest payload, size limit, large file, framing, header counted, fifth length byte, multi-byte decode
  2.3.1: message id, mid, msgid, packet id, same id both directions, collision, separate id space, reuse, wraparound
  MQTT-2.3.1-5: qos 0 message id, mid omitted, fire and forget, two extra bytes
  MQTT-2.3.1-1: message id zero, mid 0, allocate, counter wraparound, ids exhausted, unique in flight, sequential, reuse
  MQTT-2.3.1-6: ack id mismatch, wrong mid, echo id, correlate acknowledgement, unknown id
  2.4: body, which types carry data, optional body, trailing bytes, no content
  3.1: handshake, login, opening, initial hello, start of conversation, mandatory fields
  MQTT-3.1.0-1: publish before connecting, skip handshake, very first thing on socket, ping before login
  MQTT-3.1.0-2: CONNECT twice, duplicate CONNECT, same socket, log in again, repeated handshake
  3.1.2: CONNECT layout, field sequence, handshake header bytes, build by hand
  3.1.2.1: MQIsdp, magic string, wrong name, lowercase, legacy 3.1, sniff, detect traffic, signature
  3.1.2.2: version mismatch, negotiation, fallback, downgrade, old broker, newer library, unsupported level, version byte
  3.1.2.3: CONNECT flag byte layout, bit 0 set, lowest bit, bitmask, reserved nonzero
  3.1.2.4: persistent session, durable, clean flag, fresh start, resume, resubscribe after reconnect, what is remembered, wipe state
  MQTT-3.1.2-6: clean true, wipe, purge queue, forget subscriptions, fresh start, lost after reconnect, throwaway session
  MQTT-3.1.2-4: clean false, persistent, offline queue, missed while away, buffer for sleeping device, subscriptions survive reconnect, qos 0 queued
  MQTT-3.1.2-7: retained survives clean session, publisher gone, wiped, outlives, last value remains
  3.1.2.5: lwt, last Will, testament, death notice, presence, offline status, crash, power loss, broker restart, late Will
  MQTT-3.1.2-8: lwt trigger, when Will fires, ungraceful, unexpected drop, crash, cable pulled, timeout, kicked, testament
  MQTT-3.1.2-9: lwt flag without topic, missing Will fields, incomplete testament, required
  MQTT-3.1.2-10: lwt cleared, fires twice, only once, cancel testament, leftover Will
  MQTT-3.1.2-11: no lwt configured, stray Will bits, leftover fields, inconsistent flags
  MQTT-3.1.2-12: no lwt configured, silent drop, nothing announced, testament absent
  3.1.2.6: lwt qos, testament delivery guarantee, qos 3, qos bits without Will
  3.1.2.7: retained lwt, sticky offline status, late subscriber sees testament, presence, retain bit without Will
  3.1.2.8: username bit, anonymous login, flag set but field missing, credentials mismatch
  3.1.2.9: password without username, token only, password bit, flag set but field missing, credentials
  3.1.2.10: keepalive, heartbeat, idle, disable, zero, longest interval, no ping reply, ping timeout, half-open, dead link
  MQTT-3.1.2-23: keepalive, heartbeat, how often ping, traffic resets timer, busy publishing, only receiving, who pings, idle
  MQTT-3.1.2-24: keepalive timeout, 1.5x, grace period, silent device dropped, idle kicked, missed ping, dead peer detection, half-open
  3.1.3: CONNECT body layout, field sequence, credentials position, serialize, which comes first
  3.1.3.1: client id, device name, naming rules, too long, hyphen, underscore, uuid, special characters, random id
  MQTT-3.1.3-2: session key, lookup by client id, changed id loses session, identity, uniqueness
  MQTT-3.1.3-3: client id mandatory, omit, missing id field, leave out, required
  MQTT-3.1.3-4: client id encoding, binary id, unicode, non-ascii, invalid bytes
  MQTT-3.1.3-5: client id length limit, alphanumeric, allowed characters, dash, uuid, too long, portable, guaranteed accepted
  MQTT-3.1.3-6: empty client id, blank, anonymous, auto-generated, broker picks name, no id
  MQTT-3.1.3-7: empty client id, blank, needs clean session true, anonymous persistent
  MQTT-3.1.3-8: empty client id with persistent session, blank, clean false, refused, rc 2
  MQTT-3.1.3-9: bad client id, refused, invalid name, unacceptable id, which error code
  3.1.3.2: lwt topic, testament destination, status channel, where Will goes, encoding
  3.1.3.3: lwt body, testament content, binary, empty Will, size limit, offline text
  3.1.3.4: username, login, account, credentials, encoding, empty user, non-ascii, identity
  3.1.3.5: secret, jwt, token, api key, binary password, length limit, credentials, encoding
  3.1.4: handshake steps, socket opened but silent, login timeout, never sends CONNECT, several versions one listener, accept sequence
  MQTT-3.1.4-1: malformed CONNECT, garbage handshake, closed with no reply, invalid login frame
  MQTT-3.1.4-2: duplicate client id, same id twice, takeover, kicked off, two devices fight, reconnect loop, flapping, evict older, collision
  MQTT-3.1.4-4: successful login reply, accepted, handshake complete, rc 0, confirm
  MQTT-3.1.4-5: pipelining, publish before CONNACK, early subscribe, optimistic send, without waiting, refused login discards
  3.2: connect timeout, handshake hangs, no answer to login, how long wait, CONNACK never arrives
  MQTT-3.2.0-1: data before CONNACK, queued delivery too early, first reply, handshake sequence, duplicate CONNACK
  3.2.2: CONNACK layout, parse login reply, field sequence, handshake answer bytes
  3.2.2.1: CONNACK first byte, reserved bits nonzero, ack flags, sp bit
  3.2.2.2: sessionpresent, was session resumed, need to resubscribe, broker forgot, detect lost state, mismatch, after restart
  MQTT-3.2.2-1: sessionpresent after clean connect, always false, fresh start, sp flag
  MQTT-3.2.2-2: sessionpresent true, resumed, found stored session, first persistent connect, need to resubscribe
  MQTT-3.2.2-4: sessionpresent on refusal, failed login, sp flag with error, rejected
  3.2.2.3: connection refused, login failure, CONNACK error list, rc meaning, wrong password, bad credentials, denied, blocked, overloaded
  MQTT-3.2.2-5: socket stays open after refusal, hang up, failed login, retry same socket, error CONNACK
  MQTT-3.2.2-6: no fitting error code, silent close, dropped without reply, eof during handshake
  3.3: send data, emit, produce, deliver, both directions, telemetry, event
  3.3.1.1: duplicate flag, redelivered, deduplicate, detect repeats, reliable indicator, seen before, retry marker
  MQTT-3.3.1-2: duplicate bit on resend, retry marker, retransmit, dup with qos 0, redelivered
  MQTT-3.3.1-3: duplicate bit forwarded, pass through, copied to subscribers, per hop, relay
  3.3.1.2: qos levels, qos 3, invalid value, delivery guarantee bits, encoding
  MQTT-3.3.1-4: qos 3, illegal level, both bits, out of range, invalid publish
  3.3.1.3: last known value, sticky, cached state, late joiner, stale, history, one per topic, retained lifetime
  MQTT-3.3.1-5: last known value, sticky, overwrite, late joiner, old value on subscribe, cached, qos 0 retained
  MQTT-3.3.1-8: retain flag on delivery, live versus stored, flag cleared, stripped, tell old from fresh, bridge
  MQTT-3.3.1-10: delete retained, clear, empty payload, null body, tombstone, wipe sticky value, subscribers see blank
  MQTT-3.3.1-12: normal publish leaves retained, old value still there, stale, non-retained overwrite, unchanged
  3.3.2: PUBLISH layout, field sequence, parse, where topic and id sit
  3.3.2.1: publish destination, channel, subject, routing key, empty topic, missing topic
  MQTT-3.3.2-1: publish topic required, encoding, binary topic, missing, leading field
  MQTT-3.3.2-2: publish to wildcard, hash or plus in topic, broadcast to many topics, pattern
  MQTT-3.3.2-3: topic rewrite, remap, delivered topic differs, renamed, mount point, prefix
  3.3.2.2: message id in publish, mid absent, qos 0, when included
  3.3.3: empty body, null payload, binary, json, any format, compute body size, no content
  3.3.5: routing, fan-out, overlapping filters, received twice, duplicate delivery, forwarding to subscribers
  MQTT-3.3.4-1: which ack for which qos, expected reply, confirmation, acknowledgement type
  MQTT-3.3.5-1: overlapping subscriptions, received twice, two filters match, one copy or several, highest qos wins, duplicates
  MQTT-3.3.5-2: publish denied, acl, forbidden topic, silently dropped, acked anyway, no nack, permission, unauthorized
  3.4: qos 1 ack, publish confirmation, receipt, delivery token, acknowledge
  3.4.2: PUBACK layout, message id echoed, ack bytes, field sequence
  3.5: exactly once step two, first qos 2 ack, handshake, receipt
  3.6: exactly once step three, release, qos 2 handshake, commit
  3.6.1: PUBREL first byte, 0x62, 0x60, wrong flags, low nibble, dup bit on resend
  3.7: exactly once last step, finish qos 2 handshake, final ack, done
  3.8: listen, register interest, start receiving, consume, follow topics, add subscription
  3.8.1: SUBSCRIBE first byte, 0x82, 0x80, wrong flags, low nibble, kicked
  3.8.2: SUBSCRIBE layout, message id, field sequence, header bytes, mid
  3.8.3: SUBSCRIBE body, list of filters, many topics at once, batch, layout
  MQTT-3.8.3-2: wildcards unsupported, disabled, optional feature, refuse pattern, filter encoding, hash plus
  MQTT-3.8.3-3: empty SUBSCRIBE, no topics, zero filters, blank list, missing body
  3.8.4: delivery before SUBACK, race, early arrival, subscribe processing, retained on subscribe, effective qos
  MQTT-3.8.4-1: SUBACK missing, subscribe confirmation, hangs, matching message id, reply required
  MQTT-3.8.4-3: subscribe twice, same filter again, resubscribe, duplicate subscription, change qos, overwrite, idempotent, retained replayed, gap
  MQTT-3.8.4-4: batch subscribe, several topics one request, one combined ack, atomic, partial
  MQTT-3.8.4-5: qos downgrade, upgrade, lower than asked, effective qos, publisher versus subscriber level, granted, result per filter
  3.9: subscribe confirmation, result, granted level, did subscription succeed, ack
  3.9.2: SUBACK layout, message id echoed, header bytes, field sequence
  3.9.3: subscription refused, denied, acl, forbidden topic, 128, partial failure, granted qos, SUBACK error list
  MQTT-3.9.3-1: map results to topics, position, index, which filter failed, sequence of codes
  MQTT-3.9.3-2: valid SUBACK values, unknown result, custom code, illegal return, allowed set
  3.10: stop listening, cancel subscription, remove interest, leave topic, unsub
  3.10.1: UNSUBSCRIBE first byte, 0xa2, 0xa0, wrong flags, low nibble, kicked
  3.10.3: empty UNSUBSCRIBE, no topics, zero filters, list, several at once, body layout
  3.10.4: unsub processing, still receiving afterwards, leftover queued, drain, cancel subscription
  MQTT-3.10.4-1: unsubscribe with wildcard, remove all, exact string, literal comparison, subset, exclude one topic
  MQTT-3.10.4-2: after unsub, no further queueing, cut-off, still receiving, stop forwarding
  MQTT-3.10.4-3: inflight during unsub, finish handshake, pending deliveries, still arriving, abort
  MQTT-3.10.4-5: never subscribed, nonexistent subscription, unknown filter, still acked, unsub twice, matching id
  MQTT-3.10.4-6: batch unsub, several topics one request, single ack, how many replies
  3.11: unsub confirmation, ack for cancel, subscription removed, reply, receipt
  3.11.3: unsub result, status code, tell whether failed, empty UNSUBACK, no error reporting
  3.12: heartbeat, keepalive probe, liveness, health check, who pings, broker-initiated, nat
  3.12.4: ping unanswered, pong, heartbeat reply required, ignore ping, keepalive
  3.13: pong, heartbeat reply, keepalive answer, broker liveness, ping ack
  3.14: graceful shutdown, goodbye, logout, clean close, who may send, broker-initiated, just close socket
  3.14.1: DISCONNECT first byte, 0xe0, wrong flags, low nibble, nonzero reserved
  3.14.4: after goodbye, teardown, who closes socket, graceful exit, acknowledged, wait for reply
  MQTT-3.14.4-2: send after DISCONNECT, trailing data, late publish, flush acks, reuse socket
  MQTT-3.14.4-1: who closes tcp, hang up, socket left open, linger, teardown
  MQTT-3.14.4-3: lwt not sent, graceful exit, clean shutdown suppresses testament, no offline status, cancel Will
  4.1: persistence, broker restart, crash, queue limit, eviction, disk full, admin purge, data loss, how long kept
  MQTT-4.1.0-1: session dropped while connected, expire, cleanup, lifetime, garbage collect, keep state
  4.1.1: ram versus disk, flash, durability, power cut, fsync, in-memory, persistence tradeoff
  4.2: default port, udp, quic, serial, bluetooth, unix socket, tcp required, ssl, reliable transport
  4.3: end to end guarantee, hop by hop, per subscriber, publisher versus subscriber level, reliability
  4.3.1: fire and forget, best effort, lost, no ack, unreliable, dropped, unconfirmed
  4.3.2: duplicates possible, guaranteed delivery, when to ack, ack before processing, does PUBACK mean subscriber got it, several inflight
  MQTT-4.3.2-1: qos 1 sender, pending, inflight, keep copy until acked, outstanding, fresh message id
  MQTT-4.3.2-2: qos 1 receiver, when to ack, responsibility, manual ack, echo message id, same id after ack, deduplicate, reused mid, delivered twice, treated as fresh
  4.3.3: four-way handshake, two-phase, no duplicates, four steps, when to hand to application, id free again, cost
  MQTT-4.3.3-1: republish after PUBREL, which to retransmit, qos 2 sender, half-finished handshake, lost PUBCOMP
  MQTT-4.3.3-2: repeated qos 2 publish, deduplicate, same mid before release, lost PUBREC, forwarded twice, receiver
  4.4: retransmit, redelivery, retry timer, ack timeout, missing ack, resend interval, inflight after reconnect
  MQTT-4.4.0-1: retransmit while connected, retry timer, ack never arrives, replay inflight on resume, same message id, redelivery
  4.5: unsolicited, unexpected topic, never subscribed, auto subscription, enqueue, accepted delivery
  MQTT-4.5.0-1: enqueue for subscribers, offline queue, responsibility after accepting, fan-out
  MQTT-4.5.0-2: ack unwanted, no handler, ignored, withhold ack, processing failed, unsolicited, never subscribed, auto subscription
  4.6: out of order, fifo, sequence guarantee, reordered, across topics, different publishers, mixed qos, max inflight one
  MQTT-4.6.0-1: replay sequence after reconnect, retransmit oldest first, fifo, reordered backlog
  MQTT-4.6.0-2: ack out of order, parallel workers, manual ack, async processing, PUBACK sequence
  MQTT-4.6.0-3: PUBREC sequence, qos 2 acks out of order, concurrent handling
  MQTT-4.6.0-4: PUBREL sequence, release out of order, concurrent qos 2 handshakes
  MQTT-4.6.0-6: fifo per publisher, sequence preserved, across topics, interleaved, mixed qos, arrive out of order
  MQTT-4.6.0-5: ordering default, opt out, configurable, relax fifo, unordered, guarantee
  4.7.1: pattern, glob, regex, asterisk, many topics, special characters, wildcard when publishing
  4.7.1.1: double slash, empty segment, delimiter, path, hierarchy, consecutive slashes, trailing slash
  4.7.1.2: hash, pound, catch-all, everything, subtree, recursive, matches parent, in the middle, prefix match
  4.7.1.3: plus, one segment, placeholder, partial segment, empty level, several pluses, any device, mixed with text
  4.7.2: dollar, system topics, $SYS hidden from hash, broker statistics, reserved prefix, internal, catch-all misses
  4.7.3: naming rules, uppercase, lowercase, whitespace, trailing slash, depth, allowed characters, create topic beforehand, declare
  MQTT-4.7.3-1: empty topic, blank filter, zero length string, shortest name
  MQTT-4.7.3-2: nul in topic, zero byte, forbidden character, embedded terminator
  MQTT-4.7.3-3: longest topic, length limit, 64 kb, too long, size
  MQTT-4.7.3-4: accents, nfc, nfd, case folding, bytewise comparison, look identical, trim, canonical form
  4.8: invalid input, garbage, corrupt frame, parse failure, violation, strict or lenient, drop connection, ignore and continue
  MQTT-4.8.0-1: bad frame received, hang up, misbehaving peer, violation, tolerate, kicked, tell why
  MQTT-4.8.0-2: out of memory, overload, internal failure, queue full, temporary fault, others unaffected
  5.1: threat model, secure by default, built-in encryption, mqtts port, risks, hardening, gdpr
  5.2: compliance, audit, regulation, certified, fips, pci, nist, standards
  5.3: microcontroller, low power, weak cpu, cipher choice, tls too heavy, embedded crypto
  5.4.1: login, mtls, x509, client certificate, jwt, plaintext password, mitm, verify device identity, directory
  5.4.2: acl, permissions, access control, rbac, restrict topics, who may publish, hijack, impersonate, policy
  5.4.3: verify broker identity, sni, fake broker, impostor, server certificate, virtual host, trust
  5.4.4: tampering, checksum, crc, hmac, signature, modified in transit, corruption
  5.4.5: confidentiality, eavesdrop, sniff, end-to-end encryption, encrypted payload, topic visible, secret, disk
  5.4.6: proof of sender, deny sending, audit trail, signing, accountability
  5.4.7: stolen device, revoked certificate, ocsp, crl, hostname verification, hacked, cloned
  5.4.8: brute force, flood, abuse, ban, blacklist, intrusion, anomaly, reconnect storm, dos, throttle
  5.4.9: leaked password, credential rotation, long-lived connection, rekey, tls resume, expired certificate
  5.4.10: proxy, corporate firewall, tunnel, socks5, ssh, outbound, proxy credentials
  5.4.11: deployment tiers, protection levels, layered options, choose security setup
  5.4.11.1: plaintext, unencrypted, no tls, insecure, open deployment, bare tcp
  5.4.11.2: vpn, private lan, isolated, trusted network, ipsec, without tls
  5.4.11.3: mtls, certificate instead of password, ssl, mqtts, encrypted link
  5.4.11.4: sector rules, utilities, smart grid, payments, regulated, vertical requirements
  6: browser, ws, wss, javascript, http upgrade, url path, /mqtt endpoint, web app
  MQTT-6.0.0-1: text frame, ws opcode, string instead of binary, browser, base64
  MQTT-6.0.0-2: split across frames, fragmented, coalesced, reassemble, several in one ws frame, buffering
  MQTT-6.0.0-3: sec-websocket-protocol request header, upgrade fails, offered subprotocol, mqttv3.1, browser handshake
  MQTT-6.0.0-4: sec-websocket-protocol response header, echo subprotocol, upgrade reply, negotiated, browser rejects
  6.1: registered subprotocol name, ws identifier, official string, registry entry
  7: compliant, certification, both roles, bridge, gateway, proprietary extension, interoperability
  MQTT-7.0.0-1: bridge, broker to broker, federation, both roles, outgoing link compliance
  MQTT-7.0.0-2: proprietary extension, vendor lock-in, custom feature required, interoperability, nonstandard
  7.1.1: compliant broker, minimum to implement, checklist, mandatory features, claim support, certification
  7.1.2: compliant library, minimum to implement, checklist, mandatory features, sdk, device certification`;
