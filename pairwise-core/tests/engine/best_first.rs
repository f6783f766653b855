//! Ordering a suite by what each row adds.

use std::collections::BTreeSet;

use pairwise_core::{Effort, Model, Options, RequiredRow, Row, Strategy, Strength, generate};

use crate::brute_force::{credits, holds};
use crate::properties::seeds;
use crate::random_model::{self, Dice, with_sizes};

fn best_first(model: &Model, options: &Options) -> Option<Vec<Row>> {
    let mut suite = generate(model, &options.clone().with_effort(Effort::Fast)).ok()?;
    let before = BTreeSet::from_iter(suite.rows.clone());
    suite.put_best_first(model);
    assert_eq!(
        (suite.rows.len(), &BTreeSet::from_iter(suite.rows.clone())),
        (before.len(), &before)
    );
    Some(suite.rows)
}

#[test]
fn no_later_row_would_add_more() {
    let mut ordered = 0;
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::featureful(dice);
        (model.groups, model.submodels, model.outcomes, model.required) = Default::default();
        let strength = Strength::Of(1 + dice.below(model.parameters.len().min(4) - 1));
        let options = Options::default().with_strength(strength);
        let Some(rows) = best_first(&model, &options) else { continue };
        let alone =
            |row| credits(&model, strength, std::slice::from_ref(row)).into_keys().collect();
        let mut new: Vec<BTreeSet<_>> = rows.iter().map(alone).collect();
        while !new.is_empty() {
            let taken = new.remove(0);
            assert!(new.iter().all(|later| later.len() <= taken.len()), "{model:?}");
            new.iter_mut().for_each(|later| later.retain(|cells| !taken.contains(cells)));
        }
        ordered += usize::from(rows.len() > 5);
    }
    assert!(ordered > 15, "{ordered}");
}

#[test]
fn configurations_stay_together_and_required_rows_lead() {
    for seed in seeds(150) {
        let model = random_model::featureful(&mut Dice::new(seed));
        let Some(rows) = best_first(&model, &Options::default()) else { continue };
        let mut members: Vec<usize> = Vec::new();
        for submodel in &model.submodels {
            members.extend(&submodel.parameters);
            let configuration = |row: &Row| Vec::from_iter(members.iter().map(|&p| row[p]));
            let mut runs = Vec::from_iter(rows.iter().map(configuration));
            runs.dedup();
            assert_eq!(runs.len(), BTreeSet::from_iter(&runs).len(), "{model:?}");
        }
        let is_held = |required: &&RequiredRow| rows.iter().any(|row| holds(row, &required.cells));
        if let Some(required) = model.required.iter().find(is_held) {
            assert!(holds(&rows[0], &required.cells), "{model:?}");
        }
        if model.submodels.is_empty() && model.required.is_empty() {
            assert!(rows.is_sorted_by_key(|row| model.outcome(row).is_some()), "{model:?}");
        }
    }
}

#[test]
fn a_sample_orders_a_wide_suite() {
    let model = with_sizes(&[[6; 2].as_slice(), &[3; 40]].concat());
    let options = Options::default().with_effort(Effort::Fast);
    let held =
        |rows: &[Row]| pairwise_core::measure(&model, rows, options.strength).unwrap().covered;
    let sorted = generate(&model, &options).unwrap().rows;
    let ordered = best_first(&model, &options).unwrap();
    assert!((2..15).all(|length| held(&ordered[..length]) > held(&sorted[..length])));
}

#[test]
fn the_full_product_starts_with_its_pairs() {
    let model = with_sizes(&[3; 5]);
    let rows = best_first(&model, &Options::default().with_strength(Strength::All)).unwrap();
    assert_eq!(credits(&model, Strength::Of(2), &rows[..20]).len(), 90);
}

#[test]
fn base_choice_keeps_its_order() {
    let (model, options) = (with_sizes(&[3; 4]), Options::default());
    let mut suite = generate(&model, &options.with_strategy(Strategy::BaseChoice)).unwrap();
    let before = suite.clone();
    suite.put_best_first(&model);
    assert_eq!(suite, before);
}
