# Words that stand for each other in any field. A tool that knows one word of a line knows them all.

same:
  # Relations.
  - to, into, onto, towards, toward
  - until, till, til, thru, through
  - under, below, beneath, less than, fewer than, cheaper than, lower than, no more than, not more than, at most, max, maximum
  - over, above, more than, greater than, higher than, bigger than, larger than, at least, no less than, minimum
  - every, each, per
  - another, extra, additional
  - about, regarding, re, concerning

  # Units.
  - dollar, dollars, buck, bucks, usd, $
  - euro, euros, eur, €
  - pound, pounds, quid, gbp, £, lb, lbs
  - cent, cents, penny, pence, ¢
  - percent, per cent, pct, %
  - degree, degrees, deg, °, °c, degrees c, degrees celsius, celsius
  - people, person, persons, ppl, pax, guest, guests, adult, adults, of us
  - gram, grams, g
  - kilogram, kilograms, kilo, kilos, kg, kgs
  - kilometer, kilometers, kilometre, kilometres, km
  - mile, miles, mi
  - liter, liters, litre, litres
  - gigabyte, gigabytes, gig, gigs, gb, gib
  - unit, units, piece, pieces, pcs, qty, quantity, x

  # What people look up.
  - status, state, progress, standing, situation
  - info, information, detail, details, overview, summary, rundown, breakdown, recap
  - history, record, records, activity
  - number, num, id, reference, ref, code, confirmation
  - price, prices, cost, costs, pricing
  - fee, fees, surcharge
  - amount, total, sum
  - money, funds, cash
  - left, remaining, remain, remains
  - available, availability, free
  - recent, recently, latest, newest, lately, most recent, last
  - previous, past, prior
  - upcoming, next, coming up
  - current, present
  - new, fresh
  - whole, full, entire
  - problem, problems, issue, issues, trouble
  - option, options, choice, choices
  - human, real person, actual person, live person
  - appointment, appointments, appt, appts
  - account, accounts, acct
  - address, addr
  - temperature, temp
  - picture, pictures, photo, photos, pic, pics
  - reservation, reservations, booking, bookings
  - nearby, nearest, closest, near me
  - cheap, cheapest, inexpensive, affordable

# These name the thing asked for without narrowing it: "the status of", "a copy of".
!cue GENERIC: >-
  status, state, progress, info, information, detail, details, overview, summary, rundown, number, num, id, reference, ref,
  current, new, latest, whole, full, entire, copy, update, news, look, like, right, total, worth, usual, little, good, time

!cue UNIT: >-
  dollar, dollars, buck, bucks, usd, $, euro, euros, eur, €, pound, pounds, quid, gbp, £, yen, jpy, yuan, rmb, cny, ¥,
  rupee, rupees, inr, ₹, peso, pesos, franc, francs, chf, cad, aud, btc, bitcoin, ₿, cent, cents, penny, pence, ¢,
  percent, per cent, pct, %, degree, degrees, deg, °, fahrenheit, kelvin, gram, grams, kilogram, kilograms, kilo,
  kilos, kg, kgs, lb, lbs, ounce, ounces, oz, mg, ton, tons, meter, meters, metre, metres, km, cm, mile, miles, inch,
  inches, feet, foot, liter, liters, litre, litres, ml, gallon, gallons, kb, mb, gb, tb, gig, gigs, people, ppl,
  times, °c, °f, degrees c, degrees f, degrees celsius, degrees fahrenheit, celsius
