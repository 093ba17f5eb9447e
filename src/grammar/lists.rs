//! Closed sets of values, and where a sentence names them.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Automaton, Builder, Expr, Phrases, Rules, sample};
use crate::registry::spec::ListSpec;
use crate::registry::{Entries, Problem, Problems, did_you_mean};
use crate::text::{Sentence, Span, Speller, TokenKind, Tolerance, is_unspaced, sounds_like};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId(pub u32);

impl ListId {
    /// The registry's `skip_words`, which are found in the same pass as the values.
    pub const SKIP_WORDS: Self = Self(0);
}

/// A list and the index of one of its values.
type Member = (ListId, u32);

#[derive(Debug, Default)]
struct List {
    exact: bool,
    /// Sorted.
    values: Vec<Box<str>>,
    /// A few ways of saying a value, to learn from.
    samples: Vec<String>,
}

#[derive(Debug)]
pub struct Lists {
    layer: Layer,
    ids: HashMap<String, ListId>,
    lists: Vec<List>,
    literal: Phrases<Member>,
    templated: Automaton,
    templated_members: Vec<Member>,
    by_sound: Phrases<Member>,
    speller: Speller,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// In the sentence's plain form.
    pub bytes: Range<usize>,
    /// Its tokens, if they are whole words.
    pub span: Option<Span>,
    pub list: ListId,
    /// Which of the list's values; [`KnownLists::value`] gives it.
    value: (Layer, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layer {
    Registry,
    Request,
}

pub struct ListsBuilder<'a> {
    rules: &'a Rules,
    ids: HashMap<String, ListId>,
    enums: HashMap<Vec<String>, ListId>,
    lists: Vec<List>,
    literal: Vec<(String, Member)>,
    templated: Builder,
    templated_members: Vec<Member>,
}

impl<'a> ListsBuilder<'a> {
    const SAMPLES: usize = 24;

    pub fn new<'w>(rules: &'a Rules, skip_words: impl Iterator<Item = &'w str>) -> Self {
        Self {
            rules,
            ids: HashMap::default(),
            enums: HashMap::default(),
            lists: vec![List { exact: true, values: vec!["".into()], samples: Vec::new() }],
            literal: skip_words.map(|word| (Sentence::plain_form(word), (ListId::SKIP_WORDS, 0))).collect(),
            templated: Builder::default(),
            templated_members: Vec::new(),
        }
    }

    pub fn add_named(&mut self, specs: &Entries<ListSpec>, problems: &mut Problems) {
        for (name, spec) in &specs.0 {
            let id = self.new_list();
            if self.ids.insert(name.value.clone(), id).is_some() {
                problems.add(
                    Problem::error(name.place, format!("duplicate list `{}`", name.value)).help("rename or remove one"),
                );
            }
            self.fill(id, spec, problems);
        }
    }

    /// An enum's values as a list. `dark_blue` may be said "dark blue".
    pub fn add_enum(&mut self, values: Vec<String>) -> ListId {
        if let Some(id) = self.enums.get(&values) {
            return *id;
        }
        let id = self.new_list();
        self.set_values(id, values.iter().map(String::as_str));
        for value in &values {
            self.say(id, value, value);
            self.say(id, value, &value.replace('_', " "));
        }
        self.enums.insert(values, id);
        id
    }

    pub fn id(&self, name: &str) -> Result<ListId, String> {
        find_id(&self.ids, name)
    }

    fn new_list(&mut self) -> ListId {
        self.lists.push(List::default());
        ListId(self.lists.len() as u32 - 1)
    }

    fn set_values<'v>(&mut self, id: ListId, values: impl Iterator<Item = &'v str>) {
        let list = &mut self.lists[id.0 as usize];
        list.values = values.map(Box::from).collect();
        list.values.sort_unstable();
        list.values.dedup();
    }

    fn member(&mut self, id: ListId, value: &str, spoken: impl FnOnce() -> String) -> Member {
        let list = &mut self.lists[id.0 as usize];
        if list.samples.len() < Self::SAMPLES {
            list.samples.push(spoken());
        }
        (id, list.values.partition_point(|other| **other < *value) as u32)
    }

    fn say(&mut self, id: ListId, value: &str, spoken: &str) {
        let member = self.member(id, value, || spoken.into());
        self.literal.push((Sentence::plain_form(spoken), member));
    }

    fn fill(&mut self, id: ListId, spec: &ListSpec, problems: &mut Problems) {
        self.lists[id.0 as usize].exact = spec.exact;
        self.set_values(id, spec.values.iter().map(|entry| entry.value.value.as_str()));
        for entry in &spec.values {
            let value = entry.value.value.as_str();
            if value.trim().is_empty() {
                problems.add(
                    Problem::error(entry.place, "a list entry has no value")
                        .help("write the value, or `{value: …, say: […]}`"),
                );
            }
            if entry.say.is_empty() {
                self.say(id, value, value);
            }
            for spoken in &entry.say {
                if Expr::is_literal(spoken) {
                    self.say(id, value, spoken);
                } else if let Some(expr) = problems.accept(self.rules.parse(spoken)) {
                    problems.accept(self.say_template(id, value, &expr));
                }
            }
        }
    }

    fn say_template(&mut self, id: ListId, value: &str, expr: &Expr) -> Result<(), Problem> {
        let rules = self.rules;
        self.templated.add(self.templated_members.len() as u32, expr, rules, &mut |slot| {
            Err(Problem::error(slot.place, "a list's `say` cannot hold a slot")
                .help("move the slot into the tool's template"))
        })?;
        let pieces = || sample(expr, rules, &mut fastrand::Rng::with_seed(0));
        let member = self.member(id, value, || pieces().iter().filter_map(|piece| piece.text()).collect());
        self.templated_members.push(member);
        Ok(())
    }

    pub fn build(self) -> Lists {
        let mendable = || self.literal.iter().filter(|(_, (list, _))| !self.lists[list.0 as usize].exact);
        let chinese = mendable().filter(|(spoken, _)| spoken.matches(is_unspaced).count() > 1);
        Lists {
            layer: Layer::Registry,
            by_sound: Phrases::new(chinese.map(|(spoken, member)| (by_sound(spoken), *member)).collect()),
            speller: Speller::new(
                mendable().flat_map(|(spoken, _)| spoken.split(|c: char| !c.is_alphabetic() || is_unspaced(c))),
            ),
            literal: Phrases::new(self.literal),
            templated: self.templated.build(),
            templated_members: self.templated_members,
            ids: self.ids,
            lists: self.lists,
        }
    }
}

fn find_id(ids: &HashMap<String, ListId>, name: &str) -> Result<ListId, String> {
    ids.get(name).copied().ok_or_else(|| did_you_mean(name, ids.keys().map(String::as_str)))
}

fn by_sound(plain: &str) -> String {
    plain.chars().map(sounds_like).collect()
}

impl Lists {
    /// The list called `name`, or advice.
    pub fn id(&self, name: &str) -> Result<ListId, String> {
        find_id(&self.ids, name)
    }

    pub fn samples(&self, list: ListId) -> &[String] {
        &self.lists[list.0 as usize].samples
    }

    /// The values that one request adds to these lists.
    pub fn additions(&self, specs: &Entries<ListSpec>, rules: &Rules) -> Result<Self, String> {
        let (mut builder, mut problems) = (ListsBuilder::new(rules, [].into_iter()), Problems::default());
        builder.lists.resize_with(self.lists.len(), List::default);
        for (name, spec) in &specs.0 {
            let id = self.id(name).map_err(|advice| format!("the registry has no list `{}`; {advice}", name.value))?;
            builder.fill(id, spec, &mut problems);
            builder.lists[id.0 as usize].exact |= self.lists[id.0 as usize].exact;
        }
        problems.first_error().map_or_else(
            || Ok(Self { layer: Layer::Request, ..builder.build() }),
            |problem| Err(problem.message.clone()),
        )
    }

    fn hit(&self, bytes: Range<usize>, span: Option<Span>, (list, value): Member) -> Hit {
        Hit { bytes, span, list, value: (self.layer, value) }
    }

    fn find(&self, sentence: &Sentence, hits: &mut Vec<Hit>) {
        for (bytes, members) in self.literal.find(&sentence.plain) {
            let span = sentence.whole_words(bytes.clone());
            hits.extend(members.iter().map(|member| self.hit(bytes.clone(), span, *member)));
        }
        for (start, found) in self.templated.match_parts(sentence) {
            let member = self.templated_members[found.id as usize];
            hits.push(self.hit(start..found.end, sentence.whole_words(start..found.end), member));
        }
    }

    fn find_mended(&self, sentence: &Sentence, is_word: &dyn Fn(usize) -> bool, hits: &mut Vec<Hit>) {
        if self.speller.is_empty() && self.by_sound.is_empty() {
            return;
        }
        let mut add = |span: Span, members: &[Member]| {
            let bytes = sentence.tokens[span.start].plain().start..sentence.tokens[span.end - 1].plain().end;
            let members = members.iter().filter(|(list, _)| !self.lists[list.0 as usize].exact);
            hits.extend(members.map(|member| self.hit(bytes.clone(), Some(span), *member)));
        };
        if !self.by_sound.is_empty() && !sentence.plain.is_ascii() {
            for (bytes, members) in self.by_sound.find(&by_sound(&sentence.plain)) {
                // Words that the registry or the language knows mean themselves.
                let misheard = |span: &Span| {
                    (span.start + 1..span.end).any(|index| !is_word(index))
                        && span.indices().any(|index| sentence.tokens[index].cues.is_empty())
                };
                sentence.whole_words(bytes).filter(misheard).into_iter().for_each(|span| add(span, members));
            }
        }
        let mend = |index: usize| {
            let unknown = sentence.tokens[index].kind == TokenKind::Word && !is_word(index);
            unknown.then(|| self.speller.mend(sentence, index, Tolerance::ARGUMENT)).flatten().map(|word| (index, word))
        };
        let mends: Vec<_> = sentence.whole().indices().filter_map(mend).collect();
        if mends.is_empty() {
            return;
        }
        let text = sentence.respelled(&mends);
        let mended = Sentence::new(&text);
        for (bytes, members) in
            self.literal.find(&mended.plain).filter(|_| mended.tokens.len() == sentence.tokens.len())
        {
            let span = mended.whole_words(bytes).filter(|span| mends.iter().any(|(index, _)| span.has(*index)));
            span.into_iter().for_each(|span| add(span, members));
        }
    }
}

/// The registry's lists, with one request's own values.
#[derive(Clone, Copy, Debug)]
pub struct KnownLists<'a> {
    pub registry: &'a Lists,
    pub request: Option<&'a Lists>,
}

impl<'a> KnownLists<'a> {
    fn layers(self) -> impl Iterator<Item = &'a Lists> {
        [self.registry].into_iter().chain(self.request)
    }

    pub fn value(self, hit: &Hit) -> &'a str {
        let lists = self.request.filter(|_| hit.value.0 == Layer::Request).unwrap_or(self.registry);
        &lists.lists[hit.list.0 as usize].values[hit.value.1 as usize]
    }

    /// Every value that the sentence names as the registry spells it, by where it starts.
    pub fn find(self, sentence: &Sentence) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.layers().for_each(|lists| lists.find(sentence, &mut hits));
        hits.sort_unstable_by_key(|hit| (hit.bytes.start, hit.bytes.end, hit.list, self.value(hit)));
        hits.dedup_by(|a, b| (&a.bytes, a.list) == (&b.bytes, b.list) && self.value(a) == self.value(b));
        hits
    }

    /// Values that are a typo or a same-sounding character away. `is_word` says which tokens are
    /// words in their own right, or for a Chinese character, form one with the character before.
    pub fn find_mended(self, sentence: &Sentence, is_word: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.layers().for_each(|lists| lists.find_mended(sentence, is_word, &mut hits));
        hits
    }

    /// The values of `list` that `text` is, or is a way of saying.
    pub fn resolve(self, list: ListId, text: &str) -> Vec<&'a str> {
        let own = |lists: &'a Lists| {
            let values = &lists.lists[list.0 as usize].values;
            values.binary_search_by(|value| (**value).cmp(text)).ok().map(|index| &*values[index])
        };
        if let Some(value) = self.layers().find_map(own) {
            return vec![value];
        }
        let sentence = Sentence::new(text);
        let hits =
            self.find(&sentence).into_iter().filter(|hit| hit.list == list && hit.bytes == (0..sentence.plain.len()));
        hits.map(|hit| self.value(&hit)).collect()
    }

    /// All of a list's values, if there are no more than `most`.
    pub fn values(self, list: ListId, most: usize) -> Option<Vec<&'a str>> {
        let mut seen = HashSet::default();
        let values = self.layers().flat_map(|lists| &lists.lists[list.0 as usize].values).map(|value| &**value);
        Some(values.filter(|value| seen.insert(*value)).take(most + 1).collect::<Vec<_>>())
            .filter(|values| values.len() <= most)
    }
}
