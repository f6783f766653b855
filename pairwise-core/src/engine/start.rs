//! The rows that building starts from: the required ones, and an algebraic array where one helps.

use super::{Draft, Problem, build};
use crate::random::Random;
use crate::space::Space;
use crate::{Combination, Effort, Error, Row};

/// The smallest of the suites built from each promising start. It begins with the `pinned` rows.
pub(super) fn first_suite(
    space: &mut Space,
    problem: &Problem,
    order: &[usize],
    pinned: &[Draft],
    _effort: Effort,
    random: &mut Random,
) -> Result<Vec<Row>, Error> {
    Ok(build::complete(space, problem, order, pinned.to_vec(), usize::MAX, random)?
        .unwrap_or_default())
}

/// Few rows that together hold the required combinations, with those cells locked.
pub(super) fn required_drafts(
    space: &mut Space,
    required: &[Combination],
) -> Result<Vec<Draft>, Error> {
    let width = space.sizes().len();
    let (whole, partial): (Vec<_>, Vec<_>) =
        required.iter().partition(|cells| cells.len() == width);
    let whole_row = |cells: &Combination| {
        let mut row = vec![0; width];
        cells.iter().for_each(|&(column, value)| row[column] = value);
        row
    };
    let mut seen = std::collections::HashSet::new();
    let distinct = whole.into_iter().map(whole_row).filter(|row| seen.insert(row.clone()));
    let mut drafts: Vec<Draft> =
        distinct.map(|row| Draft { cells: row.into(), locked: vec![true; width].into() }).collect();
    let mut partial = partial;
    partial.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    for cells in partial {
        let host = match find_host(space, &mut drafts, cells)? {
            Some(host) => host,
            None => {
                drafts.push(Draft {
                    cells: space.feasible_row(cells)?.into(),
                    locked: vec![false; width].into(),
                });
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
