use super::*;
use crate::algebra::checks::{self, covers};
use crate::random::Random;

fn rows(strength: usize, columns: usize, symbols: usize) -> usize {
    plan_covering(&vec![symbols; columns], strength).unwrap().rows()
}

fn check(sizes: &[usize], strength: usize) {
    let recipe = plan_covering(sizes, strength).unwrap();
    let array = recipe.build();
    assert_eq!(array.len(), recipe.rows(), "{sizes:?} at strength {strength}");
    assert!(covers(&array, sizes, strength), "{sizes:?} at strength {strength}");
}

/// Checks the widest array of each row count, of which the narrower ones are parts.
fn check_steps(strength: usize, symbols: usize, widest: usize) {
    for columns in strength..=widest {
        let (here, next) = (rows(strength, columns, symbols), rows(strength, columns + 1, symbols));
        if here != next || columns == widest {
            check(&vec![symbols; columns], strength);
        }
    }
}

#[test]
fn uniform_arrays_cover_pairs() {
    for symbols in 2..=16 {
        check_steps(2, symbols, if symbols <= 6 { 130 } else { 70 });
    }
    check(&[20; 5], 2);
    check(&[21; 27], 2);
}

#[test]
fn uniform_arrays_cover_triples() {
    for (symbols, widest) in [(2, 70), (3, 40), (4, 30), (5, 32), (6, 18), (8, 12), (10, 8)] {
        check_steps(3, symbols, widest);
    }
}

#[test]
fn uniform_arrays_cover_higher_strengths() {
    for (strength, symbols, widest) in [(4, 2, 34), (4, 3, 8), (4, 5, 8), (5, 4, 7), (6, 3, 7)] {
        check_steps(strength, symbols, widest);
    }
    check_steps(5, 2, 15);
    check(&[2; 15], 6);
    check_steps(5, 3, 10);
}

#[test]
fn further_symbols_are_added_to_a_smaller_field() {
    for sizes in
        [&[6, 6, 6, 5, 5, 5][..], &[7, 6, 6, 5, 5, 2], &[6; 6], &[6, 6, 6, 6, 5, 5, 5, 4, 4]]
    {
        let recipe = plan_covering(sizes, 4).unwrap();
        assert!(matches!(&recipe.form, Form::Augmented(_, parts) if parts.len() > 1), "{sizes:?}");
        check(sizes, 4);
    }
}

/// The symmetries of a Paley matrix take any two columns to the first two.
#[test]
fn folded_paley_matrices_have_strength_5() {
    for &order in binary::folded_orders(5) {
        let matrix = hadamard::paley(order);
        let column =
            |c: usize| matrix.iter().fold(0u128, |bits, row| bits << 1 | u128::from(row[c]));
        let sides: Vec<[u128; 2]> =
            (0..order).map(column).map(|bits| [bits, !bits & ((1 << order) - 1)]).collect();
        // The first column is constant, and the foldover has the complement of each combination.
        checks::for_each_set(order - 2, 3, &mut |set| {
            let [a, b, c] = [0, 1, 2].map(|i| sides[2 + usize::from(set[i])]);
            let holds = |i: usize| sides[1][i & 1] & a[i >> 1 & 1] & b[i >> 2 & 1] & c[i >> 3];
            assert!((0..16).all(|i| holds(i) != 0), "order {order}");
        });
    }
}

#[test]
fn mixed_arrays_cover() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let strength = 1 + random.below(4);
        let (widest, largest) = [(30, 20), (25, 12), (10, 7), (4, 4)][strength - 1];
        let largest = 1 + random.below(largest);
        let columns = strength + random.below(widest);
        let mut sizes: Vec<usize> = (0..columns).map(|_| 2 + random.below(largest)).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        check(&sizes, strength);
    }
}

/// The symmetries of a residue matrix take any two columns to column 0 and one of 1 and a
/// non-residue, which is below 8 for these primes.
#[test]
fn residue_matrices_have_strength_4() {
    for &order in binary::RESIDUE_ORDERS {
        let matrix = hadamard::residues(order);
        let column =
            |c: usize| matrix.iter().fold(0u128, |bits, row| bits << 1 | u128::from(row[c]));
        let sides: Vec<[u128; 2]> =
            (0..order).map(column).map(|bits| [bits, !bits & ((1 << order) - 1)]).collect();
        for (b, c) in (1..8).flat_map(|b| (b + 1..order).map(move |c| (b, c))) {
            for d in c + 1..order {
                let holds = |i: usize| {
                    sides[0][i & 1] & sides[b][i >> 1 & 1] & sides[c][i >> 2 & 1] & sides[d][i >> 3]
                };
                assert!((0..16).all(|i| holds(i) != 0), "order {order}");
            }
        }
    }
}

#[test]
fn classic_shapes_reach_their_known_sizes() {
    assert_eq!([rows(2, 4, 3), rows(2, 13, 3), rows(2, 100, 2)], [9, 15, 10]);
    assert_eq!([rows(2, 5, 20), rows(3, 10, 8), rows(3, 31, 5)], [400, 512, 249]);
    assert_eq!([rows(3, 34, 2), rows(3, 100, 2), rows(4, 34, 2)], [26, 33, 67]);
    assert_eq!([rows(2, 20, 3), rows(2, 20, 10), rows(3, 13, 3)], [15, 155, 45]);
    assert_eq!(
        [rows(4, 13, 2), rows(5, 14, 2), rows(6, 15, 2), rows(5, 68, 2)],
        [32, 64, 128, 136]
    );
    assert_eq!([rows(4, 12, 7), rows(6, 9, 5), rows(6, 9, 7)], [4459, 28125, 218_491]);
}

#[test]
fn the_largest_shapes_are_planned_without_overflow() {
    for strength in 1..=limits::STRENGTH {
        for symbols in [2, 3, 6, 14, 1000, limits::VALUES] {
            let recipe = plan_covering(&vec![symbols; limits::PARAMETERS], strength);
            assert!(recipe.is_none_or(|recipe| recipe.rows() >= symbols.pow(strength as u32)));
        }
    }
    assert!(plan_covering(&[2; 100], 100).is_none());
}

#[test]
fn every_starter_covers_and_is_chosen() {
    for starter in starters::STARTERS {
        let Starter { strength, symbols, columns, .. } = *starter;
        assert_eq!(rows(strength, columns, symbols), starter.rows(columns), "{}", starter.vectors);
        assert!(
            checks::starter_covers(starter, checked_columns(strength, columns)),
            "{}",
            starter.vectors
        );
    }
}

#[test]
fn every_hash_family_has_an_independent_block_for_each_set_of_columns() {
    for entry in hash_families::HASH_FAMILIES {
        let columns = checked_columns(entry.strength, entry.columns);
        assert!(checks::hash_family_covers(entry, columns), "{}", entry.blocks);
    }
}

/// Few enough columns for a quick test. The `tables` command of the benchmarks checks them all.
fn checked_columns(strength: usize, columns: usize) -> usize {
    columns.min([110, 60, 20, 14, 12][strength - 2])
}

#[test]
fn the_checks_notice_a_damaged_entry() {
    let starter = Starter { vectors: "20010 00001", ..starters::STARTERS[0] };
    assert!(!checks::starter_covers(&starter, 5));
    let entry = HashFamily { strength: 3, order: 2, columns: 4, rows: 8, blocks: "0:1247" };
    assert!(checks::hash_family_covers(&entry, 4));
    assert!(!checks::hash_family_covers(&HashFamily { blocks: "0:1246", ..entry }, 4));
    assert!(!checks::hash_family_covers(&HashFamily { rows: 7, ..entry }, 4));
    let unshared = HashFamily { rows: 14, blocks: "0:1247 1:2147", ..entry };
    assert!(!checks::hash_family_covers(&unshared, 4));
}
