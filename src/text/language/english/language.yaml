code: en
carriers: ['{} please', 'can you {} for me', 'i need the {}', 'what is my {}']
specimens: ['5', ten minutes, tomorrow, 3pm, friday at 3pm, sam@example.com, 'https://example.com', 'yes']
alphabet: bdfgklmnprstvzaeiou
ask_for: What is the {}?
ask_which: Do you mean {}?
ask_to_confirm: Run {}?
ask_to_correct: 'That did not work: {}. What should I change?'
denied: You may not use {}.
or: ' or '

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
