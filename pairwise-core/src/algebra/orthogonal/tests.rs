use super::frame::Frame;
use super::*;
use crate::algebra::checks::is_balanced;
use crate::algebra::transpose;
use crate::random::Random;

/// A size, and how many columns have it.
type Run = (usize, usize);

fn pattern(runs: &[Run]) -> Vec<usize> {
    runs.iter().flat_map(|&(size, count)| vec![size; count]).collect()
}

/// The rows of a checked array, and its levels.
fn checked(sizes: &[usize], strength: usize) -> (usize, Vec<usize>) {
    let columns = orthogonal_array(sizes, strength).unwrap();
    let (levels, cells): (Vec<_>, Vec<_>) =
        columns.into_iter().map(|c| (c.levels, c.cells)).unzip();
    assert!(levels.len() == sizes.len() && levels.iter().zip(sizes).all(|(l, s)| l >= s));
    assert!(is_balanced(&transpose(&cells), &levels, strength.min(sizes.len())), "{sizes:?}");
    (cells[0].len(), levels)
}

fn assert_exact(runs: &[Run], strength: usize, rows: usize) {
    assert_eq!(checked(&pattern(runs), strength), (rows, pattern(runs)), "{runs:?}");
}

#[test]
fn prime_powers_fill_their_arrays() {
    for (size, rows) in [(2, 4), (2, 8), (3, 9), (4, 16), (5, 25), (3, 27), (7, 49), (4, 64)] {
        assert_exact(&[(size, (rows - 1) / (size - 1))], 2, rows);
    }
    for (size, rows) in [(8, 64), (3, 81), (9, 81), (5, 125), (16, 256), (27, 729), (32, 1024)] {
        assert_exact(&[(size, (rows - 1) / (size - 1))], 2, rows);
    }
}

#[test]
fn hadamard_arrays_exist_for_each_multiple_of_four() {
    for rows in (4..=88).step_by(4) {
        assert_exact(&[(2, rows - 1)], 2, rows);
    }
}

#[test]
fn difference_schemes_give_the_mixed_arrays() {
    assert_exact(&[(2, 1), (3, 7)], 2, 18);
    assert_exact(&[(6, 1), (3, 6)], 2, 18);
    assert_exact(&[(4, 1), (2, 20)], 2, 24);
    assert_exact(&[(2, 11), (3, 12)], 2, 36);
    assert_exact(&[(2, 4), (3, 13)], 2, 36);
    assert_exact(&[(6, 3)], 2, 36);
    assert_exact(&[(4, 13)], 2, 48);
    assert_exact(&[(2, 1), (5, 11)], 2, 50);
    assert_exact(&[(2, 1), (3, 25)], 2, 54);
    assert_exact(&[(2, 1), (7, 15)], 2, 98);
    assert_exact(&[(12, 4)], 2, 144);
}

#[test]
fn powers_of_one_prime_share_an_array() {
    assert_exact(&[(16, 6), (8, 13), (4, 21), (2, 11)], 2, 256);
    assert_exact(&[(16, 6), (8, 14), (4, 19), (2, 10)], 2, 256);
    assert_exact(&[(16, 7), (8, 12), (4, 14), (2, 24)], 2, 256);
    assert_exact(&[(16, 7), (8, 15), (4, 10), (2, 15)], 2, 256);
    assert_exact(&[(16, 3), (8, 30)], 2, 256);
    assert_exact(&[(4, 1), (2, 4)], 2, 8);
    assert_exact(&[(8, 1), (4, 8)], 2, 32);
    assert_exact(&[(8, 6), (4, 7)], 2, 64);
    assert_exact(&[(9, 1), (3, 9)], 2, 27);
    assert_exact(&[(9, 5), (3, 20)], 2, 81);
    assert_exact(&[(27, 24), (9, 13)], 2, 729);
    assert_exact(&[(16, 60), (8, 9), (4, 10), (2, 30)], 2, 1024);
}

#[test]
fn strength_3_and_above() {
    for (size, count, rows) in [(2, 4, 8), (2, 8, 16), (2, 12, 24), (3, 4, 27), (3, 10, 81)] {
        assert_exact(&[(size, count)], 3, rows);
    }
    for (size, count, rows) in [(3, 20, 243), (3, 36, 729), (4, 6, 64), (4, 17, 256), (6, 4, 216)] {
        assert_exact(&[(size, count)], 3, rows);
    }
    assert_exact(&[(4, 1), (2, 7)], 3, 32);
    assert_exact(&[(2, 8)], 4, 64);
    assert_exact(&[(5, 6)], 4, 625);
    assert_exact(&[(5, 1), (3, 2), (2, 1)], 4, 90);
}

#[test]
fn a_parameter_takes_a_larger_column_only_to_save_rows() {
    assert_eq!(checked(&[3, 3, 2, 3], 2), (9, vec![3; 4]));
    assert_eq!(checked(&[6; 5], 2), (49, vec![7; 5]));
    assert_exact(&[(3, 5), (2, 1)], 2, 18);
    assert_exact(&[(1, 2), (5, 1), (3, 1)], 2, 15);
    assert_exact(&[(1, 3)], 2, 1);
}

#[test]
fn every_frame_is_balanced() {
    for rows in (4..=150).chain([162, 200, 288]) {
        let mut frames = Vec::new();
        Frame::list(rows, &mut frames);
        for frame in frames {
            let runs = [frame.small, frame.large].map(|slots| (slots.levels, slots.count));
            let columns = frame.columns(runs.map(|(_, count)| count)).concat();
            assert!(is_balanced(&transpose(&columns), &pattern(&runs), 2), "{rows} rows");
        }
    }
}

#[test]
fn random_mixes_are_balanced() {
    let mut random = Random::new(2);
    for _ in 0..400 {
        let strength = [1, 2, 2, 2, 3, 3, 4][random.below(7)];
        let (columns, largest) = [(9, 20), (24, 16), (8, 7), (6, 4)][strength - 1];
        let largest = 2 + random.below(largest - 1);
        let sizes: Vec<usize> =
            (0..=random.below(columns)).map(|_| 1 + random.below(largest)).collect();
        checked(&sizes, strength);
    }
}

#[test]
fn nothing_is_found_past_the_limit() {
    assert!(orthogonal_array(&[200, 200, 200], 2).is_none());
    assert!(orthogonal_array(&[130; 150], 2).is_none());
    assert!(orthogonal_array(&[10; 20], 4).is_none());
    assert!(orthogonal_array(&[2; 100], 100).is_none());
}
