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
!scale 12: dozen, dozens, doz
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
target: to, at
difference: by, more, less, fewer, extra, additional, another, add
plus: and
one: a, an, another
or_so: or so, or more, something, m, mm, b, g, t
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
!weak_unit day: night, nights
now: now, right now, at the moment, at present, at the present time, right away, immediately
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
!period [week, 0]: this week
!period [week, 1]: next week, the following week
!period [week, 2]: week after next
!period [week, -1]: last week, previous week
!period [month, 0]: this month
!period [month, 1]: next month
!period [month, -1]: last month
!period [year, 0]: this year
!period [year, 1]: next year
!period [year, -1]: last year
!which 0: this, coming, this coming, upcoming, this upcoming
!which 1: next, following
!which -1: last, previous
recent: past, this past
end_of: end of
end_of_day: end of day, end of the day, eod
o_clock: o'clock, sharp, ish
past: past, after
to: to, till, til, until, through, -, ~
from: from, after
bound: between, by, for, before, since
at: at, around, at around, at about, @
glue: on, of, the
in: in, within, after
later: later, from now, hence, 's time, time
ago: ago, earlier, before
elusive: >-
  every, daily, weekly, monthly, yearly, hourly, weekdays, weekends, mondays, tuesdays, wednesdays, thursdays, fridays,
  saturdays, sundays, end of, end of the month, last day of, last day of the month, first day of,
  first day of the month, beginning of, start of, middle of, utc, gmt, est, edt, cst, cdt, mst, mdt, pst, pdt, cet,
  cest, bst, ist, jst, eastern time, pacific time, central time, mountain time, christmas, easter, thanksgiving,
  halloween, new year, a few, a couple of, half of, a third, a third of, two thirds
