//! Compiles many templates into one graph in which they share their openings.
//!
//! Templates first become a nondeterministic graph of linear size. The subset construction then
//! merges paths that read the same words, as far as a budget allows; past it, paths stay apart and
//! the matcher follows each.

use foldhash::HashMap;

use super::automaton::{GLUED, Link, SPACED};
use super::{Atom, Automaton, Expr, Rules, Slot};
use crate::registry::{Place, Problem};

/// Graph nodes that merging may visit, for each node that there is.
const MERGING_BUDGET: usize = 16;

enum Node {
    Read(u32, u32),
    Space(u32),
    Fork(Vec<u32>),
    Accept(u32),
}

pub struct Builder {
    /// The most nodes, and the most edges.
    limit: usize,
    nodes: Vec<Node>,
    starts: Vec<u32>,
    atoms: Vec<Atom>,
    atom_ids: HashMap<Atom, u32>,
}

/// An atom, its spacing, and the node that follows it.
type Read = (u32, u8, u32);
type Resolve<'a> = dyn FnMut(&Slot) -> Result<Atom, Problem> + 'a;

impl Builder {
    /// For all the templates of a registry, or all the `say` templates of its lists.
    pub const REGISTRY_LIMIT: usize = 4_000_000;
    /// For the `say` templates that one request brings.
    pub const REQUEST_LIMIT: usize = 100_000;

    pub fn new(limit: usize) -> Self {
        Self { limit, nodes: Vec::new(), starts: Vec::new(), atoms: Vec::new(), atom_ids: HashMap::default() }
    }

    /// Whether [`Self::build`] is bound to fail, so that adding more is wasted.
    pub fn is_full(&self) -> bool {
        self.nodes.len() > self.limit
    }

    /// Adds a template under `id`. `resolve` says what each of its slots reads.
    pub fn add(&mut self, id: u32, expr: &Expr, rules: &Rules, resolve: &mut Resolve) -> Result<(), Problem> {
        if self.is_full() {
            return Ok(());
        }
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

    pub fn build(self) -> Result<Automaton, Problem> {
        let mut automaton = Automaton::default();
        let place_letters = |atom: &Atom| {
            let start = automaton.letters.len() as u32;
            if let Atom::Text(text) = atom {
                automaton.letters += text;
            }
            start
        };
        let letters: Vec<_> = self.atoms.iter().map(place_letters).collect();
        let (budget, mut work) = (MERGING_BUDGET * self.nodes.len() + 10_000, 0);
        let mut sets = vec![self.starts.clone()];
        let mut ids = HashMap::<Vec<u32>, u32>::default();
        let mut reached = vec![0; self.nodes.len()];
        let mut next = 0;
        while let Some(set) = sets.get_mut(next) {
            if self.is_full() || automaton.edge_count() > self.limit || work > 2 * MERGING_BUDGET * self.limit {
                let message = format!("written out, the templates together pass the limit of {} parts", self.limit);
                return Err(Problem::error(Place::default(), message).help("use fewer optional parts and permutations"));
            }
            let (mut reads, accepts, visited) = self.closure(std::mem::take(set), &mut reached);
            (work, next) = (work + visited, next + 1);
            reads.sort_unstable();
            let edge = |group: &[Read]| {
                let (atom, spacing, _) = group[0];
                let mut set: Vec<_> = group.iter().map(|read| read.2).collect();
                set.dedup();
                let target = *ids.entry(set).or_insert_with_key(|set| {
                    sets.push(set.clone());
                    sets.len() as u32 - 1
                });
                (&self.atoms[atom as usize], letters[atom as usize], Link { spacing, target })
            };
            let edges: Vec<_> = reads.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1) && work < budget).map(edge).collect();
            automaton.add_state(&edges, accepts);
        }
        Ok(automaton)
    }

    /// What can be read next from `set`, what ends there, and the work done.
    fn closure(&self, set: Vec<u32>, reached: &mut [u8]) -> (Vec<Read>, Vec<u32>, usize) {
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
        (reads, accepts, visited.len())
    }
}
