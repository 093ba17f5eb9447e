# The small words that give a sentence its shape. `Cues` in cues.rs says what each key means.

# ---- Wrapping ----

!cue COURTESY: >-
  hi, hello, hey, hiya, heya, yo, howdy, greetings, hi there, hello there, hey there, hi all, hey all, hello all,
  hi team, hey team, hello team, hi folks, hey folks, hi guys, hey guys, hi everyone, hey everyone, hello everyone,
  hi again, hello again, hey again, hi bot, hey bot, hello bot, hey assistant, hi assistant, hello assistant,
  ok assistant, good morning, good afternoon, good evening, good day, gm, morning all, morning team,
  good morning team, good morning all, good morning everyone, happy monday, happy friday, happy new year,
  hope you're well, hope you are well, hope all is well, hope you're doing well, hope you are doing well, how are you,
  how's it going, please, pls, plz, plse, pretty please, kindly, thanks, thank you, thank u, thankyou, thx, thnx,
  thanx, tks, ty, tysm, tyvm, tia, ta, cheers, many thanks, big thanks, thanks a lot, thanks so much,
  thanks very much, thanks a bunch, thanks a million, thanks a ton, thanks again, thanks in advance,
  thank you so much, thank you very much, thank you kindly, thank you in advance, thanks team, thanks all,
  thanks guys, thanks for your help, thanks for the help, thank you for your help, thank you for your time,
  much appreciated, much obliged, appreciate it, appreciated, i appreciate it, i'd appreciate it,
  i would appreciate it, really appreciate it, i really appreciate it, appreciate the help, appreciate your help,
  appreciate you, you're the best, you're a star, you're a lifesaver, you rock, legend, have a nice day,
  have a good day, have a great day, have a good one, regards, kind regards, best regards, bye, goodbye, ok, okay, kk,
  alright, all right, oh, ah, um, umm, uh, uhh, er, erm, hm, hmm, yeah, yep, yes, sure, cool, great, perfect, awesome,
  lovely, brilliant, nice, anyway, anyways, ugh, argh, oops, whoops, oof, yikes, omg, wow, lol, lmao, haha, hehe,
  phew, yay, hooray, sigh, oh no, uh oh, oh well, oh dear, damn, dang, sorry, so sorry, i'm sorry, apologies, my bad,
  excuse me, pardon me, sorry to bother you, sorry to bug you, sorry to be a pain, sorry to trouble you,
  sorry for the trouble, sorry for the hassle, quick question, quick q, quick one, quick favor, quick favour,
  quick request, quick ask, quick thing, one more thing, one thing, one last thing, question, btw, by the way, fyi,
  no rush, no hurry, asap, as soon as possible, as soon as you can, when you can, whenever you can, when possible,
  when you get a chance, when you get the chance, whenever you get a chance, when you have a chance,
  when you get a sec, when you have a sec, when you get a second, when you have a second, when you get a minute,
  when you have a minute, when you get a moment, when you have a moment, when you have time, if you get a chance,
  if you have a sec, if you have a moment, if you have a minute, if possible, if at all possible, if you can,
  if you could, if you would, if you please, if you don't mind, if you wouldn't mind, if that's ok, if that's okay,
  if that's alright, if that's possible, if it's possible, if it's not too much trouble, would be great,
  that would be great, that'd be great, would be lovely, would be nice, would be helpful, is that possible,
  is that ok, is that okay, for me, for us, real quick, right away, straight away, just curious, just wondering,
  out of curiosity, mate, buddy, dude, bro, pal, sir, ma'am, my friend, folks, guys, do me a favor, do me a favour,
  be a dear, morning, afternoon, evening, ooh, alrighty, right then, just checking, if you'd be so kind,
  if you would be so kind, no worries, no problem, i'm afraid, heyy, heyyy, hello dear, just to say,
  just letting you know, i'm letting you know

!cue REQUEST: >-
  please, pls, plz, kindly, can you, could you, would you, will you, can u, could u, would u, will u, can ya,
  could ya, can someone, could someone, can somebody, can anyone, can we, could we, shall we, would you mind,
  do you mind, won't you, why don't you, why not, any chance you can, any chance you could, any chance i could,
  any chance i can, any chance of, are you able to, would you be able to, would you be so kind as to,
  do you think you could, do you think you can, i wonder if you could, i wonder if you can,
  i was wondering if you could, i was wondering if i could, wondering if you could, wondering if you can,
  i was hoping you could, i was hoping to, i'm hoping to, i am hoping to, hoping to, hoping you can,
  it would be great if you could, it'd be great if you could, i'd appreciate it if you could,
  i would appreciate it if you could, i want, i wanna, i need, i'd like, id like, i would like, i'd love, id love,
  i would love, i wish to, i have to, i've got to, i gotta, i must, i'd prefer, i would prefer, i prefer, i require,
  i could use, i could do with, i wanted to, i just wanted to, just wanted to, i am looking, i'm looking,
  we're looking, we are looking, i'm searching, i am searching, i'm interested in, i am interested in, i'm after,
  i'm trying to, i am trying to, i'm ready to, i am ready to, i've decided to, i have decided to, i just want,
  i just need, i really need, i really want, i'd really like, i would really like, i also want, i also need,
  i'd also like, i still need, i urgently need, i'll need, i will need, i'm going to need, i'm gonna need,
  i think i need, i think i want, i think i'd like, i feel like, i fancy, i'm in the mood for, i'll take, i'll have,
  we want, we need, we'd like, we would like, we'd love, we have to, we'll need, we should, we can, you should,
  you can, you may, you need to, i need you to, i want you to, i'd like you to, i would like you to, would like,
  would love, wanna, gotta, gimme, lemme, let's, lets, let us, let me, help me, help me to, i need help,
  i need help to, i need help with, i need your help, i need your help to, i need some help, need help, assist me,
  assist me in, assist me with, go ahead and, feel free to, go and, try and, try to, make sure, make sure to,
  make sure you, be sure to, remember to, time to, it's time to, ok to, okay to, good to, don't forget, do not forget,
  don't let me forget, do not let me forget, can i get, can i have, can i see, can i please, could i get,
  could i have, could i see, could i please, may i have, may i get, may i see, may i please, can i grab, can i speak,
  can i talk, can i check, can i view, could i check, can i hear, i would be grateful if you could,
  i'd be grateful if you could, can i just, could i just, can i also, you could, would it be possible for you to,
  is it possible for you to, could i get your help, can i get your help, can i get some help, i need assistance,
  i'm in need of, i am in need of, i am in search of, i'm in search of, i'm hoping you can, i was looking,
  i'm seeking, i am seeking, could somebody, could anyone, would someone, would somebody, can somebody come and,
  can someone come and, come and, i wonder if i might, i wonder if i could, could i trouble you for, could i possibly,
  can i possibly, i'd rather, i would rather, needs to be, need to be, has to be, needs a, needs an,
  could i trouble you to, can i trouble you to, i'd really appreciate it if you could

# These open a request only at the start of a clause: "need a receipt", but "the logs need a look".
!cue WANT: need, want, looking, requesting, just need, just want, still need, also need, trying to, mind

!cue PERMISSION: >-
  can i, could i, may i, is it possible to, would it be possible to, is there a way to, is there any way to,
  is there any way i can, am i able to, would i be able to

# ---- Words that say little ----

!cue FILLER: >-
  me, us, you, u, ya, just, now, right now, quickly, quick, well, so, too, again, actually, really, very, basically,
  simply, currently, exactly, still, yet, ever, even, up, out, back, over, there, be, like, 's, as well, immediately,
  urgently, a bit, a little, a little bit, a tad, a touch, slightly, a moment, a second, a sec, here, in general,
  for now, at the moment, so far, these days, in total, altogether, overall, entirely, completely, officially,
  honestly, definitely, kind of, sort of, you know, you guys, go ahead, ahead, myself, ourselves, own, instead, help,
  want, need, please, thank, firstly, lastly, first of all, going, gonna, getting, done, doing, thing, things, one of,
  only, please do, preferably, ideally, specifically, particularly, atm, along, rather, going forward, from now on,
  any more, anymore, fully, anywhere

!cue DETERMINER: >-
  the, a, an, my, our, your, ur, his, her, their, this, that, these, those, some, any, all, both

!cue REFERENCE: >-
  it, them, 'em, him, her, that, this, those, these, there, same, again, instead, that one, this one, the other, what about,
  how about

!cue PLACEHOLDER: >-
  something, anything, someone, somebody, anyone, anybody, somewhere, anywhere, stuff, thing, things, whatever,
  whoever, one, me, us, you, myself, something else, someone else, for me, for us, the usual, outside, here, wherever,
  whichever, whenever

!cue PREPOSITION: >-
  in, on, at, to, for, from, of, with, into, onto, by, about, via, near, inside, under, using, around, as, within, across,
  regarding, re, towards, toward

# What follows one of these has a role that the tool must know of.
!cue RELATION: >-
  from, to, into, onto, by, until, till, til, thru, through, since, under, below, beneath, less than, fewer than,
  cheaper than, lower than, no more than, not more than, at most, max, maximum, within, over, above, more than,
  greater than, higher than, bigger than, larger than, at least, no less than, min, minimum, before, after, per, each,
  every, another, extra, additional, off, up, down, plus, minus, between, versus, vs, out of, away from

!cue SOURCE: from, off, out of, away from

# These finish a verb, sometimes from afar: "send it back".
!cue PARTICLE: on, off, up, down, out, in, back, over, away, through, behind

!cue QUOTING: >-
  saying, saying that, that says, which says, to say, and say, stating, titled, entitled, called, named, labeled,
  labelled, with the message, with the note, with the title, with the subject, with the text, with the comment,
  on the grounds that, with the reason

# ---- Questions ----

!cue INQUIRY: >-
  what, what's, wats, wat, what're, what'll, which, where, where's, where're, when's, who, who's, whom, whose, how,
  how's, how much, how many, how long, how far, how often, how soon, how big, when is, when are, when was, when were,
  when will, when does, when do, when did, when can, when should, when am, when would, any idea, any chance, any news,
  any update, any updates, any word, i'd like to know, i want to know, i need to know, i would like to know,
  whereabouts, wich, wher, wen, hw

!cue EMBEDS: if, when

!cue WHETHER: whether, i wonder, wondering, wondering if, i was wondering, i'm wondering, just wondering if

!cue WHY: >-
  why, why's, how come, how do, how does, how did, how to, how can, how would, how should, how could, how i can,
  what happens, what would happen, what will happen, what happens if, what happens when, what if, should i, should we,
  who did, who can, do i need to, do we need to, must i, am i allowed, are we allowed, is it ok to, is it okay to,
  is it safe to, is it worth, is it free to, is it too late to, does it cost, will it cost, would it cost,
  what does it mean, difference between, would i, would it, what's the point, who else can, how long do you,
  how often do you, when do you, how much do you

!cue AUXILIARY: >-
  is, are, am, was, were, does, did, has, had, will, would, can, could, should, shall, must, been, do i, do you, do u,
  do we, do they, do my, do the, have i, have you, have we, have they, have my, have there, have any, isn't, aren't,
  wasn't, weren't, doesn't, didn't, hasn't, haven't, can't, won't, wouldn't, couldn't, got any, have been, do

# ---- Statements ----

!cue SUBJECT: >-
  he, he's, he'll, she, she's, she'll, they, they're, they've, they'll, it, it's, it'll, that's, there's, here's, you're,
  you've, someone, somebody, everyone, everybody, everyone's, someone's, nobody, no one, people, everything, everything's,
  nothing's, something's

!cue SUBJECT | SPEAKER: i, i'm, im, i've, i'll, i'd, we, we're, we've, we'll, we'd

!cue REMARK: >-
  already, earlier, used to, seems, seemed, looks like, sounds like, feels, keeps, usually, always, often, sometimes,
  ago, i hate, i love, i like, we love, love the, love my, love it, loving, i think, i guess, i hope, glad, thanks for,
  thank you for, thx for, turns out, apparently, so you know, just so you know, for the record, heads up, good news,
  way too, needs it, needs them, needs to, needs this, needs that, needs me, needs us, needs the, needs his, needs her,
  needs my

!cue PAST: >-
  was, were, did, had, wasn't, weren't, didn't, ate, drank, slept, broke, broken, fell, felt, became, won, blew, stole,
  stolen, caught, thought, knew, met, grew, tore, torn

!cue FUTURE: will, i'll, we'll, gonna

!cue HEARSAY: >-
  said, says, told, tells, asked, asks, mentioned, suggested, suggests, recommended, recommends, advised, claims, claimed,
  i heard, i hear that, according to, wants to, wants me to, wanted me to, wants us to, thinks

!cue HEDGE: >-
  maybe, perhaps, might, i may, we may, possibly, probably, almost, nearly, imagine, pretend, someday, eventually,
  at some point, one day, thinking of, thinking about, considering, tempted to, debating, was going to, were going to,
  was about to, was gonna, meant to, should have, should've, could have, would have, i wish i, not sure, i suppose,
  suppose i, suppose we, was supposed to, were supposed to

# ---- Holding back ----

!cue PROHIBITION: >-
  don't, do not, never, no need, no longer, rather not, not to, shouldn't, should not, mustn't, must not, needn't, avoid,
  refrain from, forget about, hold off, hold off on, under no circumstances, let's not, better not, no more, not yet,
  not now, not right now, not going to, not gonna, not ready to, no point, decided against, no reason to

!cue DENIAL: >-
  not, no, none, nothing, nobody, no one, neither, nor, isn't, aren't, wasn't, weren't, doesn't, didn't, hasn't, haven't,
  hadn't, can't, cannot, couldn't, won't, wouldn't, ain't, unable

!cue RETRACTION: >-
  never mind, nevermind, nvm, nm, forget it, forget that, forget about it, forget i asked, forget i said, scratch that,
  scrap that, strike that, ignore that, ignore me, ignore this, disregard, disregard that, belay that,
  on second thought, on second thoughts, don't bother, leave it, leave it be, leave them, keep it, skip it, skip that,
  cancel that, hold that thought, changed my mind, i take that back, just kidding, jk, maybe not, nah, nope, ❌, 🚫,
  ⛔, 🙅

!cue CORRECTION: >-
  no, actually, wait, sorry, oops, i mean, i meant, rather, or rather, correction, make that, scratch that, my bad,
  hang on, hold on, not that one, er, erm

!cue CONDITION: >-
  if, unless, in case, as long as, so long as, as soon as, only if, only when, only after, only once, provided,
  providing, assuming, depending, whenever, when, once, the moment, the minute, next time, every time, any time,
  anytime, in the event, should it, should the, the second it, the second the, the second you, the second i,
  the second he, the second she, the second they

!cue CONDITION | DEFERRAL: later, later on, in a bit, in a while, soon, shortly, automatically

!cue EXCEPTION: except, except for, apart from, other than, besides, excluding, instead of, rather than, without, all but

# ---- Between clauses ----

!cue AND: and, &, and also, plus, as well as, along with, also, meanwhile
!cue ALSO: >-
  also, and also, oh and, oh also, additionally, separately, meanwhile, while you're at it, and while you're at it,
  while you are at it, while you're there, while i'm here, while i have you, one more thing, another thing, in addition
!cue FIRST: first, firstly, first of all
!cue THEN: >-
  then, and then, after that, and after that, afterwards, and afterwards, and next, and finally, finally, followed by,
  and lastly
!cue AFTER: after, after you, after you've, after you have, once you've, once you have, but first, but before that, before that
!cue BEFORE: before, before you
!cue OR: or
!cue BUT: but, though, although, however
!cue BECAUSE: because, cause, cuz, coz, cos, bc, since, due to, so, so that, given that, seeing as, now that, while, as
!cue WEAK: and, &, plus, as well as, along with, also, after, before, so, as, since, while, cause, due to, finally, do

# ---- Others ----

!cue SINCE: since
other: other, another, else, different
progress: status, progress, history, eta
waking: wake, awake, alarm

!cue IDIOM: >-
  go off, goes off, day off, days off, time off, no one, one more, one of, the one, that one, this one, which one,
  at once, a second, a sec, a minute, first class, first of all, good morning, good afternoon, good evening,
  good night, one way, one-way, second hand, one on one, no problem, no worries, sat, sun, wed, mon, mr., mrs., ms.,
  dr., st., mt., prof., jr., sr., no., vs., e.g., i.e., etc., approx., apt., non-stop, no-show, once a, once every,
  once more, once again, do not disturb, to do, to-do, will call, for once, each, eastern, pacific, that's when
