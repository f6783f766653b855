//! Suites of a chosen number of rows.

use pairwise_core::{Effort, Kind, Model, Options, RequiredRow, Strategy, Strength, generate};

use crate::brute_force::{credits, valid_rows};
use crate::properties::{check, seeds};
use crate::random_model::{self, Dice, with_sizes};

fn sized(rows: usize) -> Options {
    Options::default().with_rows(rows)
}

fn refusal(model: &Model, options: &Options) -> String {
    let error = generate(model, options).unwrap_err();
    assert_eq!(error.diagnostics()[0].kind, Kind::RowCount);
    error.to_string()
}

#[test]
fn spare_rows_keep_every_promise() {
    let mut grown = 0;
    for seed in seeds(250) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::featureful(dice);
        model.submodels.clear();
        let strength = 1 + dice.below(2);
        let plain = Options::default()
            .with_strength(Strength::Of(strength))
            .with_effort(Effort::Fast)
            .with_seed(seed);
        let Ok(least) = generate(&model, &plain) else { continue };
        let rows = least.rows.len() + dice.below(4);
        let options = plain.with_rows(rows);
        if generate(&model, &options).is_err_and(|e| e.diagnostics()[0].kind == Kind::RowCount) {
            let is_plain = model.outcomes.is_empty() && model.invalid_values().next().is_none();
            let has_next = strength < model.parameters.len();
            assert!(!is_plain || !has_next || valid_rows(&model).len() < rows, "{model:?}");
            continue;
        }
        let suite = check(&model, &options).unwrap();
        assert_eq!(suite.rows.len(), rows);
        if model.groups.is_empty() && model.outcomes.is_empty() {
            let held = |rows| credits(&model, Strength::Of(strength + 1), rows).len() as u64;
            let next = suite.next_strength.unwrap();
            assert_eq!(
                (next.covered, next.feasible),
                (held(&suite.rows), held(&valid_rows(&model)))
            );
        }
        grown += usize::from(rows > least.rows.len());
    }
    assert!(grown > 40, "{grown}");
}

#[test]
fn enough_spare_rows_hold_every_triple() {
    let model = with_sizes(&[2; 4]);
    assert_eq!(
        generate(&model, &sized(8)).unwrap().summary(&model),
        "8 rows cover all 24 pairs and 100.0% of 32 triples (full product: 16; lower bound: 5)"
    );
    assert_eq!(generate(&model, &sized(16)).unwrap().rows, valid_rows(&model));
}

#[test]
fn a_number_that_cannot_be_met_is_refused() {
    let model = with_sizes(&[3; 4]);
    assert!(refusal(&model, &sized(8)).ends_with("the smallest complete suite found has 9"));
    let mut pinned = model.clone();
    pinned.required.push(RequiredRow::new(vec![(0, 0)]));
    assert!(refusal(&pinned, &sized(8)).contains("keeps every planned or included row"));
    assert!(refusal(&model, &sized(82)).contains("only 81 rows"));
    assert!(refusal(&model, &sized(81).with_strength(Strength::All)).contains("none"));
    let orthogonal = sized(12).with_strategy(Strategy::Orthogonal);
    assert!(refusal(&model, &orthogonal).contains("covering strategy"));
}
