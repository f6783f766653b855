//! How many configurations a suite has, and what its summary says.

use pairwise_core::{
    Condition, Group, Model, Options, RequiredRow, Row, Strength, Suite, generate,
};
use pretty_assertions::assert_eq;

use crate::brute_force::{credits, valid_rows};
use crate::properties::{check, seeds};
use crate::random_model::{Dice, with_sizes};

fn suite(model: &Model) -> Suite {
    generate(model, &Options::default()).unwrap()
}

fn require(model: &mut Model, rows: &[Row]) {
    for row in rows {
        let cells = row.iter().copied().enumerate().collect();
        model.required.push(RequiredRow::new(cells));
    }
}

#[test]
fn a_complete_suite_that_crosses_nothing_is_kept() {
    let mut model = with_sizes(&[2, 2, 2, 2]);
    let rows = suite(&model).rows;
    model.submodels.push(Group::new(vec![0, 1], None));
    assert!(suite(&model).rows.len() > rows.len());
    require(&mut model, &rows);
    let mut kept = suite(&model).rows;
    kept.sort();
    assert_eq!(kept, rows);
}

/// The fewest configurations of the first three parameters with which a suite can be complete.
fn fewest_configurations(model: &Model) -> usize {
    let valid = valid_rows(model);
    let wanted = credits(model, Strength::Of(2), &valid);
    let mut configurations: Vec<&[usize]> = valid.iter().map(|row| &row[..3]).collect();
    configurations.dedup();
    let mask = |configuration: &&[usize]| -> u128 {
        let mut rows = valid.clone();
        rows.retain(|row| row.starts_with(configuration));
        let earned = credits(model, Strength::Of(2), &rows);
        wanted
            .keys()
            .enumerate()
            .map(|(bit, key)| u128::from(earned.contains_key(key)) << bit)
            .sum()
    };
    let masks: Vec<u128> = configurations.iter().map(mask).collect();
    let union =
        |set: u32| (0..masks.len()).filter(|i| set >> i & 1 == 1).fold(0, |u, i| u | masks[i]);
    let complete = (1..1u32 << masks.len()).filter(|&set| union(set) == (1 << wanted.len()) - 1);
    complete.map(u32::count_ones).min().unwrap() as usize
}

#[test]
fn rules_raise_the_configurations_no_more_than_they_must() {
    let mut raised = 0;
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let mut model = with_sizes(&[3, 2, 2, 3, 2]);
        model.submodels.push(Group::new(vec![0, 1, 2], Some(Strength::Of(1))));
        model.parameters[0].values[2].is_invalid = seed % 4 == 0;
        for _ in 0..3 {
            let mut cell = |first, count| Condition::is(first + dice.below(count), dice.below(2));
            let rule = cell(0, 3).implies(cell(3, 2).or(cell(0, 3)));
            model.add_constraint(rule);
        }
        let Some(suite) = check(&model, &Options::default()) else { continue };
        assert_eq!(suite.configurations(&model), [fewest_configurations(&model)], "{model:?}");
        raised += usize::from(suite.configurations(&model)[0] > 3);
    }
    assert!(raised > 10, "{raised}");
}

#[test]
fn the_summary_counts_each_submodels_configurations() {
    let mut model = with_sizes(&[2, 2, 3, 3]);
    for parameters in [vec![0, 1], vec![2, 3]] {
        model.submodels.push(Group::new(parameters, Some(Strength::Of(1))));
    }
    let summary = suite(&model).summary(&model);
    assert!(summary.contains("(full product: 36; configurations: 2, 3; "), "{summary}");
}

#[test]
fn combinations_of_mixed_sizes_are_not_called_pairs() {
    let mut model = with_sizes(&[2; 4]);
    (0..3).for_each(|p| model.parameters[p].strength = Some(Strength::Of(3)));
    assert!(suite(&model).summary(&model).contains(" all 32 combinations "));
}

#[test]
fn a_suite_that_required_rows_make_large_is_not_minimal() {
    let mut model = with_sizes(&[2; 3]);
    let all = valid_rows(&model);
    require(&mut model, &all);
    let summary = suite(&model).summary(&model);
    assert_eq!(summary, "8 rows cover all 12 pairs (full product: 8; lower bound: 4)");
    model.required.truncate(1);
    assert!(suite(&model).is_minimal());
}
