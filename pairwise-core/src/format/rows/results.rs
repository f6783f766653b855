//! What the constraints say about a row's expected results.

use crate::{Condition, Model, Row};

/// Values tried in one search. Results are few in any real model, and this stops a hang in another.
const MOST_STEPS: usize = 10_000;

pub(super) struct Results<'m> {
    model: &'m Model,
    results: Vec<usize>,
    /// For each parameter that is a result, the constraints on it and the results in each.
    rules: Vec<Vec<(&'m Condition, Vec<usize>)>>,
    /// For each parameter that is a result, the value to try first when it is next left open.
    turns: Vec<usize>,
}

impl<'m> Results<'m> {
    pub fn new(model: &'m Model) -> Self {
        let count = model.parameters.len();
        let results: Vec<usize> = (0..count).filter(|&p| model.parameters[p].is_result).collect();
        let mut rules = vec![Vec::new(); count];
        for constraint in model.constraints.iter().take_while(|_| !results.is_empty()) {
            let mut named = constraint.parameters();
            named.retain(|&p| model.parameters[p].is_result);
            named.iter().for_each(|&p| rules[p].push((constraint, named.clone())));
        }
        Self { model, results, rules, turns: vec![0; count] }
    }

    /// Whether the constraints allow no other value of the result, given the row's inputs.
    pub fn is_settled(&self, row: &Row, result: usize) -> bool {
        let mut open = vec![result];
        open.extend(self.results.iter().filter(|&&other| other != result));
        let choices = |p: usize| self.values_from(p, row[p]).skip(usize::from(p == result));
        self.search(&mut row.clone(), &open, choices) == Some(false)
    }

    /// The row with its open results filled in, validly if that can be done.
    pub fn complete(&mut self, cells: &[Option<usize>]) -> Row {
        let mut row: Row = cells.iter().map(|cell| cell.unwrap_or(0)).collect();
        let open: Vec<usize> =
            self.results.iter().copied().filter(|&p| cells[p].is_none()).collect();
        self.search(&mut row, &open, |p| self.values_from(p, self.turns[p]));
        // Taking turns lets the open cells hold the values that no settled cell does.
        open.into_iter().for_each(|p| self.turns[p] = row[p] + 1);
        row
    }

    fn values_from(&self, parameter: usize, first: usize) -> impl Iterator<Item = usize> + use<> {
        let size = self.model.parameters[parameter].values.len();
        (0..size).map(move |offset| (first + offset) % size)
    }

    /// Whether some choice for the open results keeps the rules, or `None` if it is too hard to say.
    fn search<I: Iterator<Item = usize>>(
        &self,
        row: &mut Row,
        open: &[usize],
        choices: impl Fn(usize) -> I,
    ) -> Option<bool> {
        let mut pending: Vec<I> = open.first().map(|&p| choices(p)).into_iter().collect();
        for _ in 0..MOST_STEPS {
            let Some(values) = pending.last_mut() else { return Some(open.is_empty()) };
            let Some(value) = values.next() else {
                pending.pop();
                continue;
            };
            let (parameter, later) = (open[pending.len() - 1], &open[pending.len()..]);
            row[parameter] = value;
            let is_kept = |(rule, named): &(&Condition, Vec<usize>)| {
                named.iter().any(|p| later.contains(p)) || rule.holds(row)
            };
            match later.first() {
                _ if !self.rules[parameter].iter().all(is_kept) => {}
                Some(&next) => pending.push(choices(next)),
                None => return Some(true),
            }
        }
        None
    }
}
