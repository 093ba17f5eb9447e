//! English.

use super::Language;
use crate::text::Meaning::*;
use crate::text::{Cues, DayPart, Meaning, Polarity, Unit as U};

pub const ENGLISH: Language = Language {
    code: "en",
    words: WORDS,
    background: include_str!("english.txt"),
    carriers: &["{} please", "can you {} for me", "i need the {}", "what is my {}"],
    specimens: [
        "5",
        "ten minutes",
        "tomorrow",
        "3pm",
        "friday at 3pm",
        "sam@example.com",
        "https://example.com",
        "yes",
    ],
    alphabet: "bdfgklmnprstvzaeiou",
    ask_for: "What is the {}?",
    ask_which: "Do you mean {}?",
    ask_to_confirm: "Run {}?",
    ask_to_correct: "That did not work: {}. What should I change?",
    denied: "You may not use {}.",
    or: " or ",
};

/// Contractions that are other words without their apostrophe.
pub const NEEDS_APOSTROPHE: &[&str] = &["ill", "id", "were", "well", "shell", "hell", "wed", "s", "its"];

#[rustfmt::skip]
const WORDS: &[(Meaning, &str)] = &[
    (Cue(Cues::FILLER), "me|us|you|just|now|right now|right away|quickly|quick|real quick|ok|okay|hey|hi|hello|oh|um|uh|well|so|\
        thanks|thank you|thank|also|too|again|first|firstly|first of all|finally|lastly|actually|really|very|up|out|back|over|\
        there|be|do|get|go|have|let|make|put|give|like|'s|as well|asap|immediately|a bit|a little|a moment|a second|a sec|\
        here|in general|for me|for us|for now|if possible|if you can|if you could|if you would|if you don't mind|when you can|when you get a chance"),
    (Cue(Cues::DETERMINER), "the|a|an|my|our|your|his|her|their|this|that|these|those|some|any|all"),
    (Cue(Cues::REFERENCE), "it|them|him|her|that|this|those|these|there|same|instead|again|that one|this one|the other|what about|how about"),
    (Cue(Cues::REQUEST), "please|pls|plz|kindly|can you|could you|would you|will you|can u|could u|can we|could we|can i|could i|may i|\
        would you mind|do you mind|won't you|why don't you|why not|is it possible to|would it be possible to|are you able to|\
        would you be able to|do you think you could|i wonder if you could|i was wondering if you could|\
        i want|i wanna|i need|i'd like|id like|i would like|i'd love|i would love|i wish to|i have to|i must|i am looking|i'm looking|\
        i just want|i just need|i really need|i really want|i also want|i also need|we want|we need|we'd like|we would like|we should|you should|you can|\
        let's|let us|let me|help me|go ahead and|go and|try and|make sure|be sure to|remember to|time to|it's time to|\
        don't forget|do not forget|don't let me forget|do not let me forget"),
    (Cue(Cues::PREPOSITION), "in|on|at|to|for|from|of|with|into|onto|by|about|via|near|inside|under|using|around|as|within|across"),
    (Cue(Cues::PROHIBITION), "don't|do not|never|no need|no longer|rather not|not to|shouldn't|should not|mustn't|must not|needn't|\
        avoid|refrain from|forget about|hold off|under no circumstances|let's not|better not|no more|not yet|not now|never mind|nevermind"),
    (Cue(Cues::DENIAL), "not|no|none|nothing|nobody|neither|nor|isn't|aren't|wasn't|weren't|doesn't|didn't|hasn't|haven't|hadn't|\
        can't|cannot|couldn't|won't|wouldn't|ain't|unable"),
    (Cue(Cues::INQUIRY), "what|what's|which|where|where's|when|when's|who|who's|whose|how|how's|how much|how many|how long"),
    (Cue(Cues::DOUBT), "whether|i wonder"),
    (Cue(Cues::WHY), "why|how come|how do|how does|how did|how to|how can|how would|how should|what happens|what would happen|\
        what if|should i|should we|who did|when did"),
    (Cue(Cues::AUXILIARY), "is|are|am|was|were|does|did|has|had|will|would|can|could|should|might|shall|been|do i|do you|do we|do they|\
        have i|have you|have we|have they|isn't|aren't|wasn't|weren't|doesn't|didn't|hasn't"),
    (Cue(Cues::SUBJECT), "i|i'm|i've|i'll|i'd|we|we're|we've|we'll|he|he's|she|she's|they|they're|they've|it|it's|that's|there's|\
        you're|you've|someone|somebody|everyone|everybody|people"),
    (Cue(Cues::REMARK), "already|earlier|used to|seems|seemed|keeps|kept|went|broke|broken|died|crashed|failed|forgot|took|usually|i hate|i love|\
        i like|i think|i guess|i hope|thanks for|thank you for"),
    (Cue(Cues::REPORT), "said|says|told|tells|asked|asks|mentioned|suggested|wrote|claims|claimed|heard|according to|wants to|wanted to"),
    (Cue(Cues::CONDITION), "if|unless|except|apart from|other than|instead of|rather than|without|but|in case|as long as|as soon as|\
        only when|whenever|maybe|perhaps|almost|nearly|suppose|imagine|pretend|later|someday|eventually"),
    (Cue(Cues::LOOK_UP), "show|tell|list|check|get|find|look|search|read|display|view|see|know|query|fetch|retrieve|calculate|compute|convert|report"),
    (Cue(Cues::AND), "and|&|and also|plus|as well as|also|meanwhile"),
    (Cue(Cues::FIRST), "first|firstly|first of all"),
    (Cue(Cues::THEN), "then|and then|after that|and after that|afterwards|and afterwards|and next|and finally|finally|followed by|and lastly"),
    (Cue(Cues::AFTER), "after|after you|after you've|after you have|once you've|once you have|but first|but before that|before that"),
    (Cue(Cues::BEFORE), "before|before you"),
    (Cue(Cues::OR), "or"),
    (Cue(Cues::DIRECTION), "from|until|till"), (Cue(Cues::SINCE), "since"), (Cue(Cues::DIFFERENCE), "by"),
    (Cue(Cues::PAST), "was|were|did|spent|paid|bought|sold|ate|drank|slept|ran|went|took|worked|happened|logged|received"),
    (Cue(Cues::FUTURE), "will|i'll|we'll|gonna"),
    (Alters, "reset|change|modify|edit|update|rename|move|reschedule|schedule|book|put|wipe|send|share|replace|set"),
    (Cue(Cues::WAKING), "wake|awake|alarm"),
    (Cue(Cues::IDIOM), "go off|goes off|take off|day off|days off|time off|no one|one more|one of|the one|that one|this one|which one|at once|a second|a sec|a minute|first class|first of all|\
        good morning|good afternoon|good evening|good night|one way|one-way|second hand|one on one|no problem|no worries"),

    (Side(Polarity::ON), "on|start|begin|enable|activate|open|resume|unpause|connect|launch|unmute|mount|subscribe"),
    (Side(Polarity::OFF), "off|stop|disable|deactivate|close|shut|shutdown|halt|pause|suspend|kill|disconnect|quit|mute|unmount|unsubscribe"),
    (Side(Polarity::MORE), "up|increase|raise|higher|louder|brighter|brighten|warmer|faster|upgrade"),
    (Side(Polarity::LESS), "down|decrease|lower|reduce|quieter|dimmer|dim|cooler|slower|downgrade"),
    (Side(Polarity::ADD), "add|create|insert|install"),
    (Side(Polarity::REMOVE), "remove|delete|cancel|erase|clear|undo|revert|uninstall|discard"),
    (Side(Polarity::LOCK), "lock|block|freeze|arm"),
    (Side(Polarity::UNLOCK), "unlock|unblock|unfreeze|disarm"),
    (Side(Polarity::NEXT), "next|forward"),
    (Side(Polarity::PREVIOUS), "previous|backward|rewind"),
    (Side(Polarity::ALLOW), "allow|accept|approve|grant"),
    (Side(Polarity::DENY), "deny|reject|decline|revoke"),

    (Boolean(true), "true|yes|on|enable|enabled"),
    (Boolean(false), "false|no|off|disable|disabled"),
    (Yes, "yes|y|yeah|yep|yup|sure|ok|okay|confirm|confirmed|i confirm|correct|that's right|that's correct|do it|go ahead|go for it|do that|please do|that's fine|proceed|\
        absolutely|of course|sounds good|alright|all right"),
    (No, "no|n|nope|nah|cancel|cancel that|cancel it|stop|abort|never mind|nevermind|forget it|don't|don't do it|do not|not ok|not okay|\
        that's not ok|that's not okay|no way|not now|not yet|wait no|no wait|keep it|leave it|skip|skip it|changed my mind|\
        i changed my mind|wrong command"),
    (Hesitation, "wait|hold on|hang on|a second|a sec|one second|one sec|a moment|one moment|wait a minute|just a minute|just|give me|\
        let me think|let me see|let me check|hmm|hm|er|help|oops|sorry|i don't know|no idea|not sure|i'm not sure"),
    (Instead, "no|actually|sorry|wait|i mean|i meant|make it|make that|change it to|change that to|change to|instead|rather|\
        and|what about|how about|it's|it is"),
    (Choose, "the|one|take|i'll take|pick|choose|select|go with"),
    (Label, "option|number|#"),
    (Courtesy, "please|thanks|thank you|then|um|uh|oh|well"),
    (Final, "last"),
    (Placeholder, "unknown|unspecified|not specified|not provided|not given|none|null|n/a|tbd|string|undefined|?|..."),

    (Numeral(0), "zero|nought|naught"), (Numeral(1), "one"), (Numeral(2), "two"), (Numeral(3), "three"), (Numeral(4), "four"),
    (Numeral(5), "five"), (Numeral(6), "six"), (Numeral(7), "seven"), (Numeral(8), "eight"), (Numeral(9), "nine"),
    (Numeral(10), "ten"), (Numeral(11), "eleven"), (Numeral(12), "twelve"), (Numeral(13), "thirteen"), (Numeral(14), "fourteen"),
    (Numeral(15), "fifteen"), (Numeral(16), "sixteen"), (Numeral(17), "seventeen"), (Numeral(18), "eighteen"),
    (Numeral(19), "nineteen"), (Numeral(20), "twenty"), (Numeral(30), "thirty"), (Numeral(40), "forty"), (Numeral(50), "fifty"),
    (Numeral(60), "sixty"), (Numeral(70), "seventy"), (Numeral(80), "eighty"), (Numeral(90), "ninety"),
    (Ordinal(1), "first"), (Ordinal(2), "second"), (Ordinal(3), "third"), (Ordinal(4), "fourth"), (Ordinal(5), "fifth"),
    (Ordinal(6), "sixth"), (Ordinal(7), "seventh"), (Ordinal(8), "eighth"), (Ordinal(9), "ninth"), (Ordinal(10), "tenth"),
    (Ordinal(11), "eleventh"), (Ordinal(12), "twelfth"), (Ordinal(13), "thirteenth"), (Ordinal(14), "fourteenth"),
    (Ordinal(15), "fifteenth"), (Ordinal(16), "sixteenth"), (Ordinal(17), "seventeenth"), (Ordinal(18), "eighteenth"),
    (Ordinal(19), "nineteenth"), (Ordinal(20), "twentieth"), (Ordinal(30), "thirtieth"), (Ordinal(40), "fortieth"),
    (Ordinal(50), "fiftieth"), (Ordinal(60), "sixtieth"), (Ordinal(70), "seventieth"), (Ordinal(80), "eightieth"), (Ordinal(90), "ninetieth"),
    (OrdinalSuffix, "st|nd|rd|th"),
    (Scale(12.0), "dozen|dozens|doz"), (Scale(1e2), "hundred"), (Scale(1e3), "thousand|grand"), (Scale(1e5), "lakh"), (Scale(1e6), "million"),
    (Scale(1e7), "crore"), (Scale(1e9), "billion"), (Scale(1e12), "trillion"),
    (ShortScale(1e3), "k"), (ShortScale(1e6), "mil|mn"), (ShortScale(1e9), "bn"),
    (Fraction(2), "half|halves"), (Fraction(3), "third|thirds"), (Fraction(4), "quarter|quarters|fourth|fourths"),
    (Fraction(5), "fifth|fifths"), (Fraction(6), "sixth|sixths"), (Fraction(7), "seventh|sevenths"), (Fraction(8), "eighth|eighths"),
    (Fraction(9), "ninth|ninths"), (Fraction(10), "tenth|tenths"), (Fraction(100), "hundredth|hundredths"),
    (Half, "half"), (Quarter, "quarter"), (Minus, "minus|negative"), (Point, "point"), (Percent, "%|percent|per cent"),
    (Plus, "and"), (One, "a|an|another"), (OrSo, "or so|or more|something|m|mm|b|g|t"),

    (Unit(U::Millisecond), "millisecond|milliseconds"), (Unit(U::Second), "second|seconds|sec|secs"),
    (Unit(U::Minute), "minute|minutes|min|mins"), (Unit(U::Hour), "hour|hours|hr|hrs"), (Unit(U::Day), "day|days"),
    (Unit(U::Week), "week|weeks|wk|wks"), (Unit(U::Fortnight), "fortnight|fortnights"), (Unit(U::Month), "month|months"),
    (Unit(U::Year), "year|years|yr|yrs"),
    (ShortUnit(U::Millisecond), "ms"), (ShortUnit(U::Second), "s"), (ShortUnit(U::Minute), "m"), (ShortUnit(U::Hour), "h"),
    (ShortUnit(U::Day), "d"), (ShortUnit(U::Week), "w"), (WeakUnit(U::Day), "night|nights"),
    (Now, "now|right now|at the moment|at present|at the present time|right away|immediately"),
    (Day(0), "today"), (Day(1), "tomorrow|tmrw|tmr|tomorow|tommorow|tommorrow"), (Day(-1), "yesterday"),
    (Day(2), "day after tomorrow|the day after tomorrow"), (Day(-2), "day before yesterday|the day before yesterday"),
    (DayAndPart(0, DayPart::Morning), "this morning"), (DayAndPart(0, DayPart::Afternoon), "this afternoon"),
    (DayAndPart(0, DayPart::Night), "tonight|tonite|this evening"), (DayAndPart(-1, DayPart::Night), "last night"),
    (Part(DayPart::Morning), "morning|in the morning"), (Part(DayPart::Afternoon), "afternoon|in the afternoon"),
    (Part(DayPart::Night), "evening|in the evening|night|at night|in the night"),
    (ShortPart(DayPart::Early), "am|a.m|a. m|a m|a"), (ShortPart(DayPart::Afternoon), "pm|p.m|p. m|p m|p"),
    (Hour(12), "noon|midday|noonish"), (Hour(24), "midnight|mid night"),
    (Weekday(0), "monday|mon"), (Weekday(1), "tuesday|tue|tues"), (Weekday(2), "wednesday|wed|weds"),
    (Weekday(3), "thursday|thu|thur|thurs"), (Weekday(4), "friday|fri"), (Weekday(5), "saturday|sat|weekend"), (Weekday(6), "sunday|sun"),
    (Cue(Cues::IDIOM), "sat|sun|wed|mon"),
    (Month(1), "january|jan"), (Month(2), "february|feb"), (Month(3), "march|mar"), (Month(4), "april|apr"), (Month(5), "may"),
    (Month(6), "june|jun"), (Month(7), "july|jul"), (Month(8), "august|aug"), (Month(9), "september|sep|sept"),
    (Month(10), "october|oct"), (Month(11), "november|nov"), (Month(12), "december|dec"),
    (Period(U::Week, 0), "this week"), (Period(U::Week, 1), "next week|the following week"), (Period(U::Week, 2), "week after next"),
    (Period(U::Week, -1), "last week|previous week"), (Period(U::Month, 0), "this month"), (Period(U::Month, 1), "next month"),
    (Period(U::Month, -1), "last month"), (Period(U::Year, 0), "this year"), (Period(U::Year, 1), "next year"), (Period(U::Year, -1), "last year"),
    (Which(0), "this|coming|this coming|upcoming|this upcoming"), (Which(1), "next|following"), (Which(-1), "last|previous"), (Recent, "past|this past"),
    (EndOf, "end of"), (EndOfDay, "end of day|end of the day|eod"),
    (OClock, "o'clock|sharp|ish"), (Past, "past|after"), (To, "to|till|til|until|through|-|~"), (From, "from|after"),
    (Bound, "between|by|for|before|since"), (At, "at|around|at around|at about|@"), (Glue, "on|of|the|,"),
    (In, "in|within|after"), (Later, "later|from now|hence|'s time|time"), (Ago, "ago|earlier|before"),
    (Elusive, "every|daily|weekly|monthly|yearly|hourly|weekdays|weekends|mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|\
        end of|end of the month|last day of|last day of the month|first day of|first day of the month|\
        beginning of|start of|middle of|utc|gmt|est|edt|cst|cdt|mst|mdt|pst|pdt|cet|cest|bst|ist|jst|eastern time|pacific time|\
        central time|mountain time|christmas|easter|thanksgiving|halloween|new year|a few|a couple of"),
];
