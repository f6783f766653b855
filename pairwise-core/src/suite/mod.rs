//! The result of a generation.

mod balance;
mod coverage;
#[cfg(feature = "tools")]
mod round;

use std::collections::HashMap;

pub use balance::Balance;
pub use coverage::{Coverage, Violation};
#[cfg(feature = "tools")]
pub use round::Round;

use crate::model::configurations;
use crate::{Diagnostic, Group, Model, Row, Strategy};

/// Where a cell is in a suite.
type RowAndParameter = (usize, usize);

/// Rows that were checked to be valid and complete, and what is known about them. The rows of a
/// round of a budget are complete only with the rest of its cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suite {
    /// The rows. Those that share a sub-model's configuration are adjacent, and otherwise required
    /// rows come first.
    pub rows: Vec<Row>,
    /// The number of parameters in each combination, outside any group.
    pub strength: usize,
    /// How many feasible combinations there are. The rows hold them all.
    pub combinations: u64,
    /// No complete suite has fewer rows, with or without the required ones.
    pub lower_bound: usize,
    /// What the user should be told: values that are in no row, and optional rows that were skipped.
    pub notices: Vec<Diagnostic>,
    /// How the rows were chosen.
    pub strategy: Strategy,
    /// With [`Strategy::Orthogonal`], the array and how much of its balance the rows keep.
    pub balance: Option<Balance>,
    /// With [`Options::rows`](crate::Options::rows), what the rows hold of the next strength.
    pub next_strength: Option<Coverage>,
    /// With [`Options::round`](crate::Options::round), which rounds make these rows complete.
    #[cfg(feature = "tools")]
    pub round: Option<Round>,
    /// Whether the first suite was kept as it was, as there was no room to search for a smaller.
    pub(crate) is_unshrunk: bool,
    /// Which of its value's names each cell of a kept row was written with.
    pub(crate) kept_aliases: HashMap<RowAndParameter, usize>,
}

impl Suite {
    /// Whether no complete suite has fewer rows.
    pub fn is_minimal(&self) -> bool {
        #[cfg(feature = "tools")]
        if self.round.is_some_and(Round::is_partial) {
            return false;
        }
        self.rows.len() <= self.lower_bound
    }

    /// For each row and parameter, which of its value's names [`names`](Self::names) gives: 0 for
    /// the first name, and `n` for the `n`th alias.
    pub fn alias_turns(&self, model: &Model) -> Vec<Vec<usize>> {
        let mut next: Vec<Vec<usize>> =
            model.sizes().into_iter().map(|size| vec![0; size]).collect();
        let mut turn = |row: usize, p: usize, v: usize| {
            let names = model.parameters[p].values[v].aliases.len() + 1;
            let kept = (names > 1).then(|| self.kept_aliases.get(&(row, p))).flatten();
            let turn = kept.unwrap_or(&next[p][v]) % names;
            next[p][v] = turn + 1;
            turn
        };
        let rows = self.rows.iter().enumerate();
        rows.map(|(r, row)| row.iter().enumerate().map(|(p, &v)| turn(r, p, v)).collect()).collect()
    }

    /// The rows as names, with aliases taking turns.
    pub fn names<'m>(&self, model: &'m Model) -> Vec<Vec<&'m str>> {
        let name = |(p, (&v, turn)): (usize, (&usize, usize))| {
            let value = &model.parameters[p].values[v];
            turn.checked_sub(1).map_or(&value.name, |alias| &value.aliases[alias]).as_str()
        };
        let rows = self.rows.iter().zip(self.alias_turns(model));
        rows.map(|(row, turns)| row.iter().zip(turns).enumerate().map(name).collect()).collect()
    }

    /// For each sub-model, how many different configurations the rows have.
    pub fn configurations(&self, model: &Model) -> Vec<usize> {
        let count = |group: &Group| configurations(&self.rows, &group.parameters).len();
        model.submodels.iter().map(count).collect()
    }

    /// One line, such as `11 rows cover all 43 pairs (full product: 54; minimal)`.
    pub fn summary(&self, model: &Model) -> String {
        let rows = match self.rows.len() {
            1 => "1 row covers".to_owned(),
            rows => format!("{rows} rows cover"),
        };
        let noun = combination_noun(model, self.strength);
        #[cfg(feature = "tools")]
        if let Some(round) = self.round.filter(|round| round.is_partial()) {
            let (rows, all) = (self.rows.len(), self.combinations);
            let rounds = round.describe(&format!("cover all {all} {noun}s"));
            return format!("{rows} row{}; {rounds}", if rows == 1 { "" } else { "s" });
        }
        let bound = if let Some(balance) = &self.balance {
            balance.describe(model)
        } else if self.strategy == Strategy::BaseChoice {
            "base choice".to_owned()
        } else if self.is_minimal() {
            "minimal".to_owned()
        } else if self.is_unshrunk {
            format!("lower bound: {}; too large to shrink", self.lower_bound)
        } else {
            format!("lower bound: {}", self.lower_bound)
        };
        let mut details = format!("full product: {}", model.full_product());
        for (index, count) in self.configurations(model).into_iter().enumerate() {
            details += &format!("{} {count}", if index == 0 { "; configurations:" } else { "," });
        }
        let mut covered = format!("all {} {noun}s", self.combinations);
        if let Some(next) = &self.next_strength {
            // Rounded down, so that 100% means all of them.
            let tenths = 1000 * next.covered / next.feasible.max(1);
            let noun = combination_noun(model, self.strength + 1);
            let noun = if noun == "combination" {
                "combinations of the next strength"
            } else {
                &format!("{noun}s")
            };
            covered +=
                &format!(" and {}.{}% of {} {noun}", tenths / 10, tenths % 10, next.feasible);
        }
        format!("{rows} {covered} ({details}; {bound})")
    }
}

/// What one of a model's combinations is called at a strength. Where parts of the model have a strength
/// of their own, they are not all of one size.
pub fn combination_noun(model: &Model, strength: usize) -> &'static str {
    let is_mixed = !model.groups.is_empty()
        || !model.submodels.is_empty()
        || model.parameters.iter().any(|p| p.strength.is_some() && p.is_combined() || p.is_result);
    match strength {
        1 if !is_mixed => "value",
        2 if !is_mixed => "pair",
        3 if !is_mixed => "triple",
        _ => "combination",
    }
}

impl Model {
    /// The number of rows before constraints, as text: exact, or such as `1.3e30` when it is huge.
    pub fn full_product(&self) -> String {
        let factors = self.factors();
        let product: f64 = factors.iter().product();
        if product < 1e12 {
            return product.to_string();
        }
        let digits: f64 = factors.iter().map(|factor| factor.log10()).sum();
        // Rounding up to 10.0 carries into the exponent.
        let exponent = (digits + (10.0f64 / 9.95).log10()).floor();
        format!("{:.1}e{exponent}", 10f64.powf(digits - exponent))
    }
}
