//! Draws one of a template's sentences.

use fastrand::Rng;

use super::{Expr, Rules, Slot};

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Text(&'a str),
    Slot(&'a Slot),
}

impl Piece<'_> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

pub fn sample<'a>(expr: &'a Expr, rules: &'a Rules, rng: &mut Rng) -> Vec<Piece<'a>> {
    let (mut pieces, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Text(text) => pieces.push(Piece::Text(text)),
            Expr::Space => pieces.push(Piece::Text(" ")),
            Expr::Slot(slot) => pieces.push(Piece::Slot(slot)),
            Expr::Rule(name, _) => pending.push(rules.body(name)),
            Expr::Choice(parts) => pending.extend(rng.choice(parts)),
            Expr::Sequence(parts) => pending.extend(parts.iter().rev()),
            Expr::Permutation(parts) => {
                let mut parts: Vec<_> = parts.iter().collect();
                rng.shuffle(&mut parts);
                pending.push(&Expr::Space);
                pending.extend(parts.into_iter().flat_map(|part| [part, &Expr::Space]));
            }
        }
    }
    pieces
}
