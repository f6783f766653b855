//! Whether some valid row holds a combination, remembering each answer.
//!
//! A "yes" is kept as a *witness*, a valid row of one component's columns. A "no" is kept as an
//! *exclusion*, a set of classes that no valid row holds. An exclusion of two is a *clash*.

use super::{ATTEMPTS_BEFORE_SAT, Repair, RepairOptions, Solver, TooHard};
use crate::bits;
use crate::cell::Cell;
use crate::{Row, limits};

/// Past this many, looking through a component's witnesses costs more than repairing one afresh.
const MOST_REPAIRED_WITNESSES: usize = 2_048;

/// In a component of more columns, a witness for every value would take too long to copy.
const WIDEST_WITNESSED: usize = 300;

/// A value that a repair cannot place in this many changes is likely in no valid row.
const ATTEMPTS_FOR_A_VALUE: usize = 15;

/// Where a valid row of a component's columns is to be found.
#[derive(Clone, Copy)]
enum Witness {
    /// Among the component's witnesses, at this index.
    Kept(usize),
    /// In [`Solver::scratch`], until the next question.
    Scratch,
}

impl Solver {
    /// Whether some valid row holds the cells.
    pub(crate) fn allows(&mut self, cells: &[Cell]) -> Result<bool, TooHard> {
        // Indexed by hand: this runs for every combination that a suite lacks.
        let (mut at, mut is_linked) = (0, cells.len() > limits::STRENGTH);
        while at < cells.len() {
            if let Some(component) = self.component_of[cells[at].column] {
                let class = self.rules.class_of(cells[at].column, cells[at].value);
                if self.repairer.banned[class] {
                    return Ok(false);
                }
                // Looking at every two cells of a whole row would take longer than it saves.
                let mut earlier = if cells.len() > limits::STRENGTH { at } else { 0 };
                while earlier < at {
                    let Cell { column, value } = cells[earlier];
                    if matches!(self.component_of[column], Some(other) if other == component) {
                        is_linked = true;
                        if self.is_clash(class, self.rules.class_of(column, value)) {
                            return Ok(false);
                        }
                    }
                    earlier += 1;
                }
            }
            at += 1;
        }
        if is_linked {
            for (component, part) in self.by_component(cells) {
                if part.len() > 1 && self.witness(component, &part)?.is_none() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether two cells of one component are both in a known witness.
    pub(super) fn is_witnessed(&mut self, cells: &[Cell]) -> bool {
        let &[first, second] = cells else { return false };
        let Some(component) = self.component_of[first.column] else { return false };
        let classes = [first, second].map(|cell| self.rules.class_of(cell.column, cell.value));
        self.component_of[second.column] == Some(component)
            && self.known_witness(component, &classes).is_some()
    }

    /// Some valid row that holds the cells.
    pub(crate) fn row_holding(&mut self, cells: &[Cell]) -> Result<Option<Row>, TooHard> {
        let mut row = self.sample.clone();
        for (component, part) in self.by_component(cells) {
            let Some(witness) = self.witness(component, &part)? else { return Ok(None) };
            self.load(component, witness);
            self.components[component]
                .columns
                .iter()
                .for_each(|&column| row[column] = self.scratch[column]);
        }
        Cell::write(cells, &mut row);
        Ok(Some(row))
    }

    /// Some valid row that holds cells already known to be feasible.
    pub(crate) fn feasible_row(&mut self, cells: &[Cell]) -> Result<Row, TooHard> {
        Ok(self.row_holding(cells)?.expect("the cells were found feasible before"))
    }

    /// Keeps a valid row as a witness to everything in it.
    pub(crate) fn remember(&mut self, row: &[usize]) {
        for component in &mut self.components {
            component.remember(&self.rules, row, &mut self.holders);
        }
    }

    /// Returns whether there is a valid row.
    pub(super) fn find_sample(&mut self) -> Result<bool, TooHard> {
        let options = RepairOptions::new(&self.unlocked, ATTEMPTS_BEFORE_SAT);
        for component in &mut self.components {
            let row = self.sample.as_mut_slice();
            match self.repairer.force(&self.rules, row, &[], &component.columns, &options) {
                Repair::Done => {}
                Repair::Unknown if component.solve(&self.rules, &[], row)? => {}
                _ => return Ok(false),
            }
            component.remember(&self.rules, row, &mut self.holders);
        }
        Ok(true)
    }

    pub(super) fn find_live_values(&mut self) -> Result<(), TooHard> {
        let (mut row, mut is_met) = (self.sample.clone(), vec![false; self.rules.class.len()]);
        for column in 0..self.sizes().len() {
            let mut live = Vec::with_capacity(self.sizes()[column]);
            for value in 0..self.sizes()[column] {
                if self.is_live(Cell { column, value }, &mut row, &mut is_met)? {
                    live.push(value);
                }
            }
            self.live.push(live);
        }
        Ok(())
    }

    /// `row` is valid, and may change to another valid row. `is_met` has the classes that it has held.
    fn is_live(
        &mut self,
        cell: Cell,
        row: &mut [usize],
        is_met: &mut [bool],
    ) -> Result<bool, TooHard> {
        let Some(component) = self.component_of[cell.column] else { return Ok(true) };
        if self.components[component].columns.len() <= WIDEST_WITNESSED {
            return Ok(self.witness(component, &[cell])?.is_some());
        }
        let class = self.rules.class_of(cell.column, cell.value);
        if is_met[class] || !self.holders[class].is_empty() {
            return Ok(true);
        }
        let component = &mut self.components[component];
        let options = RepairOptions::new(&self.unlocked, ATTEMPTS_FOR_A_VALUE);
        let mut repair = Repair::Impossible;
        if component.is_plausible(&self.rules, cell) {
            repair = self.repairer.force(&self.rules, row, &[cell], &[], &options);
        }
        match repair {
            Repair::Done => {
                for &Cell { column, .. } in self.repairer.replaced() {
                    is_met[self.rules.class_of(column, row[column])] = true;
                }
            }
            Repair::Unknown if component.solve(&self.rules, &[cell], row)? => {
                component
                    .columns
                    .iter()
                    .for_each(|&c| is_met[self.rules.class_of(c, row[c])] = true);
            }
            _ => self.repairer.banned[class] = true,
        }
        Ok(!self.repairer.banned[class])
    }

    fn by_component(&self, cells: &[Cell]) -> Vec<(usize, Vec<Cell>)> {
        let mut parts: Vec<(usize, Vec<_>)> = Vec::new();
        for &cell in cells {
            let Some(component) = self.component_of[cell.column] else { continue };
            match parts.iter_mut().rfind(|part| part.0 == component) {
                Some(part) => part.1.push(cell),
                None => parts.push((component, vec![cell])),
            }
        }
        parts
    }

    /// A witness that holds the classes of cells in one component, found now if none is known.
    fn witness(&mut self, component: usize, cells: &[Cell]) -> Result<Option<Witness>, TooHard> {
        let mut classes: Vec<usize> =
            cells.iter().map(|cell| self.rules.class_of(cell.column, cell.value)).collect();
        if let Some(known) = self.known_witness(component, &classes) {
            return Ok(Some(Witness::Kept(known)));
        }
        classes.sort_unstable();
        if self.is_excluded(component, &classes) {
            return Ok(None);
        }
        // Settling the smaller combinations first keeps exclusions minimal, and so widely useful.
        let mut nearby = Witness::Kept(self.random.below(self.components[component].witness_count));
        if (2..=limits::STRENGTH).contains(&cells.len()) {
            for left_out in 0..cells.len() {
                let smaller = [&cells[..left_out], &cells[left_out + 1..]].concat();
                let Some(witness) = self.witness(component, &smaller)? else { return Ok(None) };
                nearby = witness;
            }
        }
        self.load(component, nearby);
        // Trying each value of one column is cheaper than a query, however many they are.
        let attempts = ATTEMPTS_BEFORE_SAT.max(self.components[component].most_values);
        let options = RepairOptions::new(&self.unlocked, attempts);
        let repair = self.repairer.force(&self.rules, &mut self.scratch, cells, &[], &options);
        let exists = match repair {
            Repair::Unknown => self.ask_sat(component, cells)?,
            _ => repair == Repair::Done,
        };
        if !exists {
            self.exclude(component, classes);
            return Ok(None);
        }
        let component = &mut self.components[component];
        if repair == Repair::Unknown || component.witness_count < MOST_REPAIRED_WITNESSES {
            component.remember(&self.rules, &self.scratch, &mut self.holders);
        }
        Ok(Some(Witness::Scratch))
    }

    /// Puts a witness in the scratch row.
    fn load(&mut self, component: usize, witness: Witness) {
        if let Witness::Kept(index) = witness {
            self.components[component].copy_witness(index, &mut self.scratch);
            self.repairer.work += self.components[component].columns.len() as u64 / 2;
        }
    }

    fn ask_sat(&mut self, component: usize, cells: &[Cell]) -> Result<bool, TooHard> {
        self.repairer.work += 200 + 20 * self.components[component].columns.len() as u64;
        let exists = self.components[component].solve(&self.rules, cells, &mut self.scratch)?;
        if let (false, &[_, cell]) = (exists, cells) {
            self.settle_partners(component, cell)?;
        }
        Ok(exists)
    }

    /// Finds every value that clashes with `cell`. A clash that only the SAT solver sees comes from a
    /// long chain of rules, which excludes many more; one query then proves them all.
    fn settle_partners(&mut self, component: usize, cell: Cell) -> Result<(), TooHard> {
        let cell_class = self.rules.class_of(cell.column, cell.value);
        let columns =
            self.components[component].columns.iter().filter(|&&column| column != cell.column);
        let mut open: Vec<Cell> =
            columns.flat_map(|&c| (0..self.sizes()[c]).map(move |v| Cell::new(c, v))).collect();
        loop {
            open.retain(|&Cell { column, value }| {
                let class = self.rules.class_of(column, value);
                class == self.rules.numbering.of(column, value)
                    && !self.is_clash(cell_class, class)
                    && self.known_witness(component, &[cell_class, class]).is_none()
            });
            if !self.components[component].solve_any(&self.rules, cell, &open, &mut self.scratch)? {
                break;
            }
            self.components[component].remember(&self.rules, &self.scratch, &mut self.holders);
        }
        for Cell { column, value } in open {
            self.exclude(component, vec![cell_class, self.rules.class_of(column, value)]);
        }
        Ok(())
    }

    /// One of the known witnesses that hold all the classes, picked at random.
    fn known_witness(&mut self, component: usize, classes: &[usize]) -> Option<usize> {
        let words = self.components[component].witness_count.div_ceil(64);
        let (start, turn) = (self.random.below(words), self.random.below(64) as u32);
        let mut step = 0;
        while step < words {
            let word = (start + step) % words;
            let (mut common, mut at) = (u64::MAX, 0);
            while common != 0 && at < classes.len() {
                let holders = self.holders[classes[at]].as_slice();
                common = if word < holders.len() { common & holders[word] } else { 0 };
                at += 1;
            }
            if common != 0 {
                let bit = (common.rotate_right(turn).trailing_zeros() + turn) % 64;
                return Some(word * 64 + bit as usize);
            }
            step += 1;
        }
        None
    }

    fn is_excluded(&self, component: usize, classes: &[usize]) -> bool {
        match *classes {
            [only] => self.repairer.banned[only],
            [first, second] => self.is_clash(first, second),
            _ => self.components[component].exclusions.contains(classes),
        }
    }

    #[inline(always)]
    fn is_clash(&self, first: usize, second: usize) -> bool {
        let clashes = self.clashes[first].as_slice();
        second / 64 < clashes.len() && bits::has(clashes, second)
    }

    fn exclude(&mut self, component: usize, classes: Vec<usize>) {
        match *classes {
            [only] => self.repairer.banned[only] = true,
            [first, second] => {
                for (class, other) in [(first, second), (second, first)] {
                    let clashes = &mut self.clashes[class];
                    clashes.resize(clashes.len().max(other / 64 + 1), 0);
                    bits::set(clashes, other);
                }
            }
            _ => drop(self.components[component].exclusions.insert(classes)),
        }
    }
}

#[cfg(test)]
impl Solver {
    /// Records that two cells share no valid row, whether or not that is so.
    pub(crate) fn plant_clash(&mut self, cells: [Cell; 2]) {
        let classes = cells.map(|cell| self.rules.class_of(cell.column, cell.value));
        self.exclude(0, classes.into());
    }
}
