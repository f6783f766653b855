//! Proves a suite minimal with a *clique*: combinations of which no valid row holds two, so that
//! each needs a row of its own.

use crate::cell::Cell;
use crate::constraints::{Solver, TooHard};

type Combination = Vec<Cell>;

/// Whether a backtracking search finds a clique with one combination from each row.
///
/// `candidates` has, for each row, the combinations that it alone holds. Only those can serve.
pub(crate) fn spans_rows(
    solver: &mut Solver,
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
            let (mut rivals, before) = (Vec::new(), solver.work());
            for &other in row {
                if !merge(choice, other, &mut union) || !solver.allows(&union)? {
                    rivals.push(other);
                }
            }
            // The charge above is for a small model, where a question takes little work.
            *work_left = left.saturating_sub((solver.work() - before) / 8);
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
fn merge(first: &[Cell], second: &[Cell], union: &mut Combination) -> bool {
    union.clear();
    union.extend_from_slice(first);
    for &new in second {
        match first.iter().find(|cell| cell.column == new.column) {
            Some(cell) if cell.value != new.value => return false,
            Some(_) => {}
            None => union.push(new),
        }
    }
    true
}
