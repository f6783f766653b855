//! Suites of hundreds or thousands of rows, of which building and verifying read only some.

use pairwise_core::{Condition, Effort, Options, Row, Strength, generate, measure};

use crate::brute_force::{credits, is_valid, valid_rows};
use crate::random_model::{Dice, with_sizes};

#[test]
fn tall_and_wide_rows_are_counted_exactly() {
    const COLUMNS: usize = 230;
    let dice = &mut Dice::new(0);
    // Rare values leave pairs that only a late row holds, or none does.
    let odds = Vec::from_iter((0..COLUMNS).map(|_| dice.pick(&[2, 2, 2, 9, 200])));
    let row = |_| odds.iter().map(|&odds| usize::from(dice.one_in(odds))).collect();
    let rows: Vec<Row> = (0..300).map(row).collect();
    let mut covered = 0;
    for (first, second) in (0..COLUMNS).flat_map(|second| (0..second).map(move |f| (f, second))) {
        let seen = rows.iter().fold(0u8, |seen, row| seen | 1 << (2 * row[first] + row[second]));
        covered += u64::from(seen.count_ones());
    }
    let coverage = measure(&with_sizes(&[2; COLUMNS]), &rows, Strength::Of(2)).unwrap();
    assert_eq!(coverage.covered, covered);
    assert!(covered < coverage.feasible);
}

#[test]
fn what_only_one_of_many_rows_holds_is_counted() {
    let dice = &mut Dice::new(1);
    // These take one, two and four words of cells, and a column of 150 spans three.
    for sizes in [&[2, 3, 2, 4, 2][..], &[3, 2, 58, 4, 2], &[2, 150, 2, 40, 3]] {
        let model = with_sizes(sizes);
        for strength in [2, 3, 4].map(Strength::Of) {
            let value = |dice: &mut Dice, size: usize| match dice.one_in(60) {
                true => size - 1,
                false => dice.below(size - 1),
            };
            let row = |_| sizes.iter().map(|&size| value(dice, size)).collect();
            let rows: Vec<Row> = (0..900).map(row).collect();
            let coverage = measure(&model, &rows, strength).unwrap();
            assert_eq!(coverage.covered, credits(&model, strength, &rows).len() as u64);
        }
    }
}

#[test]
fn a_tall_suite_holds_every_feasible_combination() {
    let mut model = with_sizes(&[2, 13, 3, 11, 9]);
    model.add_constraint(Condition::is(0, 1).implies(!Condition::is(1, 4)));
    let strength = Strength::Of(3);
    let options = Options::default().with_strength(strength).with_effort(Effort::Fast);
    let rows = generate(&model, &options).unwrap().rows;
    assert_eq!(rows.len(), 13 * 11 * 9);
    assert!(rows.iter().all(|row| is_valid(&model, row)));
    assert!(credits(&model, strength, &rows) == credits(&model, strength, &valid_rows(&model)));
}
