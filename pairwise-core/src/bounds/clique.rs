//! Proves a suite minimal by finding, in each row, a combination such that no valid row holds two.

use crate::Combination;
use crate::constraints::{Space, TooHard};

/// `candidates` has, for each row, the combinations that it alone holds. Only those can serve.
pub(crate) fn spans_rows(
    space: &mut Space,
    candidates: Vec<Vec<Combination>>,
    work_left: &mut u64,
) -> Result<bool, TooHard> {
    // Each entry is a point to go back to: the rows still to choose from, and what is left of each.
    let mut pending: Vec<Vec<Vec<&Combination>>> =
        vec![candidates.iter().map(|row| row.iter().collect()).collect()];
    let mut union = Vec::new();
    'choices: while let Some(mut rows) = pending.pop() {
        let Some(poorest) = (0..rows.len()).min_by_key(|&row| rows[row].len()) else {
            return Ok(true);
        };
        let Some(choice) = rows[poorest].pop() else { continue };
        let mut narrowed = Vec::with_capacity(rows.len());
        for (_, row) in rows.iter().enumerate().filter(|&(row, _)| row != poorest) {
            let Some(left) = work_left.checked_sub(20 * (1 + row.len() as u64)) else {
                return Ok(false);
            };
            *work_left = left;
            let mut rivals = Vec::new();
            for &other in row {
                if !merge(choice, other, &mut union) || !space.allows(&union)? {
                    rivals.push(other);
                }
            }
            if rivals.is_empty() {
                pending.push(rows);
                continue 'choices;
            }
            narrowed.push(rivals);
        }
        if !rows[poorest].is_empty() {
            pending.push(rows);
        }
        pending.push(narrowed);
    }
    Ok(false)
}

/// Writes the cells of both to `union`, unless they disagree on a column.
fn merge(first: &[(usize, usize)], second: &[(usize, usize)], union: &mut Combination) -> bool {
    union.clear();
    union.extend_from_slice(first);
    for &(column, value) in second {
        match first.iter().find(|cell| cell.0 == column) {
            Some(cell) if cell.1 != value => return false,
            Some(_) => {}
            None => union.push((column, value)),
        }
    }
    true
}
