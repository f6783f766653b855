//! Values after `in` that depend on earlier parameters, as in `level in codec.levels()`.
//!
//! The parameter has every value that some combination of its *sources* offers, and a rule keeps
//! each to the rows that offer it. Only the labels are kept: a row makes its own list and picks from
//! that, so a value may borrow from the row's other arguments.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pairwise_core::{Condition, Model, internal, limits};

use super::labels::Label;
use super::{Answer, List, reported};
use crate::__private::Failed;

/// Gives the labels of the list, given a value's index for each parameter.
type Lister<'l> = Box<dyn Fn(&[usize]) -> Result<Vec<Label>, Failed> + 'l>;

pub struct Dependent<'d> {
    pub(super) parameter: usize,
    pub(super) sources: &'static [usize],
    list: Lister<'d>,
    gathered: OnceCell<Gathered>,
}

#[derive(Default)]
struct Gathered {
    labels: Vec<Label>,
    /// The values that each combination of the sources offers, unless its list panicked.
    offers: HashMap<Vec<usize>, HashSet<usize>>,
}

impl<'d> Dependent<'d> {
    #[must_use]
    pub fn new(parameter: usize, sources: &'static [usize], list: Lister<'d>) -> Self {
        Self { parameter, sources, list, gathered: OnceCell::new() }
    }

    /// Makes the list for each combination that the rules so far allow, and gives all the labels.
    pub(super) fn gather(&self, model: &Model, earlier: &[&Self]) -> Vec<Label> {
        let is_within =
            |rule: &&Condition| rule.parameters().iter().all(|it| self.sources.contains(it));
        let rules = Vec::from_iter(model.constraints.iter().filter(is_within));
        let (sizes, mut gathered, mut places) =
            (model.sizes(), Gathered::default(), HashMap::new());
        let mut row = vec![0; sizes.len()];
        loop {
            let is_offered = |other: &&Self| {
                !self.sources.contains(&other.parameter) || other.offered(&row) == Some(true)
            };
            if rules.iter().all(|rule| rule.evaluate(&row) != Ok(false))
                && earlier.iter().all(is_offered)
                && let Ok(Ok(labels)) = catch_unwind(AssertUnwindSafe(|| (self.list)(&row)))
            {
                let offer = gathered.offers.entry(self.key(&row)).or_default();
                for label in labels {
                    offer.insert(*places.entry(label).or_insert_with_key(|label| {
                        gathered.labels.push(label.clone());
                        gathered.labels.len() - 1
                    }));
                }
            }
            if places.len() > limits::VALUES || !internal::advance(&mut row, self.sources, &sizes) {
                return self.gathered.get_or_init(|| gathered).labels.clone();
            }
        }
    }

    /// The rule that a row's value is one that its sources offer.
    pub fn holds(&self, row: &[usize]) -> Answer {
        // A list that panicked does so again, which is an error only if some valid row needs it.
        self.offered(row).map_or_else(|| (self.list)(row).map(|_| false), Ok)
    }

    pub fn has_label(&self, value: usize, text: &str) -> bool {
        self.gathered().labels[value].is(text)
    }

    /// A value, out of the list that its row has made.
    pub fn pick<T>(&self, mut list: List<T>, value: usize) -> Result<T, Failed> {
        let label = &self.gathered().labels[value];
        let index = list.labels.iter().position(|other| other == label);
        let gone = || {
            format!(
                "the value `{}` is gone; the values after `in` must be the same each time",
                label.name
            )
        };
        Ok(list.values.swap_remove(reported(index.ok_or_else(gone))?))
    }

    fn offered(&self, row: &[usize]) -> Option<bool> {
        Some(self.gathered().offers.get(&self.key(row))?.contains(&row[self.parameter]))
    }

    fn key(&self, row: &[usize]) -> Vec<usize> {
        self.sources.iter().map(|&source| row[source]).collect()
    }

    fn gathered(&self) -> &Gathered {
        self.gathered.get().expect("the matrix gathers a parameter's values before it uses them")
    }
}
