# Short turns of a conversation. `Meaning` in meaning.rs says what each key means.

!boolean true: true, yes, on, enable, enabled
!boolean false: false, no, off, disable, disabled
yes: >-
  yes, y, yeah, yep, yup, sure, ok, okay, confirm, confirmed, i confirm, correct, that's right, that's correct, do it,
  go ahead, go for it, do that, please do, that's fine, proceed, absolutely, of course, sounds good, alright,
  all right, ya, yea, aye, fine, perfect, great, exactly, right, definitely, certainly, indeed, looks good,
  looks right, sounds right, sounds great, all good, go on, go on then, let's do it, let's go, sure thing, that's it,
  that works, works for me, affirmative, i do, i am, i'm sure, 👍, ✅, that one, agreed, approved
no: >-
  no, n, nope, nah, cancel, cancel that, cancel it, stop, abort, never mind, nevermind, forget it, don't, don't do it,
  do not, not ok, not okay, that's not ok, that's not okay, no way, not now, not yet, wait no, no wait, keep it,
  leave it, skip, skip it, changed my mind, i changed my mind, wrong command, no thanks, no thank you, forget that,
  forget about it, don't bother, scrap that, scratch that, nvm, no need, rather not, i'd rather not, better not,
  hold off, not anymore, not right now, maybe later, another time, leave that, drop it, 👎
hesitation: >-
  wait, hold on, hang on, a second, a sec, one second, one sec, a moment, one moment, wait a minute, just a minute,
  just, give me, let me think, let me see, let me check, hmm, hm, er, help, oops, sorry, i don't know, no idea,
  not sure, i'm not sure, one minute, a minute, one min, a min, a mo, two secs, hold up, bear with me, let me, lemme,
  i need to check, i'll check, i'll have to, i have to check, i need to ask, i'll ask, i'm checking, checking, asking,
  looking it up, thinking, i forget, i forgot, i can't remember, i don't remember, i don't have, dunno, idk, no clue,
  good question, brb, be right back, i'll get back, not now, uh, um
instead: >-
  no, actually, sorry, wait, i mean, i meant, make it, make that, change it to, change that to, change to, instead,
  rather, and, what about, how about, it's, it is, make this, change it, change that, move it to, move that to,
  move it, switch to, switch it to, swap it to, swap to, push it to, let's do, let's make it, let's say,
  let's go with, can we do, can you make it, could you make it, can we make it, should be, it should be,
  that should be, i said, oops, hmm, same for, same again for, same but, same thing for, do the same for, now, also,
  how's, nope, scratch that, my bad, hang on, try, or, better make it, better make that
choose: >-
  the, one, take, i'll take, pick, choose, select, go with, ones, i'll go with, let's go with, go for, i'll go for,
  let's take, that one, get, grab, use, do
label: 'option, number, #'
courtesy: >-
  please, thanks, thank you, then, um, uh, oh, well, cheers, thx, pls, plz, ta, thanks a lot, mate, now, ah, hmm, so,
  actually, just, for me, though, after all
final: last
unknown: unknown, unspecified, not specified, not provided, not given, none, null, n/a, tbd, string, undefined, ?, ...
suits: >-
  works, work, would work, works best, suits, suit, is fine, is good, is ok, is okay, is great, is perfect, is best,
  would be good, would be fine, would be best, sounds good, sounds great, looks good, should do, will do, do, fine,
  good, best, should be enough, is enough, right, says, found it, got it, here, i think, i guess, say, ideally,
  preferably, maybe just, were thinking, was thinking, am thinking, thinking, thinking of, probably, usually,
  normally
presents: >-
  it's, it is, that's, that'd be, that would be, it'll be, it should be, here it is, here you go, here's, make it, call it,
  name it, put, use, try, say, just say, tell him, tell her, tell them, let them know, let him know, let her know, write,
  just write, just put, let's say, let's call it, let's go with, go with, how about, she's, he's
from_end: to last, last, from last, from the end, from the bottom, to the last
!least price: cheapest, cheaper, least expensive, lowest price, lowest priced, most affordable
!most price: most expensive, priciest, dearest
!least time: earliest, earlier, soonest, oldest
!most time: latest, later, newest, most recent
!least length: shortest, fastest, quickest, shorter, faster, quicker
!most length: longest, longer
!least distance: nearest, closest, nearer, closer
!most distance: farthest, furthest
!most rating: best rated, highest rated, top rated, best-rated, highest-rated, top-rated, best reviewed, highest rating
!least size: smallest, smaller
!most size: biggest, largest, bigger, larger
!field_of price: price, cost, fare, fee, rate, amount, total, charge, rent
!field_of time: time, date, day, when, at, start, starts, depart, departs, departure, leaves, leave, slot, created, available
!field_of length: duration, length, minutes, mins, hours, takes
!field_of distance: distance, km, miles, meters, metres
!field_of rating: rating, stars, score
!field_of size: size, capacity, seats, area, sleeps, length
promise: >-
  i will call, i'll call, i will use, i'll use, i will now, i'll now, i'm going to, i am going to, let me check, let me look,
  let me get, let me call, let me use, i'll check, i will check, i'll look, i will look, i'll get, i'll fetch, calling
closing: >-
  that's all, that is all, that'll be all, that will be all, that would be all, that's everything, that is everything,
  all i need, all i needed, all i wanted, all for, that's it for, nothing else, nothing more, i'm done, we're done,
  all set, i'm good, enough for, bye, goodbye
open_offer: >-
  can i help, may i help, could i help, i can help, can i assist, may i assist, i can assist, can we help, can i do for you,
  i can do for you, anything else, something else i, what else can, need any more help, need more help, further assistance,
  brings you here, on your mind, what would you like to do, what do you need help, need help with, be of service, help you today
asks_for: >-
  please tell me, please provide, please confirm, please give me, please enter, please specify, please share, please send me,
  let me know which, let me know what, let me know your, i need your, i'll need your, i need the, i'll need the
secret: >-
  password, passwords, passwd, pwd, passcode, passphrase, pin, cvv, cvc, otp, security code, verification code,
  one-time code, api key, access token, secret key, private key, card number, social security, ssn
