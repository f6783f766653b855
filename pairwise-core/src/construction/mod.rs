//! The rows that building starts from: the required ones, and an algebraic array where one helps.

pub(crate) mod dont_care;
pub(crate) mod enumeration;
mod ipog;
mod uncovered;

use crate::algebra::{FREE, Recipe, plan_covering};
use crate::constraints::{Leeway, Space, Verdict};
use crate::problem::relation::Layer;
use crate::problem::{Draft, Problem};
use crate::random::Random;
use crate::{Combination, Error, Row, limits, sort};

/// How many changes a repair may try, to keep one cell of an array.
const ATTEMPTS: usize = 10;

/// The smallest of the suites built from each promising start. It begins with the `pinned` rows.
pub(crate) fn first_suite(
    space: &mut Space,
    problem: &Problem,
    order: &[usize],
    pinned: &[Draft],
    least: usize,
    random: &mut Random,
) -> Result<Vec<Row>, Error> {
    // An array helps only where all of its combinations are wanted.
    let is_plain =
        |layer: &&Layer| layer.caps.is_empty() && layer.strength > 1 && problem.given.is_empty();
    let (columns, strength) = match problem.layers.first().filter(is_plain) {
        Some(layer) => (layer.columns.as_slice(), layer.strength),
        None => (&[][..], 0),
    };
    let sizes: Vec<usize> = columns.iter().map(|&column| space.live(column).len()).collect();
    let mut best: Option<Vec<Row>> = None;
    let mut widths_tried = Vec::new();
    // First an array that costs no row at all, then none, then the widest that might still win,
    // and last one between.
    for attempt in 0..4 {
        let rival = best.as_ref().map_or(usize::MAX, Vec::len);
        let most_rows = match attempt {
            _ if rival <= least => break,
            0 => least,
            1 => 0,
            2 => rival - 1,
            _ => (least + rival) / 2,
        };
        let array = widest_array(&sizes, strength, most_rows.saturating_sub(pinned.len()));
        let width = array.as_ref().map_or(0, |(width, _)| *width);
        if widths_tried.contains(&width) {
            continue;
        }
        widths_tried.push(width);
        let mut start = pinned.to_vec();
        if let Some((_, recipe)) = array {
            start.extend(array_drafts(space, &recipe, &columns[..width], random)?);
        }
        best = ipog::complete(space, problem, order, start, rival, random)?.or(best);
    }
    Ok(best.unwrap_or_default())
}

/// The array of at most `most_rows` for the most of the largest columns, and their number.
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
fn array_drafts(
    space: &mut Space,
    recipe: &Recipe,
    columns: &[usize],
    random: &mut Random,
) -> Result<Vec<Draft>, Error> {
    limits::check_rows(recipe.rows(), space.sizes().len(), None)?;
    let mut values: Vec<Vec<usize>> =
        columns.iter().map(|&column| space.live(column).to_vec()).collect();
    values.iter_mut().for_each(|values| random.shuffle(values));
    let blank = Draft::open(space.feasible_row(&[])?);
    let draft = |symbols: Vec<u16>| {
        let mut draft = blank.clone();
        for ((&column, values), &symbol) in columns.iter().zip(&values).zip(&symbols) {
            if symbol != FREE {
                let (cell, leeway) =
                    ([(column, values[symbol as usize])], Leeway::new(&draft.locked, ATTEMPTS));
                draft.locked[column] =
                    space.force(&mut draft.cells, &cell, &leeway) == Verdict::Repaired;
            }
        }
        draft
    };
    Ok(recipe.build().into_iter().map(draft).collect())
}

/// Few rows that together hold the required combinations, with those cells locked.
pub(crate) fn required_drafts(space: &mut Space, problem: &Problem) -> Result<Vec<Draft>, Error> {
    let width = space.sizes().len();
    let mut drafts: Vec<Draft> = problem.whole_rows().iter().map(|row| Draft::whole(row)).collect();
    let mut partial: Vec<_> = problem.required.iter().filter(|cells| cells.len() < width).collect();
    sort::by_key(&mut partial, |cells| std::cmp::Reverse(cells.len()));
    for cells in partial {
        let host = match find_host(space, &mut drafts, cells)? {
            Some(host) => host,
            None => {
                drafts.push(Draft::open(space.feasible_row(cells)?));
                drafts.len() - 1
            }
        };
        cells.iter().for_each(|&(column, _)| drafts[host].locked[column] = true);
    }
    Ok(drafts)
}

/// Puts the cells into a draft that holds them already, or else into the first with room for them.
fn find_host(
    space: &mut Space,
    drafts: &mut [Draft],
    cells: &Combination,
) -> Result<Option<usize>, Error> {
    let holds = |draft: &Draft| cells.iter().all(|&(c, v)| draft.locked[c] && draft.cells[c] == v);
    if let Some(host) = drafts.iter().position(holds) {
        return Ok(Some(host));
    }
    for (index, Draft { cells: row, locked }) in drafts.iter_mut().enumerate() {
        if cells.iter().all(|&(c, v)| !locked[c] || row[c] == v)
            && space.insist(row, cells, locked)?
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
