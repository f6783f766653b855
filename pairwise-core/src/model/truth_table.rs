//! A condition given by its answers, for rules that only other code can evaluate.

use super::{Condition, advance};

/// Whether each tuple of some parameters' values is allowed.
///
/// ```
/// use pairwise_core::{Condition, TruthTable};
///
/// // Parameter 4 has two values, and parameter 1 has three.
/// let allowed = vec![true, true, false, false, true, true];
/// let table = Condition::from(TruthTable { parameters: vec![4, 1], sizes: vec![2, 3], allowed });
/// assert!(!table.holds(&[0, 2, 0, 0, 0]));
/// assert!(table.holds(&[0, 2, 0, 0, 1]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TruthTable {
    /// The parameters' indices, each at most once.
    pub parameters: Vec<usize>,
    /// How many values each of them has.
    pub sizes: Vec<usize>,
    /// An answer for each tuple, in the order of nested loops: the last parameter varies fastest.
    pub allowed: Vec<bool>,
}

impl TruthTable {
    /// The answer for each tuple of some parameters, in a model whose parameters have these sizes.
    /// `answer` is given a row in which the others have their first value.
    ///
    /// ```
    /// use pairwise_core::{Feasibility, Model, TruthTable};
    ///
    /// let (mut model, sides) = (Model::new(), [3u32, 4, 6]);
    /// let [a, b] = ["width", "height"].map(|name| model.add_parameter(name, sides));
    /// let mut fits = |row: &[usize]| sides[row[a]].is_multiple_of(sides[row[b]]);
    /// model.add_constraint(TruthTable::tabulate(&[a, b], &model.sizes(), &mut fits).into());
    /// assert!(!Feasibility::new(&model)?.allows(&[(a, 2), (b, 1)])?);
    /// # Ok::<(), pairwise_core::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// When one of the parameters has no size, or a size of 0.
    pub fn tabulate(
        parameters: &[usize],
        sizes: &[usize],
        answer: &mut dyn FnMut(&[usize]) -> bool,
    ) -> Self {
        let mut row = vec![0; sizes.len()];
        let mut allowed = vec![answer(&row)];
        while advance(&mut row, parameters, sizes) {
            allowed.push(answer(&row));
        }
        let sizes: Vec<_> = parameters.iter().map(|&parameter| sizes[parameter]).collect();
        Self { parameters: parameters.to_vec(), sizes, allowed }
    }

    pub(crate) fn holds(&self, row: &[usize]) -> bool {
        let cells = self.parameters.iter().zip(&self.sizes);
        self.allowed[cells.fold(0, |index, (&parameter, size)| index * size + row[parameter])]
    }

    /// Whether it has an answer for each tuple, in a model whose parameters have these sizes.
    pub(crate) fn fits(&self, sizes: &[usize]) -> bool {
        let mut tuples = 1usize;
        for (at, &parameter) in self.parameters.iter().enumerate() {
            match sizes.get(parameter) {
                Some(&size) if !self.parameters[..at].contains(&parameter) => {
                    if self.sizes.get(at) != Some(&size) {
                        return false;
                    }
                    tuples = tuples.saturating_mul(size);
                }
                _ => return false,
            }
        }
        self.sizes.len() == self.parameters.len() && self.allowed.len() == tuples
    }

    /// The same condition in terms of "in", "and" and "or", for a syntax that has no tables.
    pub(crate) fn spelled_out(&self) -> Condition {
        self.spell_out(0, &self.allowed)
    }

    /// `answers` are those that remain once the first `depth` parameters have a value.
    fn spell_out(&self, depth: usize, answers: &[bool]) -> Condition {
        if answers[1..] == answers[..answers.len() - 1] {
            return Condition::constant(answers[0]);
        }
        let parts: Vec<&[bool]> = answers.chunks(answers.len() / self.sizes[depth]).collect();
        let mut cases = Vec::new();
        for (value, part) in parts.iter().enumerate() {
            if !part.contains(&true) || parts[..value].contains(part) {
                continue;
            }
            let alike = parts.iter().map(|other| other == part);
            let case = Condition::matching(self.parameters[depth], alike);
            let is_decided = !part.contains(&false);
            cases.push(if is_decided { case } else { case.and(self.spell_out(depth + 1, part)) });
        }
        Condition::Any(cases)
    }
}

impl From<TruthTable> for Condition {
    fn from(table: TruthTable) -> Self {
        Self::Table(Box::new(table))
    }
}
