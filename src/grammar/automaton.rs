//! Compiles many templates into one graph in which they share their openings.
//!
//! Templates first become a nondeterministic graph of linear size. The subset construction then
//! merges paths that read the same words, as far as a budget allows; past it, paths stay apart and
//! the matcher follows each.

use std::ops::Range;

use foldhash::HashMap;

use super::{Expr, Rules, Slot};
use crate::registry::Problem;

/// Graph nodes that merging may visit, for each node that there is.
const MERGING_BUDGET: usize = 16;

/// What an edge reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Text(Box<str>),
    /// A list value or a typed value, which the caller finds.
    Value(u32),
    /// Any words.
    Free(u32),
}

/// The template has no space before the atom, on some path.
pub(super) const GLUED: u8 = 1;
/// The template has a space before the atom, on some path.
pub(super) const SPACED: u8 = 2;

#[derive(Debug)]
pub(super) struct Edge {
    pub atom: Atom,
    /// The first bytes of a text atom, so that most edges are ruled out without reading it.
    pub opening: [u8; 3],
    pub spacing: u8,
    pub target: u32,
}

#[derive(Debug, Default)]
struct State {
    /// Sorted by their text.
    texts: Range<u32>,
    slots: Range<u32>,
    accepts: Box<[u32]>,
    /// A bit for each byte, modulo 64, that an edge could start with.
    openings: u64,
}

#[derive(Debug, Default)]
pub struct Automaton {
    states: Vec<State>,
    edges: Vec<Edge>,
}

impl Automaton {
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub(super) fn text_edges(&self, state: u32) -> &[Edge] {
        self.edges(&self.states[state as usize].texts)
    }

    pub(super) fn slot_edges(&self, state: u32) -> &[Edge] {
        self.edges(&self.states[state as usize].slots)
    }

    pub(super) fn may_read(&self, state: u32, byte: u8) -> bool {
        self.states[state as usize].openings >> (byte % 64) & 1 == 1
    }

    /// The templates that may end in `state`.
    pub(super) fn accepts(&self, state: u32) -> &[u32] {
        &self.states[state as usize].accepts
    }

    /// Groups of templates that accept the same wording, slot for slot.
    pub fn overlaps(&self) -> impl Iterator<Item = &[u32]> {
        self.states.iter().map(|state| &*state.accepts).filter(|accepts| accepts.len() > 1)
    }

    fn edges(&self, range: &Range<u32>) -> &[Edge] {
        &self.edges[range.start as usize..range.end as usize]
    }
}

enum Node {
    Read(u32, u32),
    Space(u32),
    Fork(Vec<u32>),
    Accept(u32),
}

#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    starts: Vec<u32>,
    atoms: Vec<Atom>,
    atom_ids: HashMap<Atom, u32>,
}

/// An atom, its spacing, and the node that follows it.
type Read = (u32, u8, u32);
type Resolve<'a> = dyn FnMut(&Slot) -> Result<Atom, Problem> + 'a;

impl Builder {
    /// Adds a template under `id`. `resolve` says what each of its slots reads.
    pub fn add(&mut self, id: u32, expr: &Expr, rules: &Rules, resolve: &mut Resolve) -> Result<(), Problem> {
        let accept = self.push(Node::Accept(id));
        let start = self.compile(expr, accept, rules, resolve)?;
        // A skip word may come first.
        let start = self.push(Node::Space(start));
        self.starts.push(start);
        Ok(())
    }

    fn push(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    fn read(&mut self, atom: Atom, next: u32) -> u32 {
        let id = *self.atom_ids.entry(atom).or_insert_with_key(|atom| {
            self.atoms.push(atom.clone());
            self.atoms.len() as u32 - 1
        });
        self.push(Node::Read(id, next))
    }

    /// Returns a node that reads `expr` and goes on to `next`.
    fn compile(&mut self, expr: &Expr, next: u32, rules: &Rules, resolve: &mut Resolve) -> Result<u32, Problem> {
        Ok(match expr {
            Expr::Text(text) => self.read(Atom::Text(text.as_str().into()), next),
            Expr::Slot(slot) => self.read(resolve(slot)?, next),
            Expr::Space => self.push(Node::Space(next)),
            Expr::Rule(name, _) => self.compile(rules.body(name), next, rules, resolve)?,
            Expr::Sequence(parts) => {
                parts.iter().rev().try_fold(next, |next, part| self.compile(part, next, rules, resolve))?
            }
            Expr::Choice(parts) => {
                let starts =
                    parts.iter().map(|part| self.compile(part, next, rules, resolve)).collect::<Result<_, _>>()?;
                self.push(Node::Fork(starts))
            }
            Expr::Permutation(parts) => {
                // One node for each set of parts that is still to come.
                let mut to_come = vec![self.push(Node::Space(next))];
                for set in 1..1usize << parts.len() {
                    let members = (0..parts.len()).filter(|part| set >> part & 1 == 1);
                    let starts =
                        members.map(|part| self.compile(&parts[part], to_come[set ^ 1 << part], rules, resolve));
                    let fork = Node::Fork(starts.collect::<Result<_, _>>()?);
                    let fork = self.push(fork);
                    to_come.push(self.push(Node::Space(fork)));
                }
                to_come[to_come.len() - 1]
            }
        })
    }

    pub fn build(self) -> Automaton {
        let mut automaton = Automaton::default();
        let mut budget = MERGING_BUDGET * self.nodes.len() + 10_000;
        let mut sets = vec![self.starts.clone()];
        let mut ids = HashMap::<Vec<u32>, u32>::default();
        let mut reached = vec![0; self.nodes.len()];
        while let Some(set) = sets.get_mut(automaton.states.len()) {
            let (mut reads, accepts, visited) = self.closure(std::mem::take(set), &mut reached);
            budget = budget.saturating_sub(visited);
            reads.sort_unstable();
            let mut edges = Vec::new();
            for group in reads.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1) && budget > 0) {
                let mut set: Vec<_> = group.iter().map(|read| read.2).collect();
                set.dedup();
                let target = *ids.entry(set).or_insert_with_key(|set| {
                    sets.push(set.clone());
                    sets.len() as u32 - 1
                });
                let atom = self.atoms[group[0].0 as usize].clone();
                let text = if let Atom::Text(text) = &atom { text.as_bytes() } else { &[] };
                let opening = std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
                edges.push(Edge { atom, opening, spacing: group[0].1, target });
            }
            edges.sort_by(|a, b| a.atom.cmp(&b.atom));
            let start = automaton.edges.len() as u32;
            let middle = start + edges.partition_point(|edge| matches!(edge.atom, Atom::Text(_))) as u32;
            let bit =
                |edge: &Edge| if matches!(edge.atom, Atom::Text(_)) { 1 << (edge.opening[0] % 64) } else { u64::MAX };
            let openings = edges.iter().fold(0, |openings, edge| openings | bit(edge));
            automaton.edges.extend(edges);
            automaton.states.push(State {
                texts: start..middle,
                slots: middle..automaton.edges.len() as u32,
                accepts,
                openings,
            });
        }
        automaton
    }

    /// What can be read next from `set`, what ends there, and the work done.
    fn closure(&self, set: Vec<u32>, reached: &mut [u8]) -> (Vec<Read>, Box<[u32]>, usize) {
        let mut stack: Vec<_> = set.into_iter().map(|node| (node, GLUED)).collect();
        let mut visited = Vec::new();
        while let Some((node, spacing)) = stack.pop() {
            let seen = &mut reached[node as usize];
            if *seen & spacing != 0 {
                continue;
            }
            visited.extend((*seen == 0).then_some(node));
            *seen |= spacing;
            match &self.nodes[node as usize] {
                Node::Space(next) => stack.push((*next, SPACED)),
                Node::Fork(starts) => stack.extend(starts.iter().map(|start| (*start, spacing))),
                Node::Read(..) | Node::Accept(_) => {}
            }
        }
        let (mut reads, mut accepts) = (Vec::new(), Vec::new());
        for &node in &visited {
            let spacing = std::mem::take(&mut reached[node as usize]);
            match self.nodes[node as usize] {
                Node::Read(atom, next) => reads.push((atom, spacing, next)),
                Node::Accept(id) => accepts.push(id),
                Node::Space(_) | Node::Fork(_) => {}
            }
        }
        accepts.sort_unstable();
        (reads, accepts.into(), visited.len())
    }
}
