//! Finds few configurations that between them meet every demand.
//!
//! A configuration *meets* a demand if some valid row holds both. This is a set cover whose sets
//! are too many to list, so a weighted local search makes them as it goes: it bends a configuration
//! just enough to meet a demand that none does.

use std::collections::HashMap;

use super::demands::Demand;
use crate::cell::Cell;
use crate::generate::context::Context;
use crate::model::project;
use crate::{Effort, Error, Row};

/// Normal effort's work, in demands looked at, and its steps to do without one more configuration.
const WORK: usize = 4_000_000;
const PATIENCE: usize = 200;
/// Past this the configurations stay as they start, and further rows hold what they cannot.
const MOST_WORK_TO_START: usize = 50_000_000;
/// The work of asking the solver about one demand.
const WORK_TO_ASK: usize = 10;

/// A value for each member, and whether it meets each demand.
#[derive(Clone)]
struct Candidate {
    values: Row,
    meets: Vec<bool>,
}

struct Search<'s, 'c> {
    context: &'s mut Context<'c>,
    members: &'s [usize],
    demands: &'s [Demand],
    known: HashMap<Row, Vec<bool>>,
    chosen: Vec<Candidate>,
    /// For each demand, how many of the chosen meet it, and what it weighs.
    counts: Vec<u32>,
    weights: Vec<i64>,
    work: usize,
}

/// `start` covers the sub-model alone, so there is no hope of fewer.
pub(super) fn meet(
    context: &mut Context<'_>,
    members: &[usize],
    demands: &[Demand],
    start: &[Row],
) -> Result<Vec<Row>, Error> {
    let (most_work, patience) = match context.options.effort {
        Effort::Fast => (WORK / 20, PATIENCE / 4),
        Effort::Normal => (WORK, PATIENCE),
        Effort::High => (WORK * 20, PATIENCE * 20),
    };
    if WORK_TO_ASK * demands.len() * start.len() > MOST_WORK_TO_START {
        return Ok(start.to_vec());
    }
    let (counts, weights) = (vec![0; demands.len()], vec![1; demands.len()]);
    let (known, chosen) = (HashMap::new(), Vec::new());
    let mut search = Search { context, members, demands, known, chosen, counts, weights, work: 0 };
    for values in start {
        let candidate = search.candidate(values.clone())?;
        search.add(candidate);
    }
    while let Some(demand) = search.unmet() {
        if search.work > MOST_WORK_TO_START {
            return Ok(start.to_vec());
        }
        let template = search.context.random.below(search.chosen.len());
        let candidate = search.bend(template, demand)?;
        search.add(candidate);
    }
    let (mut best, mut steps) = (Vec::new(), 0);
    search.work = 0;
    while best.is_empty() || steps < patience && search.work < most_work {
        if let Some(demand) = search.unmet() {
            search.step(demand, steps > 0)?;
            steps += 1;
            continue;
        }
        best = search.chosen.iter().map(|candidate| candidate.values.clone()).collect();
        if best.len() <= start.len() {
            break;
        }
        let cheapest = (0..best.len()).max_by_key(|&index| search.score(index, &[]));
        search.remove(cheapest.unwrap_or_default());
        steps = 0;
    }
    Ok(best)
}

impl Search<'_, '_> {
    /// Replaces the configuration that loses least by meeting the demand. The last one, which the
    /// step before made, can be spared.
    fn step(&mut self, demand: usize, spares_last: bool) -> Result<(), Error> {
        let mut best = None;
        for index in 0..(self.chosen.len() - usize::from(spares_last)).max(1) {
            let candidate = self.bend(index, demand)?;
            let score = self.score(index, &candidate.meets);
            if best.as_ref().is_none_or(|&(rival, _, _)| score > rival) {
                best = Some((score, index, candidate));
            }
        }
        if let Some((_, index, candidate)) = best {
            self.remove(index);
            self.add(candidate);
        }
        for (weight, &count) in self.weights.iter_mut().zip(&self.counts) {
            *weight += i64::from(count == 0);
        }
        Ok(())
    }

    /// The weight gained, less that lost, if a chosen configuration met these demands instead.
    fn score(&mut self, index: usize, meets: &[bool]) -> i64 {
        self.work += self.demands.len();
        let mut score = 0;
        for (demand, &was_met) in self.chosen[index].meets.iter().enumerate() {
            if self.counts[demand] == u32::from(was_met) {
                let is_met = !meets.is_empty() && meets[demand];
                score += self.weights[demand] * (i64::from(is_met) - i64::from(was_met));
            }
        }
        score
    }

    /// One of the demands that no chosen configuration meets, at random.
    fn unmet(&mut self) -> Option<usize> {
        let count = self.counts.iter().filter(|&&count| count == 0).count();
        let pick = self.context.random.below(count);
        (0..self.counts.len()).filter(|&demand| self.counts[demand] == 0).nth(pick)
    }

    /// A configuration that meets the demand, and keeps what values it can of a chosen one.
    fn bend(&mut self, index: usize, demand: usize) -> Result<Candidate, Error> {
        let Demand { subproblem, tier, cells } = &self.demands[demand];
        let solver = &mut self.context.subproblems[*subproblem].tiers[*tier].solver;
        let mut row = solver.feasible_row(cells)?;
        let mut locked = vec![false; row.len()];
        cells.iter().for_each(|cell| locked[cell.column] = true);
        let mut kept = cells_of(self.members, &self.chosen[index].values);
        self.context.random.shuffle(&mut kept);
        for cell in kept {
            if !locked[cell.column] {
                locked[cell.column] = solver.insist(&mut row, &[cell], &locked)?;
            }
        }
        self.candidate(project(&row, self.members))
    }

    fn candidate(&mut self, values: Row) -> Result<Candidate, Error> {
        if let Some(meets) = self.known.get(&values) {
            return Ok(Candidate { meets: meets.clone(), values });
        }
        self.work += WORK_TO_ASK * self.demands.len();
        let (cells, mut meets) = (cells_of(self.members, &values), vec![false; self.demands.len()]);
        for (subproblem_index, subproblem) in self.context.subproblems.iter_mut().enumerate() {
            for (tier_index, tier) in subproblem.tiers.iter_mut().enumerate() {
                let Some(mut row) = tier.solver.row_holding(&cells)? else { continue };
                let mut locked = vec![false; row.len()];
                self.members.iter().for_each(|&member| locked[member] = true);
                for (index, demand) in self.demands.iter().enumerate() {
                    if demand.subproblem == subproblem_index && demand.tier == tier_index {
                        meets[index] = tier.solver.insist(&mut row, &demand.cells, &locked)?;
                    }
                }
            }
        }
        self.known.insert(values.clone(), meets.clone());
        Ok(Candidate { values, meets })
    }

    fn add(&mut self, candidate: Candidate) {
        for (count, &is_met) in self.counts.iter_mut().zip(&candidate.meets) {
            *count += u32::from(is_met);
        }
        self.chosen.push(candidate);
    }

    fn remove(&mut self, index: usize) {
        for (count, &is_met) in self.counts.iter_mut().zip(&self.chosen.remove(index).meets) {
            *count -= u32::from(is_met);
        }
    }
}

fn cells_of(members: &[usize], values: &[usize]) -> Vec<Cell> {
    members.iter().zip(values).map(|(&column, &value)| Cell { column, value }).collect()
}
