//! What a sub-model's configurations must make possible between them.

use crate::cell::Cell;
use crate::generate::context::Context;
use crate::problem::relation::Relation;
use crate::problem::subproblem::{Subproblem, Tier};
use crate::{Error, Model};

/// With more combinations than this, the configurations stay as the sub-model alone suggests.
const MOST_COMBINATIONS: u64 = 50_000;

/// Cells that a row of one tier of one subproblem must hold.
pub(super) struct Demand {
    pub(super) subproblem: usize,
    pub(super) tier: usize,
    pub(super) cells: Vec<Cell>,
}

/// The required rows, and the feasible combinations of the members and of the columns that rules
/// link to them. Any configuration can stand beside the other columns' values. Gives nothing when
/// there are too many to list.
pub(super) fn list(
    model: &Model,
    context: &mut Context<'_>,
    members: &[usize],
) -> Result<Vec<Demand>, Error> {
    let (mut demands, mut combinations, sizes) = (Vec::new(), 0, model.sizes());
    for (index, subproblem) in context.subproblems.iter_mut().enumerate() {
        for mut relation in subproblem.share_of(context.relations) {
            relation.columns.retain(|&column| is_linked(subproblem, column, members));
            relation.strength = relation.strength.min(relation.columns.len());
            combinations += relation.size(|column| sizes[column]).min(MOST_COMBINATIONS + 1);
            if combinations > MOST_COMBINATIONS {
                return Ok(Vec::new());
            }
            let mut lister = Lister { index, subproblem, sizes: &sizes, demands: &mut demands };
            lister.extend(&relation, 0, &mut Vec::new())?;
        }
    }
    for row in &model.required {
        for (index, subproblem) in context.subproblems.iter_mut().enumerate() {
            let mut lister = Lister { index, subproblem, sizes: &sizes, demands: &mut demands };
            if lister.add(&Cell::of(&row.cells))? {
                break;
            }
        }
    }
    Ok(demands)
}

fn is_linked(subproblem: &Subproblem, column: usize, members: &[usize]) -> bool {
    let shares_component = |tier: &Tier| {
        let component = tier.solver.component_of(column);
        component.is_some()
            && members.iter().any(|&member| tier.solver.component_of(member) == component)
    };
    members.contains(&column) || subproblem.tiers.iter().any(shares_component)
}

struct Lister<'l> {
    index: usize,
    subproblem: &'l mut Subproblem,
    sizes: &'l [usize],
    demands: &'l mut Vec<Demand>,
}

impl Lister<'_> {
    /// Adds each combination that goes on from `chosen` with the columns at `from` and later.
    fn extend(
        &mut self,
        relation: &Relation,
        from: usize,
        chosen: &mut Vec<Cell>,
    ) -> Result<(), Error> {
        if chosen.len() == relation.strength {
            if relation.caps.is_empty() || relation.admits(&Cell::columns(chosen)) {
                self.add(chosen)?;
            }
            return Ok(());
        }
        for position in from..relation.columns.len() {
            let column = relation.columns[position];
            for value in 0..self.sizes[column] {
                chosen.push(Cell { column, value });
                self.extend(relation, position + 1, chosen)?;
                chosen.pop();
            }
        }
        Ok(())
    }

    /// Demands the cells of the mildest tier that can hold them. Returns whether one can.
    fn add(&mut self, cells: &[Cell]) -> Result<bool, Error> {
        for (index, tier) in self.subproblem.tiers.iter_mut().enumerate() {
            if tier.solver.allows(cells)? {
                self.demands.push(Demand {
                    subproblem: self.index,
                    tier: index,
                    cells: cells.to_vec(),
                });
                return Ok(true);
            }
        }
        Ok(false)
    }
}
