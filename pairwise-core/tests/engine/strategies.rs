//! Base choice and orthogonal arrays.

use std::collections::BTreeMap;

use pairwise_core::{
    Choice, Condition, Group, Kind, Model, Options, Outcome, OutcomeRule, Place, RequiredRow, Row,
    Strategy, Strength, Suite, generate,
};
use pretty_assertions::assert_eq;

use crate::brute_force::{holds, valid_rows};
use crate::examples::{checkout, unconstrained_checkout};
use crate::properties::{check, seeds};
use crate::random_model::{self, Dice, with_sizes};

fn options(strategy: Strategy) -> Options {
    Options::default().with_strategy(strategy)
}

fn orthogonal(model: &Model) -> Suite {
    generate(model, &options(Strategy::Orthogonal)).unwrap()
}

fn base_choice(model: &Model) -> Suite {
    generate(model, &options(Strategy::BaseChoice)).unwrap()
}

fn faults(model: &Model, options: &Options) -> Vec<(Kind, Vec<Place>)> {
    let error = generate(model, options).unwrap_err();
    error.diagnostics().iter().map(|fault| (fault.kind, fault.places.clone())).collect()
}

/// Whether the rows hold `kinds` combinations of these parameters, each equally often.
fn is_balanced(rows: &[Row], parameters: &[usize], kinds: usize) -> bool {
    let mut counts = BTreeMap::new();
    for row in rows {
        *counts.entry(parameters.iter().map(|&p| row[p]).collect::<Vec<_>>()).or_insert(0) += 1;
    }
    counts.values().all(|count| count * kinds == rows.len())
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
}

fn require(model: &mut Model, cells: &[Choice]) {
    model.required.push(RequiredRow::new(cells.to_vec()));
}

/// Adds a result that is 1 when the first two parameters have the same value.
fn add_result(model: &mut Model) -> usize {
    let result = model.add_parameter("same", ["no", "yes"]);
    model.parameters[result].is_result = true;
    let same = Condition::any((0..3).map(|v| Condition::is(0, v).and(Condition::is(1, v))));
    model.add_constraint(same.then_else(Condition::is(result, 1), Condition::is(result, 0)));
    result
}

/// Whether some valid row has no invalid value, which both strategies need.
fn has_plain_row(model: &Model) -> bool {
    valid_rows(model).iter().any(|row| model.invalid_values().all(|(p, v)| row[p] != v))
}

#[test]
fn the_classic_arrays_are_exactly_balanced() {
    /// A number of values, and how many parameters have it.
    type Run = (usize, usize);
    let arrays: [(&[Run], &str); 14] = [
        (&[(3, 4)], "L9(3^4)"),
        (&[(2, 11)], "L12(2^11)"),
        (&[(4, 5)], "L16(4^5)"),
        (&[(2, 1), (3, 7)], "L18(2^1 3^7)"),
        (&[(5, 6)], "L25(5^6)"),
        (&[(3, 13)], "L27(3^13)"),
        (&[(2, 11), (3, 12)], "L36(2^11 3^12)"),
        (&[(2, 1), (5, 11)], "L50(2^1 5^11)"),
        (&[(8, 9)], "L64(8^9)"),
        (&[(16, 17)], "L256(16^17)"),
        (&[(16, 6), (8, 13), (4, 21), (2, 11)], "L256(2^11 4^21 8^13 16^6)"),
        (&[(16, 6), (8, 14), (4, 19), (2, 10)], "L256(2^10 4^19 8^14 16^6)"),
        (&[(16, 7), (8, 12), (4, 14), (2, 24)], "L256(2^24 4^14 8^12 16^7)"),
        (&[(16, 7), (8, 15), (4, 10), (2, 15)], "L256(2^15 4^10 8^15 16^7)"),
    ];
    for (runs, name) in arrays {
        let sizes: Vec<usize> = runs.iter().flat_map(|&(size, count)| vec![size; count]).collect();
        let Suite { rows, balance, .. } = orthogonal(&with_sizes(&sizes));
        assert!(name.starts_with(&format!("L{}(", rows.len())), "{name}");
        assert!(pairs(sizes.len()).all(|[a, b]| is_balanced(&rows, &[a, b], sizes[a] * sizes[b])));
        assert_eq!(
            balance.map(|balance| (balance.is_exact(), balance.array)),
            Some((true, name.into()))
        );
    }
}

#[test]
fn the_summary_names_the_array_and_what_was_lost() {
    let summary = |model: Model| orthogonal(&model).summary(&model);
    assert_eq!(
        summary(with_sizes(&[3; 4])),
        "9 rows cover all 54 pairs (full product: 81; orthogonal array L9(3^4); exactly balanced)"
    );
    assert_eq!(
        summary(unconstrained_checkout()),
        "9 rows cover all 45 pairs (full product: 54; orthogonal array L9(3^4); \
         not exactly balanced: language)"
    );
    let summary = summary(checkout());
    assert!(summary.contains("all 43 pairs") && summary.contains("2 cells mended"), "{summary}");
}

#[test]
fn strength_3_balances_triples() {
    let options = options(Strategy::Orthogonal).with_strength(Strength::Of(3));
    let rows = generate(&with_sizes(&[3; 10]), &options).unwrap().rows;
    assert_eq!(rows.len(), 81);
    assert!(pairs(10).all(|[a, b]| (b + 1..10).all(|c| is_balanced(&rows, &[a, b, c], 27))));
}

#[test]
fn repeated_values_leave_the_other_parameters_balanced() {
    // In L27(3^4), folding two columns to two values makes some rows equal.
    let options = options(Strategy::Orthogonal).with_strength(Strength::Of(3));
    let suite = generate(&with_sizes(&[3, 2, 2, 3]), &options).unwrap();
    assert_eq!((suite.rows.len(), suite.balance.unwrap().uneven), (27, vec![1, 2]));
    assert!(is_balanced(&suite.rows, &[0, 3], 9));
}

#[test]
fn the_heaviest_value_is_the_one_repeated() {
    let mut model = unconstrained_checkout();
    model.parameters[3].values[1].weight = 5;
    assert_eq!(orthogonal(&model).rows.iter().filter(|row| row[3] == 1).count(), 6);
}

#[test]
fn required_rows_cost_no_balance_where_relabelling_holds_them() {
    let mut model = with_sizes(&[3; 4]);
    require(&mut model, &[(0, 2), (1, 0), (2, 1), (3, 1)]);
    require(&mut model, &[(0, 1), (1, 1), (2, 2)]);
    let suite = orthogonal(&model);
    assert_eq!((suite.rows.len(), &suite.rows[0]), (9, &vec![2, 0, 1, 1]));
    assert!(suite.balance.unwrap().is_exact());

    // Two rows of this array never agree in two cells.
    require(&mut model, &[(0, 2), (1, 0), (2, 1), (3, 0)]);
    assert_eq!(orthogonal(&model).balance.unwrap().added_rows, 1);
}

#[test]
fn invalid_values_and_results_stay_out_of_the_array() {
    let mut model = with_sizes(&[3, 3, 3, 4]);
    model.parameters[3].values[0].is_invalid = true;
    add_result(&mut model);
    let suite = orthogonal(&model);
    assert!(
        suite.rows[..9].iter().all(|row| row[3] != 0)
            && suite.rows[9..].iter().all(|row| row[3] == 0)
    );
    assert!(suite.balance.is_some_and(|balance| balance.is_exact() && balance.array == "L9(3^4)"));
}

#[test]
fn an_array_past_the_limit_points_to_the_covering_strategy() {
    let error = generate(&with_sizes(&[200; 3]), &options(Strategy::Orthogonal)).unwrap_err();
    assert_eq!(error.diagnostics()[0].kind, Kind::Limit);
    assert!(error.to_string().contains("use the covering strategy"));
}

#[test]
fn the_balance_reported_is_the_balance_counted() {
    for seed in seeds(200) {
        let dice = &mut Dice::new(seed);
        let count = 2 + dice.below(7);
        let mut model = random_model::constrained(dice, count, 6);
        model.constraints.truncate(dice.below(3));
        let Ok(suite) = generate(&model, &options(Strategy::Orthogonal).with_seed(seed)) else {
            continue;
        };
        let (rows, balance) = (&suite.rows, suite.balance.as_ref().unwrap());
        let used = |p: usize| (0..6).filter(|&v| rows.iter().any(|row| row[p] == v)).count();
        let uneven: Vec<usize> =
            (0..count).filter(|&p| !is_balanced(rows, &[p], used(p))).collect();
        let varying = || pairs(count).filter(|&[a, b]| used(a) > 1 && used(b) > 1);
        let balanced =
            varying().filter(|&[a, b]| is_balanced(rows, &[a, b], used(a) * used(b))).count();
        assert_eq!(
            (&balance.uneven, balance.pairs, balance.balanced_pairs),
            (&uneven, varying().count(), balanced)
        );
        assert!(!balance.is_exact() || balanced == balance.pairs);
    }
}

#[test]
fn both_strategies_keep_every_promise_with_any_features() {
    let mut generated = 0;
    for seed in seeds(300) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::featureful(dice);
        model.submodels.clear();
        if !has_plain_row(&model) {
            assert!(generate(&model, &options(Strategy::Orthogonal)).is_err());
            continue;
        }
        let strength = dice.pick(&[1, 2, 2, 3, 6].map(Strength::Of));
        check(&model, &options(Strategy::Orthogonal).with_strength(strength).with_seed(seed));
        model.groups.clear();
        let options = options(Strategy::BaseChoice).with_strength(Strength::Of(1)).with_seed(seed);
        generated += usize::from(check(&model, &options).is_some());
    }
    assert!(generated > 150, "{generated}");
}

#[test]
fn base_choice_is_the_base_row_and_each_single_change() {
    let model = unconstrained_checkout();
    let suite = base_choice(&model);
    let changes = [
        [0, 0, 0, 0],
        [1, 0, 0, 0],
        [2, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 2, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 2, 0],
        [0, 0, 0, 1],
    ];
    assert_eq!(suite.rows, changes);
    assert_eq!(suite.summary(&model), "8 rows cover all 11 values (full product: 54; base choice)");
    assert_eq!(base_choice(&checkout()).rows[2], [2, 1, 0, 0]);
}

#[test]
fn a_forbidden_change_gets_the_nearest_valid_row() {
    for seed in seeds(200) {
        let model = random_model::constrained(&mut Dice::new(seed), 5, 4);
        let Ok(Suite { rows, .. }) = generate(&model, &options(Strategy::BaseChoice)) else {
            continue;
        };
        let distance = |row: &Row| row.iter().zip(&rows[0]).filter(|(a, b)| a != b).count();
        let valid = valid_rows(&model);
        for cell in (0..5).flat_map(|p| (0..4).map(move |v| [(p, v)])) {
            let least =
                |rows: &[Row]| rows.iter().filter(|row| holds(row, &cell)).map(distance).min();
            assert_eq!(least(&rows), least(&valid), "{model:?}");
        }
    }
}

#[test]
fn the_base_is_marked_or_else_the_heaviest_valid_value() {
    let mut model = checkout();
    model.parameters[0].values[2].is_base = true;
    model.parameters[2].values[2].weight = 2;
    model.parameters[3].values[0].is_invalid = true;
    assert_eq!(base_choice(&model).rows[0], [2, 1, 2, 1]);
}

#[test]
fn each_of_several_marks_gets_a_base_row() {
    let mut model = with_sizes(&[3, 2]);
    model.parameters[0].values[..2].iter_mut().for_each(|value| value.is_base = true);
    assert_eq!(base_choice(&model).rows, [[0, 0], [2, 0], [0, 1], [1, 0], [1, 1]]);
}

#[test]
fn a_change_that_panics_is_also_tried_where_it_does_not() {
    let mut model = with_sizes(&[2, 2]);
    let condition = Condition::is(0, 1).and(Condition::is(1, 0));
    model.outcomes.push(OutcomeRule::new(condition, Outcome::Panics));
    assert_eq!(base_choice(&model).rows, [[0, 0], [1, 0], [0, 1], [1, 1]]);
}

#[test]
fn a_result_follows_each_change() {
    let mut model = with_sizes(&[3, 3]);
    add_result(&mut model);
    assert_eq!(base_choice(&model).rows, [[0, 0, 1], [1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 2, 0]]);
}

#[test]
fn a_base_that_cannot_be_is_an_error() {
    let options = options(Strategy::BaseChoice);
    let mut model = checkout();
    model.parameters[0].values[2].is_base = true;
    model.parameters[1].values[0].is_base = true;
    assert_eq!(
        faults(&model, &options),
        [(Kind::Model, vec![Place::Value(0, 2), Place::Constraint(0)])]
    );
    model.parameters[1].values[0].is_invalid = true;
    assert_eq!(faults(&model, &options), [(Kind::Model, vec![Place::Value(1, 0)])]);

    // Safari is now only ever beside an invalid value.
    let mut model = checkout();
    model.parameters[0].values[2].is_base = true;
    model.parameters[1].values[1].is_invalid = true;
    assert_eq!(
        faults(&model, &options),
        [(Kind::Model, vec![Place::Value(0, 2), Place::Constraint(0)])]
    );
}

#[test]
fn what_a_strategy_cannot_honour_is_an_error() {
    let mut model = checkout();
    let group = Group::new(vec![0, 1, 2], Some(Strength::Of(3)));
    (model.groups, model.submodels) = (vec![group.clone()], vec![group]);
    model.parameters[3].strength = Some(Strength::Of(1));
    assert_eq!(
        faults(&model, &options(Strategy::Orthogonal)),
        [(Kind::Model, vec![Place::Submodel(0)])]
    );
    let strong = options(Strategy::BaseChoice).with_strength(Strength::Of(3));
    let places =
        [vec![Place::Submodel(0)], vec![Place::Group(0)], vec![Place::Parameter(3)], vec![]];
    assert_eq!(faults(&model, &strong), places.map(|places| (Kind::Model, places)));
    for strategy in [Strategy::Orthogonal, Strategy::BaseChoice] {
        let capped = options(strategy).with_max_rows(7);
        assert_eq!(faults(&checkout(), &capped), [(Kind::TooManyRows, vec![])]);
    }
}
