//! Makes sure that every alias runs, although its value may have too few rows to give it a turn.

use pairwise_core::Model;

use super::Test;
use crate::spec::Spec;

/// Repeats a test for each form that had no turn among the mildest tests of its value.
pub fn add_missed_turns(spec: &Spec, model: &Model, tests: &mut Vec<Test>) {
    let severity = |test: &Test| {
        let outcome = test.outcomes.iter().map(|&rule| model.outcomes[rule].outcome).max();
        let mut cells = spec.parameters.iter().zip(&test.cells);
        (outcome, cells.any(|(parameter, &(value, _))| parameter.values[value].is_invalid))
    };
    for (index, parameter) in spec.parameters.iter().enumerate() {
        for (value, own) in parameter.values.iter().enumerate().filter(|(_, v)| v.forms.len() > 1) {
            let holders = || tests.iter().filter(|test| test.cells[index].0 == value);
            let Some(host) = holders().min_by_key(|test| severity(test)).cloned() else { continue };
            let mut has_run = vec![false; own.forms.len()];
            for test in holders().filter(|test| severity(test) == severity(&host)) {
                has_run[test.cells[index].1] = true;
            }
            for form in (0..own.forms.len()).filter(|&form| !has_run[form]) {
                let mut test = host.clone();
                test.cells[index].1 = form;
                tests.push(test);
            }
        }
    }
}
