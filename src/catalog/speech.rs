//! Tools and their arguments in words that can be read aloud.

use jiff::civil::{Date, DateTime, Time};
use serde_json::Value;

use super::{Catalog, Example, Lessons, Tool, as_words};
use crate::analysis::{Analysis, Context};
use crate::args::{Args, Kind, MASK, Param, Type, as_text};
use crate::text::language::{ALL, Language};
use crate::text::{Cues, look_up};
use crate::values::Recurrence;

/// A longer description explains, and does not name.
const LONGEST_NAME: usize = 60;

/// What the tool does, in each language: from its description, or else a keyword, its shortest order, or its name.
pub fn titles(tool: &Tool, lessons: &Lessons, context: Context) -> Vec<String> {
    let title = |language: &Language| {
        let keyword =
            || lessons.keywords.iter().find(|keyword| language.is_of(keyword) && !keyword.is_ascii()).cloned();
        let order = || {
            let own = lessons
                .examples
                .iter()
                .chain(&lessons.samples)
                .filter(|example| !example.text.is_ascii() && language.is_of(&example.text));
            own.min_by_key(|example| (example.marks.len(), example.text.len()))
                .map(|example| without_values(example, tool, context))
        };
        opening_words(&tool.description, language)
            .or_else(keyword)
            .or_else(order)
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| as_words(&tool.name))
    };
    ALL.iter().map(title).collect()
}

/// A description up to its first stop, if it is short and in this language.
fn opening_words(description: &str, language: &Language) -> Option<String> {
    let words = description.split(['.', '。', ',', '，', ';', '；', ':', '：', '(', '（', '\n']).next()?.trim();
    (!words.is_empty() && words.len() <= LONGEST_NAME && language.is_of(words)).then(|| words.into())
}

fn without_values(example: &Example, tool: &Tool, context: Context) -> String {
    let analysis = Analysis::new(&example.text, context);
    let (sentence, clauses) = (&analysis.sentence, analysis.clauses());
    let is_marked =
        |at: usize| example.marks.iter().any(|(bytes, _)| bytes.contains(&sentence.tokens[at].origin().start));
    let is_kept =
        |at: &usize| !is_marked(*at) && !sentence.has(*at, Cues::PREPOSITION | Cues::UNIT) && !sentence.is_glue(*at);
    let words: String = clauses[clauses.len() - 1].core.indices().filter(is_kept).map(|at| sentence.word(at)).collect();
    if words.chars().count() > 1 { words } else { as_words(&tool.name) }
}

impl Param {
    /// What to call it, in this language if its description is.
    pub fn label(&self, language: &Language) -> String {
        opening_words(&self.description, language)
            .filter(|words| !words.is_ascii())
            .unwrap_or_else(|| as_words(&self.name).to_lowercase())
    }

    pub fn question(&self, language: &Language) -> String {
        let (own, label) = (self.ask.in_language(language.code), self.label(language));
        // An English name means nothing to someone who is asked in Chinese.
        // Nor does "What is the to?".
        let is_role = look_up(&label).0.intersects(Cues::PREPOSITION | Cues::RELATION | Cues::QUESTION);
        let is_vague = !language.is_of(&label) || is_role || matches!(self.ty.kind, Kind::Recurrence);
        let by_type = language.speech.ask_for_type.get(self.ty.item().kind.name()).filter(|_| is_vague);
        own.map(|text| &text.value).or(by_type).map_or(language.speech.ask_for, String::as_str).replace("{}", &label)
    }
}

impl Catalog {
    pub fn say_tool(&self, tool: &str, language: &Language) -> String {
        let title = self.find(tool).zip(ALL.iter().position(|other| other.code == language.code));
        title.map_or_else(|| as_words(tool), |(tool, language)| self[tool].titles[language].clone())
    }

    /// The tool with each of its arguments.
    pub fn say_call(&self, tool: &str, args: &Args, language: &Language) -> String {
        let params = self.find(tool).map_or(&[][..], |tool| &self[tool].signature.params);
        let say = |(name, value): (&String, &Value)| {
            let Some(param) = params.iter().find(|param| param.name == *name) else {
                return format!("{} {}", as_words(name), as_text(value));
            };
            let (label, words) = (param.label(language), self.say_value(&param.ty, value, language));
            let is_alike = |other: &&Param| {
                args.contains_key(&other.name)
                    && (other.ty.list, other.ty.reader()) == (param.ty.list, param.ty.reader())
            };
            let needs_label = language.is_of(&label)
                || matches!(param.ty.kind, Kind::Boolean)
                || param.ty.list.is_some() && params.iter().filter(is_alike).count() > 1;
            if needs_label { format!("{label} {words}") } else { words }
        };
        [self.say_tool(tool, language)]
            .into_iter()
            .chain(args.iter().map(say))
            .collect::<Vec<_>>()
            .join(language.speech.comma)
    }

    pub fn say_value(&self, ty: &Type, value: &Value, language: &Language) -> String {
        let speech = &language.speech;
        let typed = match (&ty.kind, value) {
            (_, Value::String(text)) if text == MASK => Some(speech.hidden.into()),
            (_, Value::Array(items)) => Some(
                items.iter().map(|item| self.say_value(ty.item(), item, language)).collect::<Vec<_>>().join(speech.and),
            ),
            (_, Value::Object(members)) => {
                let say = |(name, member): (&String, &Value)| {
                    format!("{} {}", as_words(name), self.say_value(&Type::default(), member, language))
                };
                Some(members.iter().map(say).collect::<Vec<_>>().join(speech.comma))
            }
            (_, Value::Bool(flag)) => Some(speech.booleans[usize::from(*flag)].into()),
            (_, Value::String(text)) if let Some(list) = ty.list => {
                let spoken = self.lists.spoken(list, text, |words| language.is_of(words));
                Some(spoken.map_or_else(|| text.replace('_', " "), String::from))
            }
            (Kind::Date, Value::String(text)) => {
                text.parse::<Date>().ok().map(|day| day.strftime(speech.date).to_string())
            }
            (Kind::Time, Value::String(text)) => {
                text.parse::<Time>().ok().map(|time| time.strftime(speech.time).to_string())
            }
            (Kind::Datetime, Value::String(text)) => {
                text.parse::<DateTime>().ok().map(|at| at.strftime(speech.datetime).to_string())
            }
            (Kind::Duration, Value::Number(seconds)) => {
                seconds.as_u64().filter(|seconds| *seconds > 0).map(|seconds| speech.length(seconds))
            }
            (Kind::Recurrence, Value::String(rule)) => Recurrence::parse(rule).map(|rule| rule.in_words(speech)),
            _ => None,
        };
        typed.unwrap_or_else(|| as_text(value))
    }
}
