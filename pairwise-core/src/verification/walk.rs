//! Visits every combination that a suite should hold, and counts those that it does.
//!
//! The walk chooses a *stem*, all the cells of a combination but the last, and ORs together the
//! rows that hold it. The bits of that union are the *ends* that are covered with the stem. Only
//! for an *unheld* combination, which is in no row, must it ask whether it is feasible.

use super::holders::Holders;
use super::packed::{FIRST_READ, Packed, Sorted};
use super::{Coverage, MOST_LISTED};
use crate::bits::ones;
use crate::cell::{Cell, Numbering};
use crate::problem::relation::Relation;
use crate::problem::subproblem::{Subproblem, Tier};
use crate::random::Random;
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, bits, bounds, limits};

/// What a question about feasibility costs, in steps. A step is about one word of one row.
const STEPS_TO_ASK: u64 = 20;
/// What it costs besides when a rule links two of its cells, and for each unit of a solver's work.
const STEPS_TO_LOOK_UP: u64 = 300;
const STEPS_OF_WORK: u64 = 30;

/// From this many rows, some of them may well hold all that the rest do.
const MANY_ROWS: usize = 4 * FIRST_READ;

/// Learns more from a walk than its counts.
pub(super) trait Watcher {
    /// Whether to ask which of the combinations in no row are feasible. If not, none is counted.
    fn wants_unheld(&self) -> bool {
        true
    }

    /// `rows` hold `stem`, and earn credit for it together with each of the values in `ends`.
    fn held(&mut self, _stem: &[Cell], _ends: &[u64], _rows: Packed<'_>) {}

    /// Some valid row could hold the combination, and none does.
    fn missing(&mut self, _cells: &[Cell]) {}

    /// No row of the tier being walked could hold the combination.
    fn infeasible(&mut self, _cells: &[Cell]) {}
}

pub(super) struct Walker<'w> {
    model: &'w Model,
    numbering: Numbering,
    rows: &'w [Row],
    /// For each row, the columns whose cells earn no credit. It is empty unless the walk is watched.
    pub(super) open: &'w [Vec<usize>],
    watcher: Option<&'w mut dyn Watcher>,
    /// A watched walk fails once it has used these up.
    pub(super) steps_left: u64,
    missing_count: u64,
    missing: Vec<Combination>,
}

impl<'w> Walker<'w> {
    pub(super) fn new(
        model: &'w Model,
        rows: &'w [Row],
        watcher: Option<&'w mut dyn Watcher>,
    ) -> Self {
        let numbering = Numbering::new(&model.sizes());
        Self {
            model,
            numbering,
            rows,
            open: &[],
            watcher,
            steps_left: u64::MAX,
            missing_count: 0,
            missing: Vec::new(),
        }
    }

    /// Measures the rows at these indices, which are valid. A watcher meets them in this order.
    pub(super) fn walk(
        mut self,
        subproblems: &mut [Subproblem],
        relations: &[Relation],
        valid: &[usize],
    ) -> Result<Coverage, Error> {
        if self.watcher.is_none() {
            // Then nobody else reads the bits, and columns that are not combined need none.
            let mut sizes = vec![0; self.model.parameters.len()];
            for relation in relations {
                relation.columns.iter().for_each(|&c| sizes[c] = self.numbering.size(c));
            }
            self.numbering = Numbering::new(&sizes);
        }
        let mut feasible = 0;
        for subproblem in subproblems {
            let relations = subproblem.share_of(relations);
            let mut of_last_tier = 0;
            for last in 0..subproblem.tiers.len() {
                let tiers = &mut subproblem.tiers[..=last];
                of_last_tier = self.walk_tier(tiers, subproblem.invalid, &relations, valid)?;
            }
            feasible += of_last_tier;
        }
        let covered = feasible - self.missing_count;
        Ok(Coverage { feasible, covered, missing: self.missing, violations: Vec::new() })
    }

    /// Returns how many combinations the last of the tiers could hold.
    fn walk_tier(
        &mut self,
        tiers: &mut [Tier],
        invalid: Option<Cell>,
        relations: &[Relation],
        valid: &[usize],
    ) -> Result<u64, Error> {
        let (mut of_tier, words) = (valid.to_vec(), self.numbering.words());
        of_tier.retain(|&index| tiers[tiers.len() - 1].includes(&self.rows[index]));
        if self.watcher.is_none() && of_tier.len() >= MANY_ROWS {
            // A suite is sorted, and its first few rows are too alike to stand for the rest.
            Random::new(0).shuffle(&mut of_tier);
        }
        let rows = Packed { words, len: of_tier.len(), data: &self.pack(&of_tier) };
        let mut feasible = 0;
        for (at, relation) in relations.iter().enumerate() {
            let overlaps =
                relations[..at].iter().filter(|other| other.strength == relation.strength);
            let overlaps: Vec<&Relation> = overlaps.collect();
            let mut wanted = self.numbering.column_bits(&relation.columns);
            for (column, value) in self.model.implied_values(&relation.columns, relation.strength) {
                bits::clear(&mut wanted, self.numbering.of(column, value));
            }
            let mut walk = Walk {
                is_plain: relation.caps.is_empty() && overlaps.is_empty(),
                is_watched: self.watcher.is_some(),
                wants_unheld: self.watcher.as_ref().is_none_or(|watcher| watcher.wants_unheld()),
                wanted,
                walker: self,
                relation,
                overlaps,
                tiers,
                invalid,
                chosen: Vec::new(),
                spare: Vec::new(),
                unions: Vec::new(),
                feasible: 0,
            };
            walk.start(rows)?;
            feasible += walk.feasible;
        }
        Ok(feasible)
    }

    /// The data of a [`Packed`], with the cells that these rows earn credit for.
    fn pack(&self, indices: &[usize]) -> Vec<u64> {
        let words = self.numbering.words();
        let mut data = vec![0; indices.len() * (words + 1)];
        for (packed, &index) in data.chunks_mut(words + 1).zip(indices) {
            self.numbering.add_row(packed, &self.rows[index]);
            for &column in self.open.get(index).map_or(&[][..], Vec::as_slice) {
                bits::clear(packed, self.numbering.of(column, self.rows[index][column]));
            }
            packed[words] = index as u64;
        }
        data
    }

    fn spend(&mut self, steps: u64) -> Result<(), Error> {
        let too_long = || Diagnostic::new(Kind::Limit, "there are too many combinations to visit");
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(too_long)?;
        Ok(())
    }
}

/// Walks one relation's combinations in order. The last cell of each is settled a word at a time, from
/// the union of the rows that hold the others.
struct Walk<'a, 'w> {
    walker: &'a mut Walker<'w>,
    relation: &'a Relation,
    /// The relations before this one that may have counted some of its combinations.
    overlaps: Vec<&'a Relation>,
    /// Whether every combination of the relation's columns counts.
    is_plain: bool,
    is_watched: bool,
    wants_unheld: bool,
    /// The values that its combinations are made of.
    wanted: Box<[u64]>,
    /// The tier being walked, after the milder ones.
    tiers: &'a mut [Tier],
    invalid: Option<Cell>,
    chosen: Vec<Cell>,
    /// Memory to use again, as there are millions of stems.
    spare: Vec<Sorted>,
    unions: Vec<u64>,
    feasible: u64,
}

impl Walk<'_, '_> {
    fn start(&mut self, rows: Packed<'_>) -> Result<(), Error> {
        if self.relation.strength > limits::STRENGTH {
            let solver = &self.tiers[self.tiers.len() - 1].solver;
            limits::check_rows(
                bounds::from_independent_columns(solver, self.relation),
                self.relation.strength,
                None,
            )?;
        }
        match (self.relation.strength, self.invalid) {
            (0, _) if !self.overlaps.is_empty() => Ok(()),
            (0, _) if rows.len == 0 => self.note_unheld(),
            (0, invalid) => {
                self.feasible += 1;
                // The subproblem's invalid value is the whole combination, and its first tier holds it.
                if let (Some(watcher), Some(Cell { column, value }), 1) =
                    (&mut self.walker.watcher, invalid, self.tiers.len())
                {
                    let mut ends = vec![0; self.walker.numbering.words()];
                    bits::set(&mut ends, self.walker.numbering.of(column, value));
                    watcher.held(&[], &ends, rows);
                }
                Ok(())
            }
            _ => self.extend(rows, 0),
        }
    }

    /// Chooses the next cell from the columns at `from` and later. `rows` hold the chosen cells.
    fn extend(&mut self, rows: Packed<'_>, from: usize) -> Result<(), Error> {
        let left = self.relation.strength - self.chosen.len();
        if left == 1 {
            let (first, union) = (self.relation.columns[from], rows.union());
            if self.is_watched {
                self.show_held(rows, &union, first)?;
            }
            return self.finish(&union, first);
        }
        if left == 2 && !self.is_watched {
            return self.finish_each_stem(rows, from);
        }
        let mut sorted = self.spare.pop().unwrap_or_default();
        for position in from..=self.relation.columns.len() - left {
            let column = self.relation.columns[position];
            if !self.can_choose(column) {
                continue;
            }
            rows.sort(&self.walker.numbering, column, &mut sorted);
            for value in 0..self.walker.numbering.size(column) {
                if !bits::has(&self.wanted, self.walker.numbering.of(column, value)) {
                    continue;
                }
                let rows = sorted.holding(value);
                self.chosen.push(Cell { column, value });
                if rows.len > 0 || self.wants_unheld && self.is_feasible()? {
                    self.extend(rows, position + 1)?;
                }
                self.chosen.pop();
            }
        }
        self.spare.push(sorted);
        Ok(())
    }

    #[inline(always)]
    fn can_choose(&self, column: usize) -> bool {
        self.relation.caps.is_empty() || self.relation.admits(&self.columns_with(column))
    }

    /// Chooses the last cell but one, without sorting the rows by it, which only a watcher needs.
    fn finish_each_stem(&mut self, rows: Packed<'_>, from: usize) -> Result<(), Error> {
        let used = if rows.len >= MANY_ROWS { Some(rows.union()) } else { None };
        let holders = if Holders::pays(rows) { Some(Holders::new(rows)) } else { None };
        let mut unions = std::mem::take(&mut self.unions);
        for position in from..self.relation.columns.len() - 1 {
            let (column, numbering) = (self.relation.columns[position], &self.walker.numbering);
            if !self.can_choose(column) {
                continue;
            }
            let (first, size) = (numbering.first[column], numbering.size(column));
            unions.clear();
            unions.resize(size * rows.words, 0);
            if holders.is_none() {
                rows.add_unions(numbering, column, used.as_deref(), &mut unions);
            }
            for value in 0..size {
                if !bits::has(&self.wanted, first + value) {
                    continue;
                }
                let union = &mut unions[value * rows.words..][..rows.words];
                if let (Some(holders), Some(used)) = (&holders, &used) {
                    holders.union(first + value, used, union);
                }
                self.chosen.push(Cell { column, value });
                if bits::has(union, first + value) || self.is_feasible()? {
                    self.finish(union, column + 1)?;
                }
                self.chosen.pop();
            }
        }
        self.unions = unions;
        Ok(())
    }

    /// Counts the combinations that end in a column at or after `from`.
    fn finish(&mut self, union: &[u64], from: usize) -> Result<(), Error> {
        let admitted = if self.is_plain { None } else { Some(self.admitted()) };
        let first = self.walker.numbering.first[from];
        let (mut word, mut later) = (first / 64, u64::MAX << (first % 64));
        while word < union.len() {
            let wanted = later
                & if let Some(admitted) = &admitted { admitted[word] } else { self.wanted[word] };
            self.feasible += (wanted & union[word]).count_ones() as u64;
            let mut unheld = wanted & !union[word];
            while unheld != 0 && self.wants_unheld {
                let bit = word * 64 + unheld.trailing_zeros() as usize;
                self.chosen.push(self.walker.numbering.cells[bit]);
                self.note_unheld()?;
                self.chosen.pop();
                unheld &= unheld - 1;
            }
            (word, later) = (word + 1, u64::MAX);
        }
        Ok(())
    }

    /// Tells the watcher which of the combinations that `finish` counts earn these rows credit.
    fn show_held(&mut self, rows: Packed<'_>, union: &[u64], from: usize) -> Result<(), Error> {
        let mut ends = if self.is_plain { self.wanted.clone() } else { self.admitted() };
        let first = self.walker.numbering.first[from];
        ends[..first / 64].fill(0);
        ends[first / 64] &= u64::MAX << (first % 64);
        ends.iter_mut().zip(union).for_each(|(ends, held)| *ends &= held);
        if self.tiers.len() > 1 {
            for bit in ones(&ends.clone()) {
                self.chosen.push(self.walker.numbering.cells[bit]);
                ends[bit / 64] &= !(u64::from(self.is_for_earlier_tier()?) << (bit % 64));
                self.chosen.pop();
            }
        }
        let count = bits::count(&ends);
        self.walker.spend(150 + (rows.len * (6 + 2 * ends.len())) as u64 + 4 * u64::from(count))?;
        self.show(|watcher, stem| watcher.held(stem, &ends, rows));
        Ok(())
    }

    /// Shows the watcher the chosen cells, with the subproblem's invalid value.
    fn show(&mut self, show: impl FnOnce(&mut dyn Watcher, &[Cell])) {
        let Some(watcher) = &mut self.walker.watcher else { return };
        let length = self.chosen.len();
        self.chosen.extend(self.invalid);
        show(*watcher, &self.chosen);
        self.chosen.truncate(length);
    }

    /// The values that may end a combination which this relation is the first to count.
    fn admitted(&self) -> Box<[u64]> {
        let (mut columns, last) = (self.columns_with(0), self.chosen.len());
        let mut ends = self.relation.columns.clone();
        ends.retain(|&column| {
            columns[last] = column;
            let counts = |other: &&Relation| {
                columns.iter().all(|column| other.columns.binary_search(column).is_ok())
                    && other.admits(&columns)
            };
            self.relation.admits(&columns) && !self.overlaps.iter().any(counts)
        });
        let mut admitted = self.walker.numbering.column_bits(&ends);
        admitted.iter_mut().zip(&self.wanted).for_each(|(admitted, wanted)| *admitted &= wanted);
        admitted
    }

    fn columns_with(&self, column: usize) -> Vec<usize> {
        let mut columns = Cell::columns(&self.chosen);
        columns.push(column);
        columns
    }

    fn is_feasible(&mut self) -> Result<bool, Error> {
        let tier = &mut self.tiers[self.tiers.len() - 1];
        if !self.is_watched {
            return tier.verify(self.walker.model, &self.chosen);
        }
        let before = tier.work();
        let is_feasible = tier.verify(self.walker.model, &self.chosen)?;
        let components =
            self.chosen.iter().filter_map(|cell| tier.solver.component_of(cell.column));
        let is_linked = components
            .clone()
            .enumerate()
            .any(|(at, component)| components.clone().take(at).any(|c| c == component));
        let look_up = if is_linked { STEPS_TO_LOOK_UP } else { 0 };
        self.walker.spend(STEPS_TO_ASK + look_up + STEPS_OF_WORK * (tier.work() - before))?;
        Ok(is_feasible)
    }

    /// Whether the tier before could hold the chosen cells, in which case they count there.
    fn is_for_earlier_tier(&mut self) -> Result<bool, Error> {
        match self.tiers {
            [.., before, _] => before.verify(self.walker.model, &self.chosen),
            _ => Ok(false),
        }
    }

    /// No row of the tier holds the chosen cells.
    fn note_unheld(&mut self) -> Result<(), Error> {
        if !self.is_feasible()? {
            if self.is_watched {
                self.show(|watcher, cells| watcher.infeasible(cells));
            }
            return Ok(());
        }
        self.feasible += 1;
        if self.is_for_earlier_tier()? {
            return Ok(());
        }
        self.walker.missing_count += 1;
        if self.relation.strength > limits::STRENGTH {
            // Each combination of such a relation is a row, and no other limit bounds their number.
            limits::check_rows(self.walker.missing_count as usize, self.relation.strength, None)?;
        }
        self.show(|watcher, cells| watcher.missing(cells));
        if self.walker.missing.len() < MOST_LISTED {
            let mut combination = Cell::to_combination(&self.chosen);
            combination.extend(self.invalid.map(|cell| (cell.column, cell.value)));
            combination.sort_unstable();
            self.walker.missing.push(combination);
        }
        Ok(())
    }
}
