//! Compiles lists from the registry, from enums, and from one request.

use foldhash::HashMap;

use super::{Layer, List, ListId, Lists, MOST_MEANINGS, Member, by_sound, find_id};
use crate::grammar::{Builder, Expr, Phrases, Rules, sample};
use crate::registry::spec::ListSpec;
use crate::registry::{Entries, Problem, Problems};
use crate::text::{Sentence, Speller, is_unspaced};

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
            lists: vec![List { exact: true, values: vec!["".into()], ..List::default() }],
            literal: skip_words.map(|word| (Sentence::plain_form(word), (ListId::SKIP_WORDS, 0))).collect(),
            templated: Builder::new(Builder::REGISTRY_LIMIT),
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

    fn say(&mut self, id: ListId, value: &str, spoken: &str) -> Member {
        let member = self.member(id, value, || spoken.into());
        self.literal.push((Sentence::plain_form(spoken), member));
        member
    }

    /// Keeps a value's first way of being said in each script.
    fn remember_way(&mut self, (id, index): Member, words: &str) {
        let ways = &mut self.lists[id.0 as usize].spoken;
        let mut own = ways.iter().rev().take_while(|(other, _)| *other == index);
        if own.all(|(_, other)| other.contains(is_unspaced) != words.contains(is_unspaced)) {
            ways.push((index, words.into()));
        }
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
                    let member = self.say(id, value, spoken);
                    self.remember_way(member, spoken);
                } else if !self.templated.is_full()
                    && let Some(expr) = problems.accept(self.rules.parse(spoken))
                {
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
        let pieces = sample(expr, rules, &mut fastrand::Rng::with_seed(0));
        let words: String = pieces.iter().filter_map(|piece| piece.text()).collect();
        let member = self.member(id, value, || words.clone());
        self.remember_way(member, words.trim());
        self.templated_members.push(member);
        Ok(())
    }

    pub fn build(mut self, problems: &mut Problems) -> Lists {
        self.literal.sort_unstable();
        self.literal.dedup();
        let same_words = self.literal.chunk_by(|a, b| (&a.0, a.1.0) == (&b.0, b.1.0));
        let mut is_kept = same_words
            .flat_map(|same| (0..same.len()).map(|rank| rank < MOST_MEANINGS))
            .collect::<Vec<_>>()
            .into_iter();
        self.literal.retain(|_| is_kept.next() == Some(true));
        let mendable = || self.literal.iter().filter(|(_, (list, _))| !self.lists[list.0 as usize].exact);
        let chinese = mendable().filter(|(spoken, _)| spoken.matches(is_unspaced).count() > 1);
        Lists {
            layer: Layer::Registry,
            by_sound: Phrases::new(chinese.map(|(spoken, member)| (by_sound(spoken), *member)).collect()),
            speller: Speller::new(
                mendable().flat_map(|(spoken, _)| spoken.split(|c: char| !c.is_alphabetic() || is_unspaced(c))),
            ),
            literal: Phrases::new(self.literal),
            templated: problems.accept(self.templated.build()).unwrap_or_default(),
            templated_members: self.templated_members,
            ids: self.ids,
            lists: self.lists,
        }
    }
}

impl Lists {
    /// The values that one request adds to these lists.
    pub fn additions(&self, specs: &Entries<ListSpec>, rules: &Rules) -> Result<Self, String> {
        let (mut builder, mut problems) = (ListsBuilder::new(rules, [].into_iter()), Problems::default());
        builder.templated = Builder::new(Builder::REQUEST_LIMIT);
        builder.lists.resize_with(self.lists.len(), List::default);
        for (name, spec) in &specs.0 {
            let id = self.id(name).map_err(|advice| format!("the registry has no list `{}`; {advice}", name.value))?;
            builder.fill(id, spec, &mut problems);
            builder.lists[id.0 as usize].exact |= self.lists[id.0 as usize].exact;
        }
        let lists = Self { layer: Layer::Request, ..builder.build(&mut problems) };
        problems.first_error().map_or(Ok(lists), |problem| Err(problem.message.clone()))
    }
}
