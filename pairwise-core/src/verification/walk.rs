//! Visits every combination that a suite should hold, and counts those that it does.

use super::columns::{Columns, ones};
use super::{Coverage, MOST_LISTED};
use crate::constraints::TooHard;
use crate::problem::relation::Layer;
use crate::problem::subproblem::{Family, Stage};
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, bounds, limits};

/// What a question about feasibility costs, in steps. A step is about one word of one row.
const STEPS_TO_ASK: u64 = 20;
/// What it costs besides when a rule links two of its cells, and for each unit of a space's work.
const STEPS_TO_LOOK_UP: u64 = 300;
const STEPS_OF_WORK: u64 = 30;

#[derive(Clone, Copy)]
pub(super) struct Held<'r> {
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only watchers read it"))]
    pub(super) index: usize,
    cells: &'r [usize],
    pub(super) bits: &'r [u64],
}

/// Learns more from a walk than its counts.
pub(super) trait Watcher {
    /// Whether to ask which of the combinations in no row are feasible. If not, none is counted.
    fn wants_absent(&self) -> bool {
        true
    }

    /// `rows` hold `stem`, and earn credit for it together with each of the values in `ends`.
    fn held(&mut self, _stem: &[(usize, usize)], _ends: &[u64], _rows: &[Held<'_>]) {}

    /// Some valid row could hold the combination, and none does.
    fn missing(&mut self, _cells: &[(usize, usize)]) {}

    /// No row of the stage in hand could hold the combination.
    fn infeasible(&mut self, _cells: &[(usize, usize)]) {}
}

pub(super) struct Walker<'w> {
    columns: Columns,
    rows: &'w [Row],
    watcher: Option<&'w mut dyn Watcher>,
    /// A watched walk fails once it has used these up.
    pub(super) steps_left: u64,
    missing_count: u64,
    missing: Vec<Combination>,
}

impl<'w> Walker<'w> {
    pub(super) fn new(
        model: &Model,
        rows: &'w [Row],
        watcher: Option<&'w mut dyn Watcher>,
    ) -> Self {
        let columns = Columns::new(&model.sizes());
        Self { columns, rows, watcher, steps_left: u64::MAX, missing_count: 0, missing: Vec::new() }
    }

    /// Measures the rows at these indices, which are valid. A watcher meets them in this order.
    pub(super) fn walk(
        mut self,
        families: &mut [Family],
        layers: &[Layer],
        valid: &[usize],
    ) -> Result<Coverage, Error> {
        let mut feasible = 0;
        for family in families {
            let layers = family.share_of(layers);
            let mut of_last_stage = 0;
            for last in 0..family.stages.len() {
                let stages = &mut family.stages[..=last];
                of_last_stage = self.walk_stage(stages, family.invalid, &layers, valid)?;
            }
            feasible += of_last_stage;
        }
        let covered = feasible - self.missing_count;
        Ok(Coverage { feasible, covered, missing: self.missing, violations: Vec::new() })
    }

    /// Returns how many combinations the last of the stages could hold.
    fn walk_stage(
        &mut self,
        stages: &mut [Stage],
        invalid: Option<(usize, usize)>,
        layers: &[Layer],
        valid: &[usize],
    ) -> Result<u64, Error> {
        let all = self.rows;
        let own = valid.iter().filter(|&&index| stages[stages.len() - 1].includes(&all[index]));
        let bits: Vec<_> = own.map(|&index| (index, self.columns.bits(&all[index]))).collect();
        let rows: Vec<Held<'_>> = bits
            .iter()
            .map(|&(index, ref bits)| Held { index, cells: &all[index], bits })
            .collect();
        let mut feasible = 0;
        for (at, layer) in layers.iter().enumerate() {
            let overlaps = layers[..at].iter().filter(|other| other.strength == layer.strength);
            let overlaps: Vec<&Layer> = overlaps.collect();
            let mut walk = Walk {
                is_plain: layer.caps.is_empty() && overlaps.is_empty(),
                is_watched: self.watcher.is_some(),
                wants_absent: self.watcher.as_ref().is_none_or(|watcher| watcher.wants_absent()),
                wanted: self.columns.all_bits(layer.columns.iter().copied()),
                walker: self,
                layer,
                overlaps,
                stages,
                invalid,
                chosen: Vec::new(),
                feasible: 0,
            };
            walk.start(&rows)?;
            feasible += walk.feasible;
        }
        Ok(feasible)
    }

    fn spend(&mut self, steps: u64) -> Result<(), Error> {
        let too_long = || Diagnostic::new(Kind::Limit, "there are too many combinations to visit");
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(too_long)?;
        Ok(())
    }
}

/// Walks one layer's combinations in order. The last cell of each is settled a word at a time, from
/// the union of the rows that hold the others.
struct Walk<'a, 'w> {
    walker: &'a mut Walker<'w>,
    layer: &'a Layer,
    /// The layers before this one that may have counted some of its combinations.
    overlaps: Vec<&'a Layer>,
    /// Whether every combination of the layer's columns counts.
    is_plain: bool,
    is_watched: bool,
    wants_absent: bool,
    wanted: Box<[u64]>,
    /// The stage in hand is the last.
    stages: &'a mut [Stage],
    invalid: Option<(usize, usize)>,
    chosen: Combination,
    feasible: u64,
}

impl Walk<'_, '_> {
    fn start(&mut self, rows: &[Held<'_>]) -> Result<(), Error> {
        if self.layer.strength > limits::STRENGTH {
            let space = &self.stages[self.stages.len() - 1].space;
            limits::check_rows(
                bounds::from_independent_columns(space, self.layer),
                self.layer.strength,
                None,
            )?;
        }
        match (self.layer.strength, self.invalid) {
            (0, _) if !self.overlaps.is_empty() => Ok(()),
            (0, _) if rows.is_empty() => self.note_absent(),
            (0, invalid) => {
                self.feasible += 1;
                // The family's invalid value is the whole combination, and its first stage holds it.
                if let (Some(watcher), Some((column, value)), 1) =
                    (&mut self.walker.watcher, invalid, self.stages.len())
                {
                    watcher.held(&[], &self.walker.columns.bit(column, value), rows);
                }
                Ok(())
            }
            _ => self.extend(rows, 0),
        }
    }

    /// Chooses the next cell from the columns at `from` and later. `rows` hold the chosen cells.
    fn extend(&mut self, rows: &[Held<'_>], from: usize) -> Result<(), Error> {
        let left = self.layer.strength - self.chosen.len();
        if left == 1 {
            let (first, union) = (self.layer.columns[from], self.unions(rows, None));
            if self.is_watched {
                self.show_held(rows, &union, first)?;
            }
            return self.finish(&union, first);
        }
        for position in from..=self.layer.columns.len() - left {
            let column = self.layer.columns[position];
            if !self.layer.caps.is_empty() && !self.layer.admits(self.columns_with(column)) {
                continue;
            }
            if left == 2 && !self.is_watched {
                self.finish_each_value(rows, column)?;
                continue;
            }
            let mut by_value = vec![Vec::new(); self.walker.columns.size(column)];
            rows.iter().for_each(|&row| by_value[row.cells[column]].push(row));
            for (value, rows) in by_value.iter().enumerate() {
                self.chosen.push((column, value));
                if !rows.is_empty() || self.wants_absent && self.is_feasible()? {
                    self.extend(rows, position + 1)?;
                }
                self.chosen.pop();
            }
        }
        Ok(())
    }

    /// Chooses the last cell but one, without sorting the rows by it, which only a watcher needs.
    fn finish_each_value(&mut self, rows: &[Held<'_>], column: usize) -> Result<(), Error> {
        let unions = self.unions(rows, Some(column));
        for (value, union) in unions.chunks(self.walker.columns.words).enumerate() {
            self.chosen.push((column, value));
            let bit = self.walker.columns.first_bit[column] + value;
            if union[bit / 64] >> (bit % 64) & 1 == 1 || self.is_feasible()? {
                self.finish(union, column + 1)?;
            }
            self.chosen.pop();
        }
        Ok(())
    }

    /// For each value of a column, the union of the rows that hold it, from that column on.
    fn unions(&self, rows: &[Held<'_>], column: Option<usize>) -> Box<[u64]> {
        let columns = &self.walker.columns;
        let words = columns.words;
        let (size, first) = column.map_or((1, 0), |c| (columns.size(c), columns.first_bit[c] / 64));
        let mut unions: Box<[u64]> = vec![0; size * words].into();
        // Indexed by hand, as iterators are slow at opt-level 0.
        let mut at = 0;
        while at < rows.len() {
            let Held { cells, bits, .. } = rows[at];
            let start = if let Some(column) = column { cells[column] * words } else { 0 };
            let mut word = first;
            while word < words {
                unions[start + word] |= bits[word];
                word += 1;
            }
            at += 1;
        }
        unions
    }

    /// Counts the combinations that end in a column at or after `from`.
    fn finish(&mut self, union: &[u64], from: usize) -> Result<(), Error> {
        let admitted = if self.is_plain { None } else { Some(self.admitted()) };
        let first = self.walker.columns.first_bit[from];
        let (mut word, mut later) = (first / 64, u64::MAX << (first % 64));
        while word < union.len() {
            let wanted = later
                & if let Some(admitted) = &admitted { admitted[word] } else { self.wanted[word] };
            self.feasible += (wanted & union[word]).count_ones() as u64;
            let mut absent = wanted & !union[word];
            while absent != 0 && self.wants_absent {
                let bit = word * 64 + absent.trailing_zeros() as usize;
                self.chosen.push(self.walker.columns.cell_of_bit[bit]);
                self.note_absent()?;
                self.chosen.pop();
                absent &= absent - 1;
            }
            (word, later) = (word + 1, u64::MAX);
        }
        Ok(())
    }

    /// Tells the watcher which of the combinations that `finish` counts earn these rows credit.
    fn show_held(&mut self, rows: &[Held<'_>], union: &[u64], from: usize) -> Result<(), Error> {
        let mut ends = if self.is_plain { self.wanted.clone() } else { self.admitted() };
        let first = self.walker.columns.first_bit[from];
        ends[..first / 64].fill(0);
        ends[first / 64] &= u64::MAX << (first % 64);
        ends.iter_mut().zip(union).for_each(|(ends, held)| *ends &= held);
        if self.stages.len() > 1 {
            for bit in ones(&ends.clone()) {
                self.chosen.push(self.walker.columns.cell_of_bit[bit]);
                ends[bit / 64] &= !(u64::from(self.is_for_earlier_stage()?) << (bit % 64));
                self.chosen.pop();
            }
        }
        let count: u32 = ends.iter().map(|word| word.count_ones()).sum();
        self.walker
            .spend(150 + (rows.len() * (6 + 2 * ends.len())) as u64 + 4 * u64::from(count))?;
        self.show(|watcher, stem| watcher.held(stem, &ends, rows));
        Ok(())
    }

    /// Shows the watcher the chosen cells, with the family's invalid value.
    fn show(&mut self, show: impl FnOnce(&mut dyn Watcher, &[(usize, usize)])) {
        let Some(watcher) = &mut self.walker.watcher else { return };
        let length = self.chosen.len();
        self.chosen.extend(self.invalid);
        show(*watcher, &self.chosen);
        self.chosen.truncate(length);
    }

    /// The values that may end a combination which this layer is the first to count.
    fn admitted(&self) -> Box<[u64]> {
        let spans = |layer: &Layer, column| {
            self.columns_with(column).all(|own| layer.columns.binary_search(&own).is_ok())
                && layer.admits(self.columns_with(column))
        };
        self.walker.columns.all_bits(self.layer.columns.iter().copied().filter(|&column| {
            self.layer.admits(self.columns_with(column))
                && !self.overlaps.iter().any(|other| spans(other, column))
        }))
    }

    fn columns_with(&self, column: usize) -> impl Iterator<Item = usize> + Clone {
        self.chosen.iter().map(|cell| cell.0).chain([column])
    }

    fn is_feasible(&mut self) -> Result<bool, Error> {
        let space = &mut self.stages[self.stages.len() - 1].space;
        if !self.is_watched {
            return Ok(space.allows(&self.chosen)?);
        }
        let before = space.work();
        let is_feasible = space.allows(&self.chosen)?;
        let clusters = self.chosen.iter().filter_map(|cell| space.cluster_of(cell.0));
        let is_linked = clusters
            .clone()
            .enumerate()
            .any(|(at, own)| clusters.clone().take(at).any(|c| c == own));
        let look_up = if is_linked { STEPS_TO_LOOK_UP } else { 0 };
        self.walker.spend(STEPS_TO_ASK + look_up + STEPS_OF_WORK * (space.work() - before))?;
        Ok(is_feasible)
    }

    /// Whether the stage before could hold the chosen cells, and so answers for them.
    fn is_for_earlier_stage(&mut self) -> Result<bool, TooHard> {
        match self.stages {
            [.., before, _] => before.space.allows(&self.chosen),
            _ => Ok(false),
        }
    }

    /// No row of the stage holds the chosen cells.
    fn note_absent(&mut self) -> Result<(), Error> {
        if !self.is_feasible()? {
            if self.is_watched {
                self.show(|watcher, cells| watcher.infeasible(cells));
            }
            return Ok(());
        }
        self.feasible += 1;
        if self.is_for_earlier_stage()? {
            return Ok(());
        }
        self.walker.missing_count += 1;
        if self.layer.strength > limits::STRENGTH {
            // Each combination of such a layer is a row, and no other limit bounds their number.
            limits::check_rows(self.walker.missing_count as usize, self.layer.strength, None)?;
        }
        self.show(|watcher, cells| watcher.missing(cells));
        if self.walker.missing.len() < MOST_LISTED {
            let mut combination: Combination =
                self.chosen.iter().copied().chain(self.invalid).collect();
            combination.sort_unstable();
            self.walker.missing.push(combination);
        }
        Ok(())
    }
}
