//! Groups the boxes of an explanation into faults, each of which is one line of a report.

use super::explanation::{BOXES_OF_A_RELATION, Hypothesis};
use super::log::{Log, Trial};
use super::terms::{condition, parameters};
use crate::{Condition, sort};

pub(super) struct Fault {
    /// One box, or those of a relation. The first has every parameter that any has.
    pub(super) boxes: Vec<Hypothesis>,
}

impl Fault {
    /// In the order of their seeds.
    pub(super) fn all_in(mut hypotheses: Vec<Hypothesis>) -> Vec<Self> {
        let mut faults = Vec::new();
        sort::by_key(&mut hypotheses, |hypothesis| !hypothesis.terms().len());
        while !hypotheses.is_empty() {
            let is_relation = is_first_in_a_relation(&hypotheses);
            let mut boxes = vec![hypotheses.remove(0)];
            for part in std::mem::take(&mut hypotheses) {
                if is_relation && part.is_part_of(&boxes[0]) {
                    &mut boxes
                } else {
                    &mut hypotheses
                }
                .push(part);
            }
            faults.push(Self { boxes });
        }
        sort::by_key(&mut faults, |fault| fault.main().seed);
        faults
    }

    pub(super) fn main(&self) -> &Hypothesis {
        &self.boxes[0]
    }

    pub(super) fn is_relation(&self) -> bool {
        self.boxes.len() > 1
    }

    /// That a row is in one of its boxes.
    pub(super) fn condition(&self) -> Condition {
        Condition::any(self.boxes.iter().map(|hypothesis| condition(hypothesis.terms())))
    }

    pub(super) fn explains(&self, trial: &Trial) -> bool {
        self.boxes.iter().any(|hypothesis| hypothesis.explains(trial))
    }

    /// Whether it is a relation whose parameters tell a failing row from all that passed. One of
    /// many values has more boxes than are sought.
    pub(super) fn may_explain(&self, log: &Log<'_>, trial: &Trial) -> bool {
        let passing = log.those(&|other| other.has_passed && other.bears_on(trial));
        self.is_relation()
            && self.main().is_alike(trial)
            && !log.has_like(&passing, &trial.row, &parameters(self.main().terms()))
    }
}

/// Whether several boxes are over the first one's parameters, and two over the very same ones,
/// which separate faults seldom are.
fn is_first_in_a_relation(hypotheses: &[Hypothesis]) -> bool {
    let (mut parts, mut has_twins) = (Vec::new(), false);
    for part in hypotheses.iter().filter(|part| part.is_part_of(&hypotheses[0])) {
        let parameters = parameters(part.terms());
        has_twins |= parameters.len() > 1 && parts.contains(&parameters);
        parts.push(parameters);
    }
    has_twins && parts.len() >= BOXES_OF_A_RELATION
}
