# The words of numbers, durations and dates. `Meaning` in meaning.rs says what each key means.

!numeral 0: zero, nought, naught
!numeral 1: one
!numeral 2: two
!numeral 3: three
!numeral 4: four
!numeral 5: five
!numeral 6: six
!numeral 7: seven
!numeral 8: eight
!numeral 9: nine
!numeral 10: ten
!numeral 11: eleven
!numeral 12: twelve
!numeral 13: thirteen
!numeral 14: fourteen
!numeral 15: fifteen
!numeral 16: sixteen
!numeral 17: seventeen
!numeral 18: eighteen
!numeral 19: nineteen
!numeral 20: twenty
!numeral 30: thirty
!numeral 40: forty
!numeral 50: fifty
!numeral 60: sixty
!numeral 70: seventy
!numeral 80: eighty
!numeral 90: ninety
!ordinal 1: first
!ordinal 2: second
!ordinal 3: third
!ordinal 4: fourth
!ordinal 5: fifth
!ordinal 6: sixth
!ordinal 7: seventh
!ordinal 8: eighth
!ordinal 9: ninth
!ordinal 10: tenth
!ordinal 11: eleventh
!ordinal 12: twelfth
!ordinal 13: thirteenth
!ordinal 14: fourteenth
!ordinal 15: fifteenth
!ordinal 16: sixteenth
!ordinal 17: seventeenth
!ordinal 18: eighteenth
!ordinal 19: nineteenth
!ordinal 20: twentieth
!ordinal 30: thirtieth
!ordinal 40: fortieth
!ordinal 50: fiftieth
!ordinal 60: sixtieth
!ordinal 70: seventieth
!ordinal 80: eightieth
!ordinal 90: ninetieth
ordinal_suffix: st, nd, rd, th
!scale 12: dozen, dozens, doz, dozs
!scale 100: hundred
!scale 1000: thousand, grand
!scale 100000: lakh
!scale 1000000: million
!scale 10000000: crore
!scale 1000000000: billion
!scale 1000000000000: trillion
!short_scale 1000: k
!short_scale 1000000: mil, mn
!short_scale 1000000000: bn
!fraction 2: half, halves
!fraction 3: third, thirds
!fraction 4: quarter, quarters, fourth, fourths
!fraction 5: fifth, fifths
!fraction 6: sixth, sixths
!fraction 7: seventh, sevenths
!fraction 8: eighth, eighths
!fraction 9: ninth, ninths
!fraction 10: tenth, tenths
!fraction 100: hundredth, hundredths
half: half
quarter: quarter
minus: minus, negative
point: point
percent: '%, percent, per cent'
target: to, at, up to
difference: by, more, less, fewer, extra, additional, another, add
plus: and
one: a, an, another
or_so: or so, or more, something, m, mm, b, t, g
!unit millisecond: millisecond, milliseconds
!unit second: second, seconds, sec, secs
!unit minute: minute, minutes, min, mins
!unit hour: hour, hours, hr, hrs
!unit day: day, days
!unit week: week, weeks, wk, wks
!unit fortnight: fortnight, fortnights
!unit month: month, months
!unit year: year, years, yr, yrs
!short_unit millisecond: ms
!short_unit second: s
!short_unit minute: m
!short_unit hour: h
!short_unit day: d
!short_unit week: w
nights: night, nights
now: now, right now, at the moment, at present, at the present time, right away, immediately, at the minute
!day 0: today
!day 1: tomorrow, tmrw, tmr, tomorow, tommorow, tommorrow
!day -1: yesterday
!day 2: day after tomorrow, the day after tomorrow
!day -2: day before yesterday, the day before yesterday
!day_and_part [0, morning]: this morning
!day_and_part [0, afternoon]: this afternoon
!day_and_part [0, night]: tonight, tonite, this evening
!day_and_part [-1, night]: last night
!part morning: morning, in the morning
!part afternoon: afternoon, in the afternoon
!part night: evening, in the evening, night, at night, in the night
!short_part early: am, a.m, a. m, a m, a
!short_part afternoon: pm, p.m, p. m, p m, p
!hour 12: noon, midday, noonish
!hour 24: midnight, mid night
!weekday 0: monday, mon
!weekday 1: tuesday, tue, tues
!weekday 2: wednesday, wed, weds
!weekday 3: thursday, thu, thur, thurs
!weekday 4: friday, fri
!weekday 5: saturday, sat, weekend
!weekday 6: sunday, sun
!month 1: january, jan
!month 2: february, feb
!month 3: march, mar
!month 4: april, apr
!month 5: may
!month 6: june, jun
!month 7: july, jul
!month 8: august, aug
!month 9: september, sep, sept
!month 10: october, oct
!month 11: november, nov
!month 12: december, dec
!period [week, 0]: this week, current week
!period [week, 1]: next week, the following week
!period [week, 2]: week after next
!period [week, -1]: last week, previous week
!period [month, 0]: this month, current month
!period [month, 1]: next month
!period [month, -1]: last month, previous month
!period [year, 0]: this year
!period [year, 1]: next year
!period [year, -1]: last year, previous year
!which 0: this, coming, this coming, upcoming, this upcoming
!which 1: next, following
!which -1: last, previous
recent: past, this past
end_of: end of
end_of_day: end of day, end of the day, eod
o_clock: o'clock, sharp, ish
past: past, after
to: to, till, til, until, through, -, ~, thru, –, up to, through to, up until
from: from, after
bound: between, by, for, before, since
at: at, around, at around, at about, @
glue: on, of, the
in: in, within, after
later: later, from now, hence, 's time, time
ago: ago, earlier, before
weekend: weekend
elusive: >-
  end of, beginning of, start of, middle of, mid, ist, cst, new year, a few, a couple of, half of, a third, a third of,
  two thirds, biweekly, bi-weekly, bimonthly, twice a, twice daily, twice per, times a day, times a week, times a month,
  times per, several

# ---- Periods ----

!field quarter: quarter
!period [quarter, 0]: this quarter, current quarter
!period [quarter, 1]: next quarter
!period [quarter, -1]: last quarter, previous quarter
quarter_mark: q
!half_year 0: h1, first half of the year
!half_year 1: h2, second half of the year
!edge 1: first day of, start of, beginning of
!edge -1: last day of, end of, final day of
!last_day_of month: end of the month, end of month, month end, month-end, last day of the month
!last_day_of year: end of the year, end of year, year end, year-end, last day of the year
!rolling -1: last, past, previous, trailing
!rolling 1: next, coming, upcoming
so_far: so far, to date
!to_date week: week to date, wtd
!to_date month: month to date, month-to-date, mtd
!to_date quarter: quarter to date, qtd
!to_date year: year to date, year-to-date, ytd
starting: >-
  starting, starting on, starting from, starting at, start, starts, beginning, commencing, leaving, departing, arriving,
  flying out, checking in, check in, as of, effective, onwards, onward, from, since, after
ending: >-
  until, till, til, through, thru, up to, up until, by, before, ending, ends, back, returning, return, checking out,
  check out, finishing
start_name: start, starts, from, since, begin, begins, after, first, in, checkin, arrival, arrive, depart, departure, pickup
end_name: end, ends, to, until, till, finish, before, last, through, out, checkout, return, dropoff, departure, depart, back
later_name: out, checkout, return, dropoff, departure, depart, back

# ---- Holidays and zones ----

!holiday {month: 1, day: 1}: new year's day
!holiday {month: 2, day: 14}: valentine's day, valentine's
!holiday {month: 3, day: 17}: st patrick's day, st. patrick's day, saint patrick's day, saint patrick
!holiday {month: 4, day: 1}: april fools' day, april fool's day
!holiday {month: 4, day: 22}: earth day
!holiday {month: 5, day: 1}: may day
!holiday {month: 6, day: 19}: juneteenth
!holiday {month: 10, day: 31}: halloween
!holiday {month: 11, day: 5}: bonfire night
!holiday {month: 11, day: 11}: veterans day, armistice day
!holiday {month: 12, day: 24}: christmas eve, xmas eve
!holiday {month: 12, day: 25}: christmas, christmas day, xmas, xmas day
!holiday {month: 12, day: 26}: boxing day
!holiday {month: 12, day: 31}: new year's eve, nye
!holiday {month: 5, nth: -1, weekday: 0, after: 0}: memorial day
!holiday {month: 11, nth: 4, weekday: 3, after: 0}: thanksgiving, thanksgiving day
!holiday {month: 11, nth: 4, weekday: 3, after: 1}: black friday
!holiday {month: 11, nth: 4, weekday: 3, after: 4}: cyber monday
!holiday {after_easter: -2}: good friday
!holiday {after_easter: 0}: easter, easter sunday, easter day
!holiday {after_easter: 1}: easter monday
# People write EST all year, so a standard time's letters name its zone.
!zone UTC: utc, gmt, zulu
!zone America/New_York: est, edt, et, eastern time, eastern, new york time, ny time
!zone America/Chicago: cdt, ct, central time, chicago time
!zone America/Denver: mst, mdt, mountain time
!zone America/Los_Angeles: pst, pdt, pt, pacific time, pacific, la time
!zone Europe/London: bst, london time, uk time
!zone Europe/Paris: cet, cest, central european time, paris time, berlin time
!zone Asia/Kolkata: india time
!zone Asia/Shanghai: beijing time, china time, shanghai time
!zone Asia/Hong_Kong: hkt, hong kong time
!zone Asia/Singapore: sgt, singapore time
!zone Asia/Tokyo: jst, tokyo time, japan time
!zone Australia/Sydney: aest, aedt, sydney time

# ---- Repeats ----

every: every, each, every single, once a, once every, once per
alternate: other, second, alternate
!repeating [hour, 1]: hourly
!repeating [day, 1]: daily, everyday, nightly
!repeating [week, 1]: weekly
!repeating [week, 2]: fortnightly
!repeating [month, 1]: monthly
!repeating [month, 3]: quarterly
!repeating [year, 1]: yearly, annually
!on_days 1: mondays
!on_days 2: tuesdays
!on_days 4: wednesdays
!on_days 8: thursdays
!on_days 16: fridays
!on_days 32: saturdays
!on_days 64: sundays
!on_days 31: weekdays, workdays, weeknights
!on_days 96: weekends
!every_days 31: weekday, week day, workday, work day, working day, business day, weeknight
!every_days 96: weekend

# ---- Money ----

!currency USD: dollar, dollars, buck, bucks, usd, $, us$, us dollars
!currency EUR: euro, euros, eur, €
!currency GBP: pound, pounds, quid, gbp, £
!currency JPY: yen, jpy
!currency CNY: yuan, rmb, cny
!currency INR: rupee, rupees, inr, ₹
!currency CHF: chf, swiss francs
!currency CAD: cad, canadian dollars
!currency AUD: aud, australian dollars
!coin 100: cent, cents, penny, pence, ¢
means: with, using, by, via, through
