//! Builds a first complete suite.
//!
//! [`ipog`] completes any starting rows. Those are the required ones, and an algebraic array for
//! the largest columns where one helps. Several starts are tried, and the smallest suite wins.

mod bit_order;
mod bitmap;
pub(crate) mod dont_care;
pub(crate) mod enumeration;
pub(crate) mod greedy;
mod ipog;
mod room;
mod uncovered;

use crate::algebra::{FREE, Recipe, plan_covering};
use crate::cell::Cell;
use crate::constraints::{Repair, RepairOptions, Solver};
use crate::problem::relation::Relation;
use crate::problem::{PartialRow, Problem};
use crate::random::Random;
use crate::{Effort, Error, Row, limits, sort};

/// How many changes a repair may try, to keep one cell of an array.
const ATTEMPTS: usize = 10;
/// The work on rules after which normal effort hurries, and tries no further start. It gets
/// a little more for each combination.
const WORK: u64 = 100_000_000;
/// From this many rows, it is worth skipping starts that cannot win.
const TALL: usize = 20_000;
/// From this many rows, the first few cover much of a column, and fast effort may keep the first
/// suite that it builds.
const MANY_ROWS: usize = 1_000;

/// The smallest of the suites built from each promising start. It begins with the `pinned` rows.
/// `least` is a lower bound, and `order` is the order in which to add columns.
pub(crate) fn first_suite(
    solver: &mut Solver,
    problem: &Problem,
    order: &[usize],
    pinned: &[PartialRow],
    least: usize,
    effort: Effort,
    random: &mut Random,
) -> Result<Vec<Row>, Error> {
    let size = problem
        .relations
        .first()
        .map_or(0, |strongest| strongest.size(|column| solver.live(column).len()));
    let work = match effort {
        Effort::Fast => WORK / 4 + size,
        Effort::Normal => WORK + 4 * size,
        Effort::High => 20 * (WORK + size),
    };
    let deadline = solver.work() + work;
    // An array helps only where all of its combinations are wanted.
    let is_plain = |relation: &&Relation| {
        relation.caps.is_empty() && relation.strength > 1 && problem.given.is_empty()
    };
    let (columns, strength) = match problem.relations.first().filter(is_plain) {
        Some(relation) => (relation.columns.as_slice(), relation.strength),
        None => (&[][..], 0),
    };
    let sizes: Vec<usize> = columns.iter().map(|&column| solver.live(column).len()).collect();
    // Building a tall suite is slow, and for equal columns it ends far above a close array.
    if least >= TALL
        && strength > 3
        && !solver.is_constrained()
        && sizes.first() == sizes.last()
        && let Some((width, recipe)) = widest_array(&sizes, strength, 2 * least)
        && width == sizes.len()
    {
        let mut start = pinned.to_vec();
        start.extend(array_rows(solver, &recipe, columns, random)?);
        let rows = ipog::complete(solver, problem, order, start, usize::MAX, deadline, random)?;
        return Ok(rows.unwrap_or_default());
    }
    let mut best: Option<Vec<Row>> = None;
    let mut widths_tried = Vec::new();
    // First an array within the lower bound, then no array, then the widest that is smaller than
    // the best suite so far, and last one between those sizes.
    for attempt in 0..4 {
        let rival = best.as_ref().map_or(usize::MAX, Vec::len);
        let most_rows = match attempt {
            _ if rival <= least || best.is_some() && solver.work() > deadline => break,
            _ if effort == Effort::Fast && best.is_some() && is_settled(solver, rival, least) => {
                break;
            }
            0 => least,
            1 => 0,
            2 => rival - 1,
            _ => (least + rival) / 2,
        };
        let mut most_rows = most_rows.saturating_sub(pinned.len());
        loop {
            let array = widest_array(&sizes, strength, most_rows);
            let width = array.as_ref().map_or(0, |(width, _)| *width);
            if widths_tried.contains(&width) {
                break;
            }
            widths_tried.push(width);
            let mut start = pinned.to_vec();
            if let Some((_, recipe)) = array {
                start.extend(array_rows(solver, &recipe, &columns[..width], random)?);
                most_rows = recipe.rows() - 1;
            }
            let rival = best.as_ref().map_or(usize::MAX, Vec::len);
            let Some(rows) =
                ipog::complete(solver, problem, order, start, rival, deadline, random)?
            else {
                break;
            };
            best = Some(rows);
            // High strengths have arrays of many sizes, and the next smaller may have room for
            // the narrow columns that it leaves out. So step down while that wins.
            if attempt != 2 || strength < 4 {
                break;
            }
        }
    }
    Ok(best.unwrap_or_default())
}

/// Whether a suite took long to build, and an array is unlikely to do much better.
fn is_settled(solver: &Solver, rows: usize, least: usize) -> bool {
    rows >= MANY_ROWS && (solver.is_constrained() || rows - least < least / 10)
}

/// The array of at most `most_rows` that spans the most of the first columns, and their number.
fn widest_array(sizes: &[usize], strength: usize, most_rows: usize) -> Option<(usize, Recipe)> {
    let fitting =
        |width| plan_covering(&sizes[..width], strength).filter(|r| r.rows() <= most_rows);
    let (mut widest, mut too_wide) = (None, sizes.len() + 1);
    let mut narrow = strength;
    while most_rows > 0 && narrow + 1 < too_wide {
        let width = (narrow + too_wide) / 2;
        match fitting(width) {
            Some(recipe) => (narrow, widest) = (width, Some((width, recipe))),
            None => too_wide = width,
        }
    }
    widest
}

/// Valid rows that keep as much of an array as the rules allow.
fn array_rows(
    solver: &mut Solver,
    recipe: &Recipe,
    columns: &[usize],
    random: &mut Random,
) -> Result<Vec<PartialRow>, Error> {
    limits::check_rows(recipe.rows(), solver.sizes().len(), None)?;
    let mut values: Vec<Vec<usize>> =
        columns.iter().map(|&column| solver.live(column).to_vec()).collect();
    values.iter_mut().for_each(|values| random.shuffle(values));
    let blank = PartialRow::open(solver.feasible_row(&[])?);
    let partial = |symbols: &Vec<u16>| {
        let mut partial = blank.clone();
        for ((&column, values), &symbol) in columns.iter().zip(&values).zip(symbols) {
            if symbol != FREE {
                let (cell, options) = (
                    [Cell::new(column, values[symbol as usize])],
                    RepairOptions::new(&partial.locked, ATTEMPTS),
                );
                partial.locked[column] =
                    solver.force(&mut partial.cells, &cell, &options) == Repair::Done;
            }
        }
        partial
    };
    let mut array = recipe.build();
    if array.len() >= MANY_ROWS {
        // In order, the last rows would be the only ones with some value, so no later column could
        // be finished before them.
        random.shuffle(&mut array);
    }
    // By reference, or the new rows would take the scattered memory of the old.
    Ok(array.iter().map(partial).collect())
}

/// Few rows that together hold the required combinations, with those cells locked.
pub(crate) fn required_rows(
    solver: &mut Solver,
    problem: &Problem,
) -> Result<Vec<PartialRow>, Error> {
    let width = solver.sizes().len();
    let mut partials: Vec<PartialRow> =
        problem.whole_rows().iter().map(|row| PartialRow::whole(row)).collect();
    let mut pending: Vec<_> = problem.required.iter().filter(|cells| cells.len() < width).collect();
    sort::by_key(&mut pending, |cells| std::cmp::Reverse(cells.len()));
    for cells in pending {
        let host = match find_host(solver, &mut partials, cells)? {
            Some(host) => host,
            None => {
                partials.push(PartialRow::open(solver.feasible_row(cells)?));
                partials.len() - 1
            }
        };
        cells.iter().for_each(|cell| partials[host].locked[cell.column] = true);
    }
    Ok(partials)
}

/// Puts the cells into a row that holds them already, or else into the first with room for them.
fn find_host(
    solver: &mut Solver,
    partials: &mut [PartialRow],
    cells: &[Cell],
) -> Result<Option<usize>, Error> {
    let holds = |partial: &PartialRow| {
        cells.iter().all(|&Cell { column: c, value: v }| partial.locked[c] && partial.cells[c] == v)
    };
    if let Some(host) = partials.iter().position(holds) {
        return Ok(Some(host));
    }
    for (index, PartialRow { cells: row, locked }) in partials.iter_mut().enumerate() {
        if cells.iter().all(|&Cell { column: c, value: v }| !locked[c] || row[c] == v)
            && solver.insist(row, cells, locked)?
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
