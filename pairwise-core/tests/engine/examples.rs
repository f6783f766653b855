//! Models whose smallest suites are known.

use std::collections::BTreeSet;

use pairwise_core::{
    Comparison, Condition, Effort, Group, Model, Operator, Options, RequiredRow, Strength, Suite,
    Term, generate, generate_while,
};
use pretty_assertions::assert_eq;

use crate::random_model::with_sizes;

pub fn unconstrained_checkout() -> Model {
    let mut model = Model::new();
    model.add_parameter("browser", ["Chrome", "Firefox", "Safari"]);
    model.add_parameter("os", ["Windows", "MacOs", "Linux"]);
    model.add_parameter("payment", ["Card", "Wallet", "Invoice"]);
    model.add_parameter("language", ["en", "de"]);
    model
}

pub fn checkout() -> Model {
    let mut model = unconstrained_checkout();
    let safari = model.is("browser", "Safari").unwrap();
    model.add_constraint(safari.implies(model.is("os", "MacOs").unwrap()));
    model
}

fn at(model: &Model, strength: Strength) -> Suite {
    generate(model, &Options::default().with_strength(strength)).unwrap()
}

fn uses(suite: &Suite, parameter: usize, value: usize) -> usize {
    suite.rows.iter().filter(|row| row[parameter] == value).count()
}

pub fn number(model: &Model, parameter: usize) -> Term {
    Term::Lookup {
        parameter,
        numbers: (0..model.parameters[parameter].values.len() as i128).collect(),
    }
}

#[test]
fn checkout_needs_eleven_rows_with_any_seed() {
    let model = checkout();
    for seed in 0..20 {
        let suite = generate(&model, &Options::default().with_seed(seed)).unwrap();
        assert_eq!(suite.summary(&model), "11 rows cover all 43 pairs (full product: 54; minimal)");
    }
    assert_eq!(at(&model, Strength::All).rows.len(), 42);
}

#[test]
pub fn unconstrained_checkout_is_minimal_at_each_strength() {
    let sizes = [1, 2, 3, 4, 9]
        .map(|strength| at(&unconstrained_checkout(), Strength::Of(strength)).rows.len());
    assert_eq!(sizes, [3, 9, 27, 54, 54]);
}

#[test]
fn a_seed_decides_the_rows() {
    let with_seed = |seed| generate(&checkout(), &Options::default().with_seed(seed)).unwrap().rows;
    assert_eq!(with_seed(1), with_seed(1));
    let suites: BTreeSet<_> = (0..20).map(with_seed).collect();
    assert!(suites.len() >= 18, "{}", suites.len());
}

#[test]
fn more_effort_gives_no_more_rows() {
    let model = with_sizes(&[4, 4, 4, 4, 3, 3, 3, 3, 3, 3]);
    let rows =
        |effort| generate(&model, &Options::default().with_effort(effort)).unwrap().rows.len();
    assert!(
        rows(Effort::High) <= rows(Effort::Normal) && rows(Effort::Normal) <= rows(Effort::Fast)
    );
}

#[test]
fn narrow_columns_fit_into_an_array_for_the_wide_ones() {
    // Two blocks of a hash family hold 16 columns of 5 values. An array for all 17 takes a third.
    let model = with_sizes(&[[5; 11].as_slice(), &[4, 4, 4, 4, 3, 3]].concat());
    let options = Options::default().with_strength(Strength::Of(4)).with_effort(Effort::Fast);
    assert!(generate(&model, &options).unwrap().rows.len() < 1400);
}

#[test]
fn a_long_search_reports_its_progress_and_stops_when_told() {
    let mut reports = Vec::new();
    let options = Options::default().with_effort(Effort::Fast);
    let suite =
        generate_while(&with_sizes(&[5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3]), &options, &mut |rows| {
            reports.push(rows);
            reports.len() < 12
        });
    assert!(reports.is_sorted_by(|earlier, later| earlier >= later) && reports[0] > reports[11]);
    assert_eq!(suite.unwrap().rows.len(), reports[11]);
}

#[test]
fn a_submodel_keeps_its_configurations_few_and_adjacent() {
    let mut model = with_sizes(&[2, 3, 3, 3, 4]);
    model.submodels.push(Group::new(vec![1, 2, 3], Some(Strength::Of(2))));
    let rows = at(&model, Strength::Of(2)).rows;
    let runs: Vec<_> = rows.chunk_by(|a, b| a[1..4] == b[1..4]).collect();
    assert_eq!((runs.len(), rows.len()), (9, 36));
    for run in runs {
        let seen =
            |parameter: usize| run.iter().map(|row| row[parameter]).collect::<BTreeSet<_>>().len();
        assert_eq!((seen(0), seen(4)), (2, 4));
    }
}

#[test]
fn a_submodel_keeps_its_configurations_at_the_highest_strength() {
    let mut model = with_sizes(&[3, 3, 3, 2]);
    model.submodels.push(Group::new(vec![0, 1, 2], Some(Strength::Of(1))));
    assert_eq!(at(&model, Strength::All).rows.len(), 3 * 2);
}

/// The checksum changes with the engine, and must not change with the platform or the profile.
#[test]
fn rows_are_the_same_everywhere() {
    let mut model = with_sizes(&[5, 4, 4, 4, 4, 3, 3, 3, 2, 2, 2, 2]);
    (1..12)
        .for_each(|p| model.add_constraint(Condition::is(p, 1).implies(!Condition::is(p - 1, 0))));
    let cells = at(&model, Strength::Of(2)).rows.concat();
    let checksum =
        cells.iter().fold(0u32, |sum, &cell| sum.wrapping_mul(31).wrapping_add(cell as u32));
    assert_eq!((cells.len() / 12, checksum), (20, 1_680_740_587));
}

#[test]
fn a_group_alone_is_combined_at_strength_one() {
    let mut model = with_sizes(&[3, 3, 5, 5, 5]);
    model.groups.push(Group::new(vec![0, 1], Some(Strength::Of(2))));
    let suite = at(&model, Strength::Of(1));
    assert_eq!((suite.rows.len(), suite.combinations), (9, 9 + 15));
}

#[test]
fn a_parameter_may_have_its_own_strength() {
    let mut model = with_sizes(&[3, 3, 3, 8, 8]);
    model.parameters[3].strength = Some(Strength::Of(1));
    model.parameters[4].is_result = true;
    assert_eq!(at(&model, Strength::Of(2)).rows.len(), 9);
}

#[test]
fn each_invalid_value_gets_rows_of_its_own() {
    let mut model = with_sizes(&[4, 4]);
    model.parameters.iter_mut().for_each(|parameter| parameter.values[0].is_invalid = true);
    let suite = at(&model, Strength::Of(2));
    assert_eq!((suite.rows.len(), suite.is_minimal()), (9 + 3 + 3, true));
}

#[test]
fn free_cells_follow_the_weights_and_are_otherwise_even() {
    let mut model = with_sizes(&[8, 8, 2]);
    assert_eq!(uses(&at(&model, Strength::Of(2)), 2, 1), 32);
    model.parameters[2].values[1].weight = 3;
    for effort in [Effort::Fast, Effort::Normal] {
        let suite = generate(&model, &Options::default().with_effort(effort)).unwrap();
        assert_eq!((suite.rows.len(), uses(&suite, 2, 1)), (64, 48));
    }
}

#[test]
fn required_rows_come_first_and_in_order() {
    let mut model = checkout();
    let rows = [vec![(0, 2), (2, 2)], vec![(0, 1), (1, 2), (2, 0), (3, 1)]];
    model.required = rows.map(RequiredRow::new).into();
    let rows = at(&model, Strength::Of(2)).rows;
    assert_eq!((rows.len(), &rows[0][..3], &rows[1][..]), (11, &[2, 1, 2][..], &[1, 2, 0, 1][..]));
}

#[test]
fn every_row_of_a_tightly_constrained_model_is_listed_without_the_product() {
    let mut model = with_sizes(&[2; 64]);
    (1..64)
        .for_each(|p| model.add_constraint(Condition::is(p, 1).implies(Condition::is(p - 1, 1))));
    assert_eq!(at(&model, Strength::All).rows.len(), 65);
    // Each pair of links allows three of its four combinations.
    assert_eq!(at(&model, Strength::Of(2)).combinations, 64 * 63 / 2 * 3);
}

#[test]
fn a_sum_over_large_ranges_is_solved_without_their_product() {
    let mut model = with_sizes(&[100; 8]);
    let sum = (1..8)
        .fold(number(&model, 0), |sum, p| sum.apply(Operator::Add, number(&model, p), 0..=1 << 32));
    model.add_constraint(Condition::compare(sum, Comparison::Equal, Term::Constant(396)));
    let suite = generate(
        &model,
        &Options::default().with_strength(Strength::Of(1)).with_effort(Effort::Fast),
    )
    .unwrap();
    assert_eq!(suite.combinations, 800);
    assert!(suite.rows.iter().all(|row| row.iter().sum::<usize>() == 396));
}

#[test]
fn a_chain_of_ten_thousand_alternatives_is_one_flat_constraint() {
    let mut model = with_sizes(&[4, 4, 4]);
    let row = |n: usize| {
        Condition::all(
            [n % 4, n / 4 % 4, n % 3].into_iter().enumerate().map(|(p, v)| Condition::is(p, v)),
        )
    };
    model.add_constraint((1..10_000).map(row).fold(row(0), Condition::or));
    let suite = generate(
        &model,
        &Options::default().with_strength(Strength::Of(1)).with_effort(Effort::Fast),
    )
    .unwrap();
    assert_eq!(suite.combinations, 4 + 4 + 3);
}
