//! Named template fragments, checked so that none loops or grows without bound.

use foldhash::HashMap;

use super::Expr;
use crate::registry::spec::Text;
use crate::registry::{Entries, Place, Problem, Problems, did_you_mean};

/// The most parts that a template may have once its rules are written out.
const LARGEST_TEMPLATE: usize = 20_000;
const DEEPEST_RULES: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Rules(HashMap<String, Expr>);

impl Rules {
    pub fn new(specs: &Entries<Text>, problems: &mut Problems) -> Self {
        let mut rules = Self::default();
        for (name, body) in &specs.0 {
            let expr = problems.accept(Expr::parse(body)).unwrap_or(Expr::Space);
            if rules.0.insert(name.value.clone(), expr).is_some() {
                problems.add(
                    Problem::error(name.place, format!("duplicate rule `{}`", name.value)).help("rename or remove one"),
                );
            }
        }
        for (name, _) in &specs.0 {
            problems.accept(rules.check(&Expr::Rule(name.value.clone(), name.place), name.place));
        }
        rules
    }

    /// Parses a template that is then safe to walk through its rules.
    pub fn parse(&self, template: &Text) -> Result<Expr, Problem> {
        let expr = Expr::parse(template)?;
        self.check(&expr, template.place).map(|()| expr)
    }

    pub(super) fn body(&self, name: &str) -> &Expr {
        &self.0[name]
    }

    fn check(&self, expr: &Expr, place: Place) -> Result<(), Problem> {
        let mut budget = LARGEST_TEMPLATE;
        self.walk(expr, 1, &mut Vec::new(), &mut budget)?;
        let message = format!("with its rules written out, this has more than {LARGEST_TEMPLATE} parts");
        if budget == 0 {
            Err(Problem::error(place, message).help("split it, or move long alternatives into a list"))
        } else {
            Ok(())
        }
    }

    fn walk<'a>(
        &'a self,
        expr: &'a Expr,
        copies: usize,
        path: &mut Vec<&'a str>,
        budget: &mut usize,
    ) -> Result<(), Problem> {
        *budget = budget.saturating_sub(copies);
        match expr {
            _ if *budget == 0 => Ok(()),
            Expr::Sequence(parts) | Expr::Choice(parts) => {
                parts.iter().try_for_each(|part| self.walk(part, copies, path, budget))
            }
            Expr::Permutation(parts) => {
                parts.iter().try_for_each(|part| self.walk(part, copies << (parts.len() - 1), path, budget))
            }
            Expr::Rule(name, place) => {
                let Some(body) = self.0.get(name) else {
                    let help = did_you_mean(name, self.0.keys().map(String::as_str));
                    return Err(Problem::error(*place, format!("unknown rule `{name}`")).help(help));
                };
                if path.contains(&name.as_str()) || path.len() == DEEPEST_RULES {
                    let fault = if path.contains(&name.as_str()) { "loop" } else { "nest too deeply" };
                    let message = format!("rules {fault}: {} → {name}", path.join(" → "));
                    return Err(Problem::error(*place, message).help("write one of them without the other"));
                }
                path.push(name);
                self.walk(body, copies, path, budget)?;
                path.pop();
                Ok(())
            }
            Expr::Text(_) | Expr::Space | Expr::Slot(_) => Ok(()),
        }
    }
}
