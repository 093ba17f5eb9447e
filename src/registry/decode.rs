//! Fills the types in `spec` from a tree, noting each problem and carrying on.
//!
//! It is lenient in three ways that people expect of YAML: a lone item is a list of one, any
//! scalar is text, and a struct whose serde name ends in `?` may be given as its first field alone.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use foldhash::HashSet;
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::node::Shape;
use super::{Node, Place, Problem, Problems, did_you_mean};

/// Keys that hold a call back. One whose value was commented out must not lift its rule unnoticed.
const RESTRICTIONS: [&str; 7] = ["allow", "confirm", "confirm_when", "rate_limit", "secret", "role", "fails_when"];

/// Whether it is nothing, or a mapping with a key that has nothing.
fn is_blank(node: &Node) -> bool {
    match &node.shape {
        Shape::Map(entries) => entries.iter().any(|(_, value)| is_blank(value)),
        shape => matches!(shape, Shape::Null),
    }
}

pub fn decode<T: DeserializeOwned + Default>(node: &Node, problems: &mut Problems) -> T {
    let problems = RefCell::new(problems);
    T::deserialize(Decoder { node, problems: &problems, as_text: false }).unwrap_or_else(|error| {
        problems.borrow_mut().add(Problem::error(node.place, error.to_string()));
        T::default()
    })
}

/// A value and where it was written.
#[derive(Clone, Default)]
pub struct At<T> {
    pub value: T,
    pub place: Place,
}

/// The value alone, so that a tool's fingerprint does not change when lines above it do.
impl<T: fmt::Debug> fmt::Debug for At<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(formatter)
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A mapping in the order written.
#[derive(Clone, Debug)]
pub struct Entries<T>(pub Vec<(At<String>, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// A value for a param, with every scalar as it was spelled. The param's type converts it.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct Literal(pub Value);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AtVisitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for AtVisitor<T> {
            type Value = At<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a place and a value")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<At<T>, A::Error> {
                let place = access.next_element::<Bits>()?.map(|bits| Place::from_bits(bits.0));
                let at = place.zip(access.next_element()?).map(|(place, value)| At { value, place });
                at.ok_or_else(|| serde::de::Error::invalid_length(0, &self))
            }
        }
        #[derive(serde::Deserialize)]
        struct Bits(u64);
        deserializer.deserialize_newtype_struct("At", AtVisitor(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a mapping")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Entries<T>, A::Error> {
                std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

#[derive(Clone, Copy)]
struct Decoder<'a, 'p> {
    node: &'a Node,
    problems: &'a RefCell<&'p mut Problems>,
    as_text: bool,
}

impl<'a> Decoder<'a, '_> {
    fn of(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    fn report(self, problem: Problem) {
        self.problems.borrow_mut().add(problem);
    }

    fn mismatch(self, wanted: &str, help: &str) {
        let found = match &self.node.shape {
            Shape::Null => "nothing".into(),
            Shape::Text(text) | Shape::Typed(_, text) => format!("`{text}`"),
            Shape::List(_) => "a list".into(),
            Shape::Map(_) => "a mapping".into(),
        };
        self.report(Problem::error(self.node.place, format!("expected {wanted}, found {found}")).help(help));
    }

    /// The entries whose keys are new and, if there are `known` ones, among them.
    fn entries(self, known: Option<&[&str]>) -> Vec<(Self, Self)> {
        let entries = match &self.node.shape {
            Shape::Map(entries) => entries.as_slice(),
            Shape::Null => &[],
            _ => {
                self.mismatch("a mapping", "write `key: value` pairs here");
                &[]
            }
        };
        let mut seen = HashSet::default();
        let accept = |(key, value): &&'a (Node, Node)| {
            let name = key.text().unwrap_or_default();
            let problem = match known {
                Some(known) if !known.contains(&name) => Problem::error(key.place, format!("unknown key `{name}`"))
                    .help(did_you_mean(name, known.iter().copied())),
                Some(_) if RESTRICTIONS.contains(&name) && is_blank(value) => {
                    Problem::error(key.place, format!("`{name}` is empty, so it would restrict nothing"))
                        .help("give it a value, or remove the key; `allow: []` admits nobody")
                }
                _ if seen.insert(name) => return true,
                _ => Problem::error(key.place, format!("duplicate key `{name}`")).help("merge the two, or remove one"),
            };
            self.report(problem);
            false
        };
        entries
            .iter()
            .filter(accept)
            .map(|(key, value)| (Self { as_text: true, ..self.of(key) }, self.of(value)))
            .collect()
    }

    fn number(self, wanted: &str, fits: impl Fn(f64) -> bool) -> f64 {
        self.node.text().and_then(|text| text.parse().ok()).filter(|number| fits(*number)).unwrap_or_else(|| {
            self.mismatch(wanted, "write it in digits");
            0.0
        })
    }
}

impl<'de> IntoDeserializer<'de> for Decoder<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Decoder<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.shape {
            Shape::Null => visitor.visit_unit(),
            Shape::Typed(value, _) if !self.as_text => {
                value.clone().deserialize_any(visitor).map_err(serde::de::Error::custom)
            }
            Shape::Text(text) | Shape::Typed(_, text) => visitor.visit_str(text),
            Shape::List(_) => self.deserialize_seq(visitor),
            Shape::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.node.text().unwrap_or_else(|| {
            self.mismatch("text", "put quotes around text that starts with [ or { or holds \": \"");
            ""
        }))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let word = self.node.text().unwrap_or_default().to_lowercase();
        if !["true", "yes", "false", "no"].contains(&word.as_str()) {
            self.mismatch("true or false", "write `true` or `false`");
        }
        visitor.visit_bool(word == "true" || word == "yes")
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.number("a number", f64::is_finite))
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u32(self.number("a whole number, 0 or more", |number| f64::from(number as u32) == number) as u32)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.node.shape, Shape::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match &self.node.shape {
            Shape::List(items) => items.as_slice(),
            Shape::Null => &[],
            _ => std::slice::from_ref(self.node),
        };
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(|item| self.of(item))))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(self.entries(None).into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name.ends_with('?') && !matches!(self.node.shape, Shape::Map(_)) {
            return visitor.visit_map(MapDeserializer::new([(fields[0], self)].into_iter()));
        }
        visitor.visit_map(MapDeserializer::new(self.entries(Some(fields)).into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let word = self.node.text().unwrap_or_default();
        let variant = variants.iter().find(|variant| **variant == word).unwrap_or_else(|| {
            self.mismatch(&format!("one of {}", variants.join(", ")), &did_you_mean(word, variants.iter().copied()));
            &variants[0]
        });
        visitor.visit_enum((*variant).into_deserializer())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        match name {
            "At" => visitor.visit_seq(SeqDeserializer::new([self, self].into_iter())),
            "Bits" => visitor.visit_newtype_struct(self.node.place.to_bits().into_deserializer()),
            _ => visitor.visit_newtype_struct(Self { as_text: name == "Literal", ..self }),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}
