//! The detailed measures of any rows, checked against brute force.

use std::collections::BTreeSet;

use pairwise_core::{
    Choice, Combination, Group, Model, Options, Row, Share, Strength, analyze, exclusions,
    generate, measure,
};
use pretty_assertions::assert_eq;

use crate::brute_force::{all_rows, credits, holds, is_valid, valid_rows};
use crate::random_model::{self, Dice};

/// Models that have a valid row, each with a strength and some rows, valid or not.
fn cases(count: u64) -> impl Iterator<Item = (Model, Strength, Vec<Row>)> {
    (0..count).filter_map(|seed| {
        let dice = &mut Dice::new(seed);
        let model = random_model::featureful(dice);
        let all = all_rows(&model);
        let rows = (0..dice.below(25)).map(|_| all[dice.below(all.len())].clone()).collect();
        let strength = Strength::Of(1 + dice.below(3));
        measure(&model, &[], strength).is_ok().then_some((model, strength, rows))
    })
}

/// The combinations that `rows` cover: those they hold in a row as mild as any of `valid` could be.
fn covered(model: &Model, strength: Strength, valid: &[Row], rows: &[Row]) -> Vec<Combination> {
    let wanted = credits(model, strength, valid);
    let held = credits(model, strength, rows).into_iter();
    held.filter(|(cells, outcome)| wanted[cells] == *outcome).map(|(cells, _)| cells).collect()
}

#[test]
fn gains_and_shares_match_brute_force() {
    let mut compared = 0;
    for (model, strength, rows) in cases(200) {
        let asked = analyze(&model, &rows, strength).unwrap().asked;
        assert_eq!(asked.coverage, measure(&model, &rows, strength).unwrap());
        assert_eq!(asked.gains.iter().sum::<u64>(), asked.coverage.covered, "{model:?}");
        // With sub-models, smaller combinations are counted too.
        if !model.submodels.is_empty() {
            continue;
        }
        let valid = valid_rows(&model);
        let wanted: Vec<Combination> = credits(&model, strength, &valid).into_keys().collect();
        if wanted.len() as u64 != asked.coverage.feasible {
            assert!(!model.groups.is_empty(), "only a group may imply another's combinations");
            continue;
        }
        compared += 1;
        for count in [rows.len() / 3, rows.len()] {
            let held = covered(&model, strength, &valid, &rows[..count]);
            assert_eq!(asked.gains[..count].iter().sum::<u64>(), held.len() as u64, "{model:?}");
        }
        let held = covered(&model, strength, &valid, &rows);
        for (p, q) in (0..model.parameters.len()).flat_map(|p| (0..p).map(move |q| (p, q))) {
            let count = |all: &[Combination]| {
                let spans =
                    |cells: &&Combination| [p, q].iter().all(|p| cells.iter().any(|c| c.0 == *p));
                all.iter().filter(spans).count() as u32
            };
            let share = Share { covered: count(&held), feasible: count(&wanted) };
            assert_eq!(asked.between(p, q), share, "{p} and {q} in {model:?}");
        }
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn redundant_rows_can_all_go_and_no_other_can() {
    let mut with_redundant = 0;
    for (mut model, strength, rows) in cases(150) {
        model.required.clear();
        let analysis = analyze(&model, &rows, strength).unwrap();
        let is_kept =
            |&row: &usize| is_valid(&model, &rows[row]) && !analysis.redundant.contains(&row);
        let kept: Vec<Row> = (0..rows.len()).filter(is_kept).map(|row| rows[row].clone()).collect();
        let worth = |rows: &[Row]| {
            let is_met = |rule| rows.iter().any(|row| pairwise_core::Condition::holds(rule, row));
            let outcomes = model.outcomes.iter().filter(|rule| is_met(&rule.condition)).count();
            (measure(&model, rows, strength).unwrap().covered, outcomes)
        };
        let valid: Vec<Row> = rows.iter().filter(|row| is_valid(&model, row)).cloned().collect();
        assert_eq!(worth(&kept), worth(&valid), "{model:?}");
        for row in (0..kept.len()).filter(|_| model.outcomes.is_empty()) {
            let fewer = [&kept[..row], &kept[row + 1..]].concat();
            assert!(worth(&fewer) < worth(&kept), "row {row} of {kept:?} in {model:?}");
        }
        with_redundant += usize::from(!analysis.redundant.is_empty());
    }
    assert!(with_redundant > 50, "{with_redundant}");
}

#[test]
fn a_required_row_and_the_first_of_two_equal_rows_are_kept() {
    let mut model = random_model::with_sizes(&[2, 2]);
    let rows = [vec![0, 0], vec![1, 1], vec![0, 0], vec![0, 1]];
    let redundant = |model: &Model| analyze(model, &rows, Strength::Of(1)).unwrap().redundant;
    assert_eq!(redundant(&model), [2, 3]);
    let cells = vec![(0, 0), (1, 1)];
    model.required.push(pairwise_core::RequiredRow::new(cells));
    assert_eq!(redundant(&model), [2]);
}

#[test]
fn overlapping_groups_count_a_combination_once() {
    let mut model = random_model::with_sizes(&[2; 5]);
    for parameters in [vec![0, 1, 2, 3], vec![1, 2, 3, 4]] {
        model.groups.push(Group::new(parameters, Some(Strength::Of(3))));
    }
    let coverage = measure(&model, &[], Strength::Of(2)).unwrap();
    assert_eq!(coverage.feasible, 10 * 4 + 7 * 8);
    assert_eq!(BTreeSet::from_iter(&coverage.missing).len(), 96);
}

#[test]
fn the_next_strength_is_measured_unless_there_is_none_or_it_is_past_a_limit() {
    let model = random_model::with_sizes(&[3; 4]);
    let rows = generate(&model, &Options::default()).unwrap().rows;
    let next = analyze(&model, &rows, Strength::Of(2)).unwrap().next.unwrap();
    assert_eq!((next.strength, next.coverage.covered, next.coverage.feasible), (3, 36, 108));
    assert_eq!(analyze(&model, &rows, Strength::All).unwrap().next, None);

    let large = random_model::with_sizes(&[10_000; 4]);
    assert_eq!(analyze(&large, &[vec![0; 4]], Strength::Of(1)).unwrap().next, None);
}

#[test]
fn exclusions_are_the_minimal_ones_and_blame_no_spare_constraint() {
    let mut implied = 0;
    for (mut model, strength, rows) in cases(200) {
        (model.groups, model.submodels) = (Vec::new(), Vec::new());
        let found = exclusions(&model, &rows, strength).unwrap();
        assert!(found.is_whole);
        let listed = found.listed.iter().map(|exclusion| exclusion.combination.clone());
        assert_eq!(BTreeSet::from_iter(listed), minimal_exclusions(&model, strength), "{model:?}");
        for exclusion in &found.listed {
            let excludes = |spared: Option<usize>| {
                let kept = exclusion.constraints.iter().filter(|&&index| Some(index) != spared);
                let constraints = kept.map(|&index| model.constraints[index].clone()).collect();
                let rows = valid_rows(&Model::from_parts(model.parameters.clone(), constraints));
                !rows.iter().any(|row| holds(row, &exclusion.combination))
            };
            assert!(excludes(None), "{exclusion:?} in {model:?}");
            assert!(!exclusion.constraints.iter().any(|&index| excludes(Some(index))));
            implied += usize::from(exclusion.constraints.len() > 1);
        }
    }
    assert!(implied > 5, "{implied}");
}

fn minimal_exclusions(model: &Model, strength: Strength) -> BTreeSet<Combination> {
    let (valid, count) = (valid_rows(model), model.parameters.len());
    let is_excluded = |cells: &[Choice]| !valid.iter().any(|row| holds(row, cells));
    let is_invalid = |&&(p, v): &&Choice| model.parameters[p].values[v].is_invalid;
    let mut all = BTreeSet::new();
    for bits in
        (1..1u32 << count).filter(|bits| bits.count_ones() as usize <= strength.among(count))
    {
        let part =
            |row: Row| row.into_iter().enumerate().filter(|c| bits >> c.0 & 1 == 1).collect();
        all.extend(all_rows(model).into_iter().map(part));
    }
    all.retain(|cells: &Combination| {
        cells.iter().filter(is_invalid).count() < 2
            && is_excluded(cells)
            && !(0..cells.len()).any(|at| is_excluded(&[&cells[..at], &cells[at + 1..]].concat()))
    });
    all
}
