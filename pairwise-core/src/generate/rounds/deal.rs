//! Shares a suite's rows between rounds, so that those of one round have few values in common.

use crate::Row;
use crate::random::Random;

/// The most cells to compare, which takes a few hundredths of a second when optimised.
const WORK: usize = 50_000_000;

/// Hands whose sizes differ by one at most. Two rows trade places while that lowers the sum of
/// their [`likeness`] to the rest of their hands.
pub(super) fn evenly(mut rows: Vec<Row>, hands: usize, random: &mut Random) -> Vec<Vec<Row>> {
    random.shuffle(&mut rows);
    // The row at each place is in the hand `place % hands`.
    let count = rows.len();
    if 1 < hands && hands < count {
        let cost = 4 * count.div_ceil(hands) * rows[0].len();
        let trades = (1..=count / 2)
            .flat_map(|gap| (0..count).map(move |place| [place, (place + gap) % count]));
        let mut idle = 0;
        for [a, b] in trades.cycle().take(WORK / cost) {
            let beside = |row: usize, place: usize| -> u64 {
                let others = (place % hands..count).step_by(hands).filter(|&other| other != place);
                others.map(|other| likeness(&rows[row], &rows[other])).sum()
            };
            idle += 1;
            if a % hands != b % hands && beside(a, b) + beside(b, a) < beside(a, a) + beside(b, b) {
                rows.swap(a, b);
                idle = 0;
            } else if idle / count >= count / 2 {
                break;
            }
        }
    }
    let mut dealt = vec![Vec::new(); hands];
    for (place, row) in rows.into_iter().enumerate() {
        dealt[place % hands].push(row);
    }
    dealt
}

/// How many values and pairs two rows share.
fn likeness(first: &[usize], second: &[usize]) -> u64 {
    let values = first.iter().zip(second).filter(|(a, b)| a == b).count() as u64;
    values * (values + 1) / 2
}
