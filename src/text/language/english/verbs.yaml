# Common verbs by what they do, in their base forms. A verb stands under each of its senses.

!action LIGHT: >-
  get, do, make, put, give, take, go, have, let, bring, keep, try, handle, process, perform, sort, sort out, assist,
  provide, give me, grab, trigger

!action LOOK: >-
  show, list, check, find, search, look, look up, look into, see, view, display, read, read out, read back, tell me,
  tell us, let me know, know, pull, pull up, bring up, call up, fetch, retrieve, query, track, trace, locate, browse,
  inspect, find out, figure out, work out, check on, check up, follow up, dig up, get, give me, grab, calculate,
  compute, count, verify, double check, double-check, lookup, tail, summarize, summarise, suggest, recommend,
  remind me what, remind me when, remind me where, remind me how, remind me which, remind me who, update me, shop,
  seek, discover, explore, check in on, check out

!action CREATE: >-
  create, make, open, open up, file, log, raise, submit, set up, setup, start, register, record, enter, generate,
  write, write up, write down, draft, compose, prepare, build, issue, put in, put together, spin up, provision,
  kick off, initiate, request, add, note, note down, jot, jot down, save, lodge, claim, whip up, draw up, capture,
  take down, input

!action ADD: add, put, insert, include, append, attach, stick, throw, throw in, toss, toss in, pop, chuck, tack on, put in

!action BOOK: >-
  book, reserve, schedule, arrange, set up, hold, grab, pencil in, block off, block out, line up, request, rent, hire,
  secure, plan, put down

!action BUY: buy, purchase, order, reorder, pick up, check out, checkout, place
!action SELL: sell, sell off, auction

!action ADJUST: >-
  set, change, update, modify, edit, adjust, alter, amend, switch, turn, make, correct, revise, tweak, configure, tune,
  flip, put, mark, scale, resize, change over, switch over, dial

!action MOVE: >-
  move, reschedule, rebook, postpone, delay, defer, push, push back, push out, shift, bump, bring forward, move up,
  transfer, relocate, redirect, reroute, migrate, advance

!action SWAP: swap, exchange, replace, trade, convert, substitute, swap out, switch
!action RESET: reset, rotate, regenerate, reinitialize
!action EXTEND: extend, renew, prolong, refill, top up, top off, recharge, reload

!action RAISE: >-
  increase, raise, turn up, bump up, bump, crank, crank up, boost, brighten, upgrade, scale up, speed up, warm up, pump up,
  ramp up, grow, expand, double, up, louder, higher, brighter, warmer, faster

!action LOWER: >-
  decrease, lower, reduce, turn down, bring down, drop, dim, cut, downgrade, scale down, slow down, cool down, shrink,
  shorten, halve, deduct, subtract, knock off, down, quieter, dimmer, cooler, slower

!action START: >-
  start, begin, enable, activate, turn on, switch on, put on, flip on, power on, power up, launch, run, boot, boot up,
  fire up, start up, kick off, trigger, spin up, execute, arm, engage, count down

!action STOP: >-
  stop, end, disable, deactivate, turn off, switch off, flip off, power off, power down, shut, shut off, shut down, shutdown,
  kill, halt, quit, exit, terminate, abort, cut off, disconnect, disarm, take down, tear down, spin down, hang up,
  discontinue, dismiss, off

!action PAUSE: pause, suspend, hold, freeze, snooze, mute, silence
!action RESUME: resume, unpause, continue, reactivate, reopen, reinstate, unmute, unsilence, unfreeze, re-enable, reenable, carry on
!action RESTART: restart, reboot, bounce, cycle, power cycle, relaunch, recycle, kick, rerun, retry, redo, refresh
!action OPEN: open, open up
!action CLOSE: close, shut, close up
!action FINISH: close, close out, resolve, complete, finish, mark, tick off, check off, cross off, wrap up, finalize, finalise

!action CANCEL: >-
  cancel, call off, scrap, void, withdraw, revoke, unsubscribe, drop, abort, terminate, nix, axe, ditch, retract, opt out,
  back out, pull out, waive

!action REMOVE: >-
  remove, delete, erase, clear, wipe, discard, drop, purge, trash, get rid, take off, take out, take away, throw out,
  throw away, uninstall, destroy, empty, flush, unassign, unlink, detach, archive, forget, scratch, lose, clear out,
  free up

!action UNDO: undo, revert, roll back, rollback, restore, reverse, recover, back out, put back, change back, switch back
!action LOCK: lock, lock up, lock down, block, freeze, secure, ban, restrict, bolt
!action UNLOCK: unlock, unblock, unfreeze, unban, release, lift
!action APPROVE: approve, accept, allow, grant, authorize, authorise, confirm, sign off, permit, acknowledge, ack
!action REJECT: reject, deny, decline, refuse, dispute, contest, challenge, appeal, veto
!action ASSIGN: assign, reassign, hand, hand over, hand off, give, pass, pass on, delegate, allocate, transfer, route, throw over

!action SEND: >-
  send, send over, send out, resend, email, e-mail, mail, text, message, msg, dm, tell, notify, inform, alert, ping,
  page, forward, shoot, shoot over, fire off, write, reply, respond, post, deliver, ship, announce, broadcast, leave,
  fax, pass on

!action CALL: call, dial, ring, ring up, phone, call back, contact, reach, connect, talk, speak, chat, put through, escalate
!action REMIND: remind, nudge, ping, alert, wake, wake up, notify
!action REPORT: report, flag, complain

!action PAY: pay, pay off, pay back, repay, send, transfer, wire, move, settle, tip, remit, donate, spend, deposit
!action CHARGE: charge, bill, invoice, collect, withdraw, borrow, lend, owe
!action REFUND: refund, reimburse, expense, credit, compensate, give back
!action RETURN: return, send back, ship back, mail back, take back, give back, bring back

!action PLAY: play, put on, listen, hear, stream, watch, queue, queue up, shuffle, throw on, blast, spin
!action SKIP: skip, bypass, ignore, omit, miss, fast forward
!action GO: navigate, drive, walk, fly, travel, head, ride, route, direct, guide
!action COPY: copy, duplicate, clone, back up, backup, snapshot, sync, mirror
!action EXPORT: download, export, print, print out
!action RELEASE: deploy, redeploy, release, ship, publish, promote, push, push out, roll out, upload, install
!action JOIN: join, subscribe, enrol, enroll, sign up, register, check in, log in, sign in, link, pair, connect, invite, opt in
!action USE: use, apply, redeem, enter, cash in
!action CHOOSE: choose, select, pick
!action RATE: rate, review, score, grade
!action REPAIR: fix, repair, patch, mend, troubleshoot, debug
!action CLEAN: clean, clean up, wash, vacuum, mop, sweep, tidy

# Each of these means only itself.
!action OTHER: >-
  explain, describe, define, compare, translate, teach, merge, split, combine, divide, share, rename, hide, pin,
  unpin, tag, label, sign, scan, test, audit, monitor, predict, estimate, import, encrypt, decrypt, compress, drain,
  insure, customize, customise, limit, cap, filter, follow, unfollow, favorite, bookmark, repeat, rewind, loop, cast,
  measure, weigh, feed, cook, bake, heat, preheat, log out, sign out, come, arrive, happen, stay, visit, meet, attend,
  thank, apologize, negotiate, expedite, rush, prioritize, chase, hurry, gift, wrap, comment, quote, call in,
  dispatch, calibrate, ask, cc, bcc, roll
