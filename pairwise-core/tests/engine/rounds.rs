//! Rounds of a budget.

use std::collections::BTreeSet;

use pairwise_core::{
    Effort, Kind, Model, Options, RequiredRow, Row, Strategy, Strength, Suite, generate,
    generate_while,
};

use crate::brute_force::{credits, holds, is_valid, valid_rows};
use crate::properties::seeds;
use crate::random_model::{self, Dice, with_sizes};

fn budget(rows: usize, round: u64) -> Options {
    Options::default().with_effort(Effort::Fast).with_rows(rows).with_round(round)
}

fn rows_of(model: &Model, rows: usize, rounds: impl Iterator<Item = u64>) -> Vec<Row> {
    rounds.flat_map(|round| generate(model, &budget(rows, round)).unwrap().rows).collect()
}

fn refusal(model: &Model, options: &Options) -> String {
    let error = generate(model, options).unwrap_err();
    assert_eq!(error.diagnostics()[0].kind, Kind::RowCount);
    error.to_string()
}

#[test]
fn every_cycle_is_complete_and_every_round_is_full() {
    let (mut partial, mut whole) = (0, 0);
    // With seed 956, some cycles have fewer rows worth running than the first suite has.
    for seed in seeds(60).chain([956]) {
        let dice = &mut Dice::new(seed);
        let model = random_model::featureful(dice);
        let strength =
            dice.pick(&[Strength::Of(1), Strength::Of(2), Strength::Of(2), Strength::Of(3)]);
        let plain =
            Options::default().with_effort(Effort::Fast).with_strength(strength).with_seed(seed);
        let Ok(complete) = generate(&model, &plain) else { continue };
        let count = complete.rows.len().div_ceil(1 + dice.below(4)) + dice.below(3);
        let round = |number| generate(&model, &plain.clone().with_rows(count).with_round(number));
        let (valid, context) = (valid_rows(&model), format!("{count} rows of seed {seed}"));
        let length = match round(1) {
            Ok(suite) => suite.round.unwrap().cycle_length,
            Err(error) => {
                assert_eq!(error.diagnostics()[0].kind, Kind::RowCount, "{context}");
                assert!(count <= model.required.len() || count > complete.rows.len(), "{context}");
                continue;
            }
        };
        if model.required.is_empty() {
            assert_eq!(length, complete.rows.len().div_ceil(count) as u64, "{context}");
        }
        let is_possible = |row: &&RequiredRow| valid.iter().any(|valid| holds(valid, &row.cells));
        for number in [0, 1 + dice.below(9_000_000) as u64] {
            let cycle = round(number).unwrap().round.unwrap().cycle();
            assert!(cycle.contains(&number), "{context}");
            let mut all = Vec::new();
            for number in cycle.clone() {
                let Suite { rows, round, .. } = round(number).unwrap();
                assert_eq!(round.unwrap().cycle_length, length, "{context}");
                assert_eq!(
                    (rows.len(), BTreeSet::from_iter(&rows).len()),
                    (count, count),
                    "{context}"
                );
                assert!(rows.iter().all(|row| is_valid(&model, row)), "{context}");
                for required in model.required.iter().filter(is_possible) {
                    assert!(rows.iter().any(|row| holds(row, &required.cells)), "{context}");
                }
                all.extend(rows);
            }
            assert_eq!(cycle.count() as u64, length);
            let wanted = credits(&model, strength, &valid);
            assert_eq!(credits(&model, strength, &all), wanted, "{context}");
        }
        *(if length > 1 { &mut partial } else { &mut whole }) += 1;
    }
    assert!(partial > 15 && whole > 5, "{partial} and {whole}");
}

#[test]
fn cycles_that_have_no_row_to_spare_are_complete_and_differ() {
    // Seeds give this model suites of several sizes, and the smallest fixes the cycle.
    let model = with_sizes(&[3, 3, 3, 3, 3, 3, 3, 2]);
    let fast = |seed| Options::default().with_effort(Effort::Fast).with_seed(seed);
    let mut sizes =
        Vec::from_iter((0..20).map(|s| (generate(&model, &fast(s)).unwrap().rows.len(), s)));
    sizes.sort_unstable();
    let (size, seed) = sizes[0];
    assert!(size < sizes[19].0);
    let wanted = credits(&model, Strength::Of(2), &valid_rows(&model));
    let cycle = |round| {
        let suite = generate(&model, &fast(seed).with_rows(size).with_round(round)).unwrap();
        assert_eq!(credits(&model, Strength::Of(2), &suite.rows), wanted);
        suite.rows
    };
    assert_eq!(BTreeSet::from_iter((1..=8).map(cycle)).len(), 8);
}

#[test]
fn any_two_cycles_of_rounds_are_complete_and_triples_add_up() {
    let model = with_sizes(&[3; 4]);
    let rows = rows_of(&model, 3, 0..18);
    let held = |strength, rows: &[Row]| credits(&model, Strength::Of(strength), rows).len();
    assert!(rows.windows(6 * 3).step_by(3).all(|rows| held(2, rows) == 54));
    assert_eq!((held(2, &rows[..9]), held(2, &rows[3..12])), (54, 54));
    assert!(held(3, &rows) > 2 * held(3, &rows[..9]));
    assert_eq!(rows_of(&model, 3, [u64::MAX].into_iter()).len(), 3);
}

#[test]
fn the_rows_of_a_round_differ() {
    // These nine rows fall into three sets in which no two share a value.
    let model = with_sizes(&[3; 2]);
    for round in rows_of(&model, 3, 1..=9).chunks(3) {
        assert_eq!(credits(&model, Strength::Of(1), round).len(), 6, "{round:?}");
    }
}

#[test]
fn weights_favour_a_value_in_free_cells() {
    let mut model = with_sizes(&[6, 5, 2, 3, 3, 3]);
    model.parameters[2].values[1].weight = 10;
    for (count, rounds) in [(7, 5), (60, 1)] {
        let options = |round| budget(count, round).with_effort(Effort::Normal);
        let rows = (1..=rounds).flat_map(|round| generate(&model, &options(round)).unwrap().rows);
        let favoured = rows.filter(|row| row[2] == 1).count();
        assert!(3 * favoured > 2 * count * rounds as usize, "{favoured}");
    }
}

#[test]
fn only_a_partial_round_says_that_it_is() {
    let model = with_sizes(&[3; 4]);
    let suite = generate(&model, &budget(4, 5)).unwrap();
    assert_eq!(
        suite.summary(&model),
        "4 rows; round 5 is partial: it takes 3 rounds, 4 to 6, to cover all 54 pairs"
    );
    assert!(!suite.is_minimal());
    let summary = generate(&model, &budget(9, 5)).unwrap().summary(&model);
    assert_eq!(summary, "9 rows cover all 54 pairs (full product: 81; minimal)");
    assert_eq!(generate(&model, &budget(81, 5)).unwrap().rows, valid_rows(&model));
}

#[test]
fn a_budget_that_cannot_be_met_is_refused() {
    let mut model = with_sizes(&[3; 4]);
    assert!(refusal(&model, &budget(82, 1)).contains("only 81 rows"));
    assert!(refusal(&model, &budget(0, 1)).contains("needs `rows`"));
    assert!(refusal(&model, &Options::default().with_round(1)).contains("needs `rows`"));
    let orthogonal = budget(3, 1).with_strategy(Strategy::Orthogonal);
    assert!(refusal(&model, &orthogonal).contains("covering strategy"));
    assert!(generate_while(&model, &budget(3, 1), &mut |_| false).is_err());
    model.required.extend([0, 1].map(|value| RequiredRow::new(vec![(0, value)])));
    for rows in [1, 2] {
        assert!(
            refusal(&model, &budget(rows, 1))
                .contains("take 2 in every round; raise it to at least 3")
        );
    }
}
