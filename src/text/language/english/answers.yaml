# Short turns of a conversation. `Meaning` in meaning.rs says what each key means.

!boolean true: true, yes, on, enable, enabled
!boolean false: false, no, off, disable, disabled
yes: >-
  yes, y, yeah, yep, yup, sure, ok, okay, confirm, confirmed, i confirm, correct, that's right, that's correct, do it,
  go ahead, go for it, do that, please do, that's fine, proceed, absolutely, of course, sounds good, alright, all right
no: >-
  no, n, nope, nah, cancel, cancel that, cancel it, stop, abort, never mind, nevermind, forget it, don't, don't do it, do not,
  not ok, not okay, that's not ok, that's not okay, no way, not now, not yet, wait no, no wait, keep it, leave it, skip,
  skip it, changed my mind, i changed my mind, wrong command
hesitation: >-
  wait, hold on, hang on, a second, a sec, one second, one sec, a moment, one moment, wait a minute, just a minute, just,
  give me, let me think, let me see, let me check, hmm, hm, er, help, oops, sorry, i don't know, no idea, not sure,
  i'm not sure
instead: >-
  no, actually, sorry, wait, i mean, i meant, make it, make that, change it to, change that to, change to, instead, rather,
  and, what about, how about, it's, it is
choose: the, one, take, i'll take, pick, choose, select, go with
label: 'option, number, #'
courtesy: please, thanks, thank you, then, um, uh, oh, well
final: last
unknown: unknown, unspecified, not specified, not provided, not given, none, null, n/a, tbd, string, undefined, ?, ...
