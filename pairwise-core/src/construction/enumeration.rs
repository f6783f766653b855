//! Lists every valid row, for a strength that spans all the columns.

use std::collections::HashSet;

use crate::cell::Cell;
use crate::constraints::Solver;
use crate::problem::Problem;
use crate::{Error, Row, limits, sort};

/// Whether `covered` are all the columns that can vary, so that a combination is a row.
pub(crate) fn is_enough(solver: &Solver, covered: &[usize]) -> bool {
    let varying = (0..solver.sizes().len()).filter(|&column| solver.live(column).len() > 1);
    varying.count() == covered.len()
}

pub(crate) fn all_rows(solver: &mut Solver, problem: &Problem) -> Result<Vec<Row>, Error> {
    let width = solver.sizes().len();
    let mut columns: Vec<usize> = (0..width).collect();
    // The columns in no rule come first: they are counted at once, and may already be too many.
    sort::by_key(&mut columns, |&column| solver.component_of(column));
    let is_linked = |&a: &usize, &b: &usize| {
        solver.component_of(a).is_some() && solver.component_of(a) == solver.component_of(b)
    };
    let parts: Vec<&[usize]> = columns.chunk_by(is_linked).collect();
    let mut count = 1usize;
    let mut choices = Vec::new();
    for &part in &parts {
        let admit =
            |found: usize| limits::check_rows(count.saturating_mul(found), width, problem.max_rows);
        let found = assignments(solver, part, &admit)?;
        count *= found.len();
        choices.push(found);
    }
    let row = |mut index: usize| {
        let mut row = vec![0; width];
        for (part, choices) in parts.iter().zip(&choices) {
            part.iter().zip(&choices[index % choices.len()]).for_each(|(&c, &v)| row[c] = v);
            index /= choices.len();
        }
        row
    };
    let given: HashSet<&Row> = problem.given.iter().collect();
    Ok((0..count).map(row).filter(|row| !given.contains(row)).collect())
}

/// Every valid choice of values for some linked columns, while `admit` accepts their number.
fn assignments(
    solver: &mut Solver,
    columns: &[usize],
    admit: &dyn Fn(usize) -> Result<(), Error>,
) -> Result<Vec<Vec<usize>>, Error> {
    let mut found = Vec::new();
    let Some(mut row) = solver.row_holding(&[])? else { return Ok(found) };
    let mut locked = vec![false; row.len()];
    // For each column decided so far and the one being decided, how many of its values were tried.
    let mut tried = vec![0];
    while let Some(depth) = tried.len().checked_sub(1) {
        let column = columns[depth];
        locked[column] = false;
        let Some(&value) = solver.live(column).get(tried[depth]) else {
            tried.pop();
            continue;
        };
        tried[depth] += 1;
        if !solver.insist(&mut row, &[Cell { column, value }], &locked)? {
            continue;
        }
        if tried.len() < columns.len() {
            locked[column] = true;
            tried.push(0);
        } else {
            found.push(columns.iter().map(|&column| row[column]).collect());
            admit(found.len())?;
        }
    }
    Ok(found)
}
