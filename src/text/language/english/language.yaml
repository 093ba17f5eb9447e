code: en
carriers: ['{} please', 'can you {} for me', 'i need the {}', 'what is my {}']
specimens: ['5', ten minutes, tomorrow, 3pm, friday at 3pm, every monday, sam@example.com, 'https://example.com', 'yes']
alphabet: bdfgklmnprstvzaeiou

speech:
  ask_for: What is the {}?
  ask_for_type:
    {string: 'Who, what or where for "{}"?', date: 'Which day?', time: 'What time?', datetime: 'When?',
    duration: 'For how long?', recurrence: 'How often?'}
  ask_which: Do you mean {}?
  ask_to_confirm: '{}. Shall I go ahead?'
  ask_to_correct: 'That did not work: {}. What should I change?'
  ask_to_change: That was not accepted. What should I change?
  denied: You are not allowed to do that.
  cancelled: All right, I have not done it.
  expired: That request has lapsed, so I have not done it. Please ask again.
  failed: Sorry, that did not work.
  unknown_outcome: I got no answer in time, so it may or may not have gone through. Please check before you try again.
  busy: That is not available right now. Please try again later.
  no_model: Sorry, I cannot work that out right now. Please try again, or put it another way.
  comma: ', '
  and: ' and '
  or: ' or '
  hidden: hidden
  booleans: ['no', 'yes']
  date: '%A %-d %B %Y'
  time: '%-I:%M %P'
  datetime: '%A %-d %B %Y at %-I:%M %P'
  units:
    - [1 second, '{} seconds']
    - [1 minute, '{} minutes']
    - [1 hour, '{} hours']
    - [1 day, '{} days']
    - [1 week, '{} weeks']
    - [1 month, '{} months']
    - [1 year, '{} years']
  space: ' '
  every: every {}
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  month: in month {}
  month_day: day {}
  last_day: the last day
  nth_weekday: '{day} number {}'
  last_weekday: the last {day}

needs_apostrophe: [ill, id, were, well, shell, hell, wed, s, its, d, ll, ve, re, m, lets]

# A verb's last letter, and what may take its place. Every ending that fits is used: a form that nobody writes does no harm.
endings:
  PAST: {'': ed, e: ed, y: ied, b: bbed, d: dded, g: gged, l: lled, m: mmed, n: nned, p: pped, r: rred, t: tted}
  GERUND: {'': ing, e: ing, b: bbing, d: dding, g: gging, l: lling, m: mming, n: nning, p: pping, r: rring, t: tting}
  THIRD: {'': s, y: ies, h: hes, s: ses, x: xes, o: oes, z: zes}

# Past forms that are other words too, such as "left" and "saw", are not here.
irregular:
  begin: [began, begun]
  bring: [brought]
  build: [built]
  buy: [bought]
  choose: [chose, chosen]
  come: [came]
  draw: [drew, drawn]
  drive: [drove, driven]
  find: [found]
  fly: [flew, flown]
  forget: [forgot, forgotten]
  freeze: [froze, frozen]
  get: [got, gotten]
  give: [gave, given]
  go: [went, gone]
  hang: [hung]
  hear: [heard]
  hide: [hid, hidden]
  hold: [held]
  keep: [kept]
  lend: [lent]
  lose: [lost]
  make: [made]
  pay: [paid]
  rebuild: [rebuilt]
  repay: [repaid]
  rerun: [reran]
  resend: [resent]
  ring: [rang, rung]
  run: [ran]
  see: [seen]
  sell: [sold]
  send: [sent]
  show: [shown]
  speak: [spoke, spoken]
  spend: [spent]
  spin: [spun]
  stick: [stuck]
  take: [took, taken]
  throw: [threw, thrown]
  undo: [undid, undone]
  unfreeze: [unfroze, unfrozen]
  wake: [woke, woken]
  withdraw: [withdrew, withdrawn]
  write: [wrote, written]
