//! What a cause is made of: a set of values for each of a few parameters.

use crate::{Choice, Combination, Condition, Model};

/// Of more neighbouring values than this, only the ends are written.
const LONGEST_RUN: usize = 10;

/// One term of a cause: a parameter has one of some values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ValueSet {
    /// The parameter's index.
    pub parameter: usize,
    /// The values' indices, in ascending order.
    pub values: Vec<usize>,
}

impl ValueSet {
    /// The term that `parameter` has one of `values`, which are in ascending order.
    pub fn new(parameter: usize, values: Vec<usize>) -> Self {
        Self { parameter, values }
    }

    /// A term of one value for each choice.
    pub(super) fn each_of(choices: &[Choice]) -> Vec<Self> {
        choices.iter().map(|&(parameter, value)| Self::new(parameter, vec![value])).collect()
    }

    /// Whether a row has one of the values.
    pub fn holds(&self, row: &[usize]) -> bool {
        self.values.contains(&row[self.parameter])
    }
}

impl Model {
    /// Terms in words, such as `os = Linux, depth != 0, width in [5, 6, 7]`. No absent value is
    /// named: where a parameter does not apply is said by its parent.
    pub fn describe_terms(&self, terms: &[ValueSet]) -> String {
        let describe = |term: &ValueSet| {
            let parameter = &self.parameters[term.parameter];
            let name = |value: usize| parameter.values[value].name.as_str();
            let mut others =
                (0..parameter.values.len()).filter(|value| !term.values.contains(value));
            match (&*term.values, others.next(), others.next()) {
                (&[only], ..) if !self.is_absent((term.parameter, only)) => {
                    format!("{} = {}", parameter.name, name(only))
                }
                (_, Some(only), None) => format!("{} != {}", parameter.name, name(only)),
                (values, ..)
                    if values.iter().any(|&value| self.is_absent((term.parameter, value))) =>
                {
                    let others = (0..parameter.values.len()).filter(|it| !values.contains(it));
                    let names = Vec::from_iter(others.map(name));
                    format!("{} not in [{}]", parameter.name, names.join(", "))
                }
                (values, ..) => {
                    let mut names = Vec::new();
                    for run in values.chunk_by(|a, b| a + 1 == *b) {
                        match *run {
                            [first, second, .., last] if run.len() > LONGEST_RUN => {
                                names.extend([name(first), name(second), "..", name(last)])
                            }
                            _ => names.extend(run.iter().map(|&value| name(value))),
                        }
                    }
                    format!("{} in [{}]", parameter.name, names.join(", "))
                }
            }
        };
        Vec::from_iter(self.by_parents(terms).iter().map(describe)).join(", ")
    }

    /// The terms, with one on the parent for each that says only whether a parameter applies.
    pub(crate) fn by_parents(&self, terms: &[ValueSet]) -> Vec<ValueSet> {
        let mut worded: Vec<ValueSet> = Vec::new();
        for mut term in terms.iter().cloned() {
            while let Some(tie) = self.tie(term.parameter)
                && let applies = !term.values.contains(&tie.absent)
                && term.values.len() == if applies { tie.absent } else { 1 }
            {
                let mut values = Vec::from_iter(0..self.parameters[tie.parent].values.len());
                values.retain(|value| tie.values.contains(value) == applies);
                term = ValueSet::new(tie.parent, values);
            }
            match worded.iter_mut().find(|other| other.parameter == term.parameter) {
                Some(other) => other.values.retain(|value| term.values.contains(value)),
                None => worded.push(term),
            }
        }
        worded
    }

    /// A row's values of the terms' parameters, with the parent's in place of an absent one.
    pub(super) fn present_combination(&self, terms: &[ValueSet], row: &[usize]) -> Combination {
        let mut cells = Combination::new();
        for mut parameter in parameters(terms) {
            while let Some(tie) = self.tie(parameter).filter(|tie| tie.absent == row[parameter]) {
                parameter = tie.parent;
            }
            if !cells.contains(&(parameter, row[parameter])) {
                cells.push((parameter, row[parameter]));
            }
        }
        cells
    }
}

pub(crate) fn all_hold(terms: &[ValueSet], row: &[usize]) -> bool {
    terms.iter().all(|term| term.holds(row))
}

pub(super) fn condition(terms: &[ValueSet]) -> Condition {
    let part =
        |term: &ValueSet| Condition::In { parameter: term.parameter, values: term.values.clone() };
    Condition::all(terms.iter().map(part))
}

pub(super) fn parameters(terms: &[ValueSet]) -> Vec<usize> {
    terms.iter().map(|term| term.parameter).collect()
}

/// A row's values of the terms' parameters.
pub(crate) fn combination(terms: &[ValueSet], row: &[usize]) -> Combination {
    terms.iter().map(|term| (term.parameter, row[term.parameter])).collect()
}
