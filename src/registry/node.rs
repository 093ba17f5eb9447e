//! YAML as a tree that remembers where each part stood. The only module that knows serde_yaml.
//!
//! serde_yaml gives no positions, but it lends most scalars straight from the source, and a
//! borrowed string's address is its position. The tree also keeps what serde_yaml's own would
//! lose: duplicate keys, and a number's spelling.

use std::cell::Cell;
use std::fmt;

use foldhash::HashSet;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use super::{Place, Problem};

/// How much more than its own size a file may grow to through aliases.
const ALIAS_ALLOWANCE: usize = 4 << 20;
const TOO_DEEP: &str = "it is nested deeper than the limit of 128";
const TOO_ALIASED: &str = "its aliases repeat too much; the limit is 4 MiB";
/// The least that a node is counted as.
const NODE_COST: usize = 2;
/// How far ahead a scalar that was not lent is looked for.
const SEARCH_WINDOW: usize = 4096;

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Null,
    Text(String),
    /// A number or a boolean, and how it was spelled.
    Typed(Value, String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn from_yaml(text: &str, file: u16) -> Result<Self, Problem> {
        // serde_yaml refuses these too, without saying where.
        let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
        if let Some((at, c)) = text.char_indices().find(|(_, c)| is_forbidden(*c)) {
            let message = format!("invalid YAML: here is the control character U+{:04X}", u32::from(c));
            return Err(Problem::error(Place::new(file, at, 0), message).help("remove it"));
        }
        // serde_yaml refuses deep nesting only after scanning it all, in time that grows with the square of the depth.
        let mut openings = deep_places(text).filter_map(|end| Self::read(&text[..end], file).err());
        let too_deep = openings.find(|problem| problem.message.contains(TOO_DEEP));
        too_deep.map_or_else(|| Self::read(text, file), Err)
    }

    fn read(text: &str, file: u16) -> Result<Self, Problem> {
        let reader = Reader { text, file, cursor: Cell::new(0), budget: Cell::new(2 * text.len() + ALIAS_ALLOWANCE) };
        (&reader).deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
            let offset = error.location().map_or(reader.cursor.get(), |at| {
                let line: usize = text.split_inclusive('\n').take(at.line() - 1).map(str::len).sum();
                text[line..].char_indices().nth(at.column() - 1).map_or(text.len(), |(column, _)| line + column)
            });
            let cause = error
                .to_string()
                .replace("recursion limit exceeded", TOO_DEEP)
                .replace("repetition limit exceeded", TOO_ALIASED);
            let problem = Problem::error(Place::new(file, offset, 0), format!("invalid YAML: {cause}"));
            problem.help("indent with spaces, and put quotes around text that starts with [ { * & or holds \": \"")
        })
    }

    pub fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text(text) | Shape::Typed(_, text) => Some(text),
            _ => None,
        }
    }
}

/// Where very many brackets are open, if they are not just text. Each place is twice as deep as the last.
fn deep_places(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut very_many) = (0_usize, 2048);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        depth = (depth + usize::from(matches!(byte, b'[' | b'{'))).saturating_sub(matches!(byte, b']' | b'}').into());
        (depth == very_many).then(|| {
            very_many *= 2;
            at
        })
    })
}

pub fn to_yaml(value: &Value) -> String {
    serde_yaml::to_string(value).expect("all JSON is YAML")
}

/// Reads JSON too, with no positions.
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        (&Reader { text: "", file: 0, cursor: Cell::new(0), budget: Cell::new(usize::MAX) }).deserialize(deserializer)
    }
}

struct Reader<'a> {
    text: &'a str,
    file: u16,
    /// The end of the latest scalar that was placed.
    cursor: Cell<usize>,
    budget: Cell<usize>,
}

impl Reader<'_> {
    fn node<E: de::Error>(&self, offset: usize, len: usize, shape: Shape) -> Result<Node, E> {
        let size = NODE_COST + if let Shape::Text(text) = &shape { text.len() } else { 0 };
        let budget = self.budget.get().checked_sub(size).ok_or_else(|| E::custom(TOO_ALIASED))?;
        self.budget.set(budget);
        self.cursor.set(self.cursor.get().max(offset + len));
        Ok(Node { place: Place::new(self.file, offset, len), shape })
    }

    fn ahead(&self) -> &str {
        let rest = &self.text[self.cursor.get()..];
        &rest[..rest.floor_char_boundary(SEARCH_WINDOW)]
    }

    /// Finds the spelling of a number or boolean, so that `3.10` can still be the text "3.10".
    fn typed<E: de::Error>(&self, value: Value) -> Result<Node, E> {
        let same = |word: &&str| match &value {
            Value::Bool(flag) => word.eq_ignore_ascii_case(if *flag { "true" } else { "false" }),
            number => word.parse().ok() == number.as_f64(),
        };
        let lines = self.ahead().lines().map(|line| line.split('#').next().unwrap_or(line));
        let word = lines
            .flat_map(|line| line.split([' ', '\t', ',', ':', '[', ']', '{', '}', '"', '\'']))
            .find(|word| !word.is_empty() && *word != "-");
        match word.filter(same) {
            Some(word) => self.node(
                word.as_ptr().addr() - self.text.as_ptr().addr(),
                word.len(),
                Shape::Typed(value, word.into()),
            ),
            None => self.node(self.cursor.get(), 0, Shape::Typed(value.clone(), value.to_string())),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Reader<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a number, a list or a mapping, without a !tag")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Node, E> {
        let offset = text.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if offset < self.text.len() {
            self.node(offset, text.len(), Shape::Text(text.into()))
        } else {
            self.visit_str(text)
        }
    }

    /// The scalar had escapes or several lines; its opening usually stands as written.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let opening = text.split(['\'', '"', '\\', '\n', ' ']).next().unwrap_or(text);
        let (ahead, len) = self.ahead().find(opening).map_or((0, 0), |ahead| (ahead, opening.len()));
        self.node(self.cursor.get() + ahead, len, Shape::Text(text.into()))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Node, E> {
        self.typed(flag.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Node, E> {
        self.typed(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Node, E> {
        self.typed(number.into())
    }

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<Node, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Node, E> {
        Number::from_f64(number).map_or_else(|| self.visit_str(&number.to_string()), |number| self.typed(number.into()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(self.cursor.get(), 0, Shape::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (start, mut items) = (self.cursor.get(), Vec::<Node>::new());
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        self.node(items.first().map_or(start, |first| first.place.offset()), 0, Shape::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (start, mut entries, mut merged) = (self.cursor.get(), Vec::<(Node, Node)>::new(), Vec::new());
        while let Some((key, value)) = access.next_entry_seed(self, self)? {
            match (key.text(), value) {
                (Some("<<"), Node { shape: Shape::List(maps), .. }) => merged.extend(maps),
                (Some("<<"), map) => merged.push(map),
                (_, value) => entries.push((key, value)),
            }
        }
        let name = |key: &Node| key.text().map(String::from);
        let mut taken: HashSet<_> = entries.iter().filter(|_| !merged.is_empty()).map(|(key, _)| name(key)).collect();
        for map in merged {
            let Shape::Map(inherited) = map.shape else { return Err(de::Error::custom("`<<` merges only mappings")) };
            entries.extend(inherited.into_iter().filter(|(key, _)| taken.insert(name(key))));
        }
        self.node(entries.first().map_or(start, |(key, _)| key.place.offset()), 0, Shape::Map(entries))
    }
}
