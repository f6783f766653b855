//! Whether some valid row holds a combination, remembering each witness and each exclusion.

use super::{ATTEMPTS_BEFORE_SOLVER, Leeway, Space, TooHard, Verdict};
use crate::{Row, limits};

/// A combination of cells, as the caller gave it.
type Cells<'a> = &'a [(usize, usize)];

/// Past this many, looking through a cluster's witnesses costs more than repairing one afresh.
const MOST_REPAIRED_WITNESSES: usize = 2_048;

/// Where a valid row of a cluster's columns is to be found.
#[derive(Clone, Copy)]
enum Witness {
    Kept(usize),
    /// In [`Space::scratch`], until the next question.
    Passing,
}

impl Space {
    /// Whether some valid row holds the cells, which are in different columns.
    pub(crate) fn allows(&mut self, cells: Cells<'_>) -> Result<bool, TooHard> {
        // Indexed by hand: this runs for every combination that a suite lacks.
        let (mut at, mut is_linked) = (0, false);
        while at < cells.len() {
            if let Some(cluster) = self.cluster_of[cells[at].0] {
                let class = self.rules.class_of(cells[at].0, cells[at].1);
                if self.repairer.banned[class] {
                    return Ok(false);
                }
                let mut earlier = 0;
                while earlier < at {
                    let (column, value) = cells[earlier];
                    if matches!(self.cluster_of[column], Some(other) if other == cluster) {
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
            for (cluster, part) in self.by_cluster(cells) {
                if part.len() > 1 && self.witness(cluster, &part)?.is_none() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Some valid row that holds the cells, which are in different columns.
    pub(crate) fn row_holding(&mut self, cells: Cells<'_>) -> Result<Option<Row>, TooHard> {
        let mut row = self.sample.clone();
        for (cluster, part) in self.by_cluster(cells) {
            let Some(witness) = self.witness(cluster, &part)? else { return Ok(None) };
            self.load(cluster, witness);
            self.clusters[cluster]
                .columns
                .iter()
                .for_each(|&column| row[column] = self.scratch[column]);
        }
        cells.iter().for_each(|&(column, value)| row[column] = value);
        Ok(Some(row))
    }

    /// Some valid row that holds cells already known to be feasible.
    pub(crate) fn feasible_row(&mut self, cells: Cells<'_>) -> Result<Row, TooHard> {
        Ok(self.row_holding(cells)?.expect("the cells were found feasible before"))
    }

    /// Keeps a valid row as a witness to everything in it.
    pub(crate) fn remember(&mut self, row: &[usize]) {
        for cluster in &mut self.clusters {
            cluster.remember(&self.rules, row, &mut self.holders);
        }
    }

    /// Returns whether there is a valid row.
    pub(super) fn find_sample(&mut self) -> Result<bool, TooHard> {
        let leeway = Leeway::new(&self.unlocked, ATTEMPTS_BEFORE_SOLVER);
        for cluster in &mut self.clusters {
            let row = self.sample.as_mut_slice();
            match self.repairer.force(&self.rules, row, &[], &cluster.columns, &leeway) {
                Verdict::Repaired => {}
                Verdict::Unknown if cluster.solve(&self.rules, &[], row)? => {}
                _ => return Ok(false),
            }
            cluster.remember(&self.rules, row, &mut self.holders);
        }
        Ok(true)
    }

    pub(super) fn find_live_values(&mut self) -> Result<(), TooHard> {
        for column in 0..self.sizes().len() {
            let mut live = Vec::with_capacity(self.sizes()[column]);
            let cluster = self.cluster_of[column];
            for value in 0..self.sizes()[column] {
                match cluster {
                    Some(cluster) if self.witness(cluster, &[(column, value)])?.is_none() => {}
                    _ => live.push(value),
                }
            }
            self.live.push(live);
        }
        Ok(())
    }

    fn by_cluster(&self, cells: Cells<'_>) -> Vec<(usize, Vec<(usize, usize)>)> {
        let mut parts: Vec<(usize, Vec<_>)> = Vec::new();
        for &cell in cells {
            let Some(cluster) = self.cluster_of[cell.0] else { continue };
            match parts.iter_mut().rfind(|part| part.0 == cluster) {
                Some(part) => part.1.push(cell),
                None => parts.push((cluster, vec![cell])),
            }
        }
        parts
    }

    /// A witness that holds the classes of cells in one cluster, found now if none is known.
    fn witness(&mut self, cluster: usize, cells: Cells<'_>) -> Result<Option<Witness>, TooHard> {
        let mut classes: Vec<usize> =
            cells.iter().map(|&(c, v)| self.rules.class_of(c, v)).collect();
        if let Some(known) = self.known_witness(cluster, &classes) {
            return Ok(Some(Witness::Kept(known)));
        }
        classes.sort_unstable();
        if self.is_excluded(cluster, &classes) {
            return Ok(None);
        }
        // Settling the smaller combinations first keeps exclusions minimal, and so widely useful.
        let mut nearby = Witness::Kept(self.random.below(self.clusters[cluster].witness_count));
        if (2..=limits::STRENGTH).contains(&cells.len()) {
            for left_out in 0..cells.len() {
                let smaller = [&cells[..left_out], &cells[left_out + 1..]].concat();
                let Some(witness) = self.witness(cluster, &smaller)? else { return Ok(None) };
                nearby = witness;
            }
        }
        self.load(cluster, nearby);
        let leeway = Leeway::new(&self.unlocked, ATTEMPTS_BEFORE_SOLVER);
        let verdict = self.repairer.force(&self.rules, &mut self.scratch, cells, &[], &leeway);
        let exists = match verdict {
            Verdict::Unknown => self.ask_solver(cluster, cells)?,
            _ => verdict == Verdict::Repaired,
        };
        if !exists {
            self.exclude(cluster, classes);
            return Ok(None);
        }
        let own = &mut self.clusters[cluster];
        if verdict == Verdict::Unknown || own.witness_count < MOST_REPAIRED_WITNESSES {
            own.remember(&self.rules, &self.scratch, &mut self.holders);
        }
        Ok(Some(Witness::Passing))
    }

    /// Puts a witness in the scratch row.
    fn load(&mut self, cluster: usize, witness: Witness) {
        if let Witness::Kept(index) = witness {
            self.clusters[cluster].copy_witness(index, &mut self.scratch);
        }
    }

    fn ask_solver(&mut self, cluster: usize, cells: Cells<'_>) -> Result<bool, TooHard> {
        self.repairer.work += 200 + 20 * self.clusters[cluster].columns.len() as u64;
        let exists = self.clusters[cluster].solve(&self.rules, cells, &mut self.scratch)?;
        if let (false, &[_, cell]) = (exists, cells) {
            self.settle_partners(cluster, cell)?;
        }
        Ok(exists)
    }

    /// Finds every value that clashes with `cell`. A clash that only the solver sees comes from a
    /// long chain of rules, which excludes many more; one query then proves them all.
    fn settle_partners(&mut self, cluster: usize, cell: (usize, usize)) -> Result<(), TooHard> {
        let own = self.rules.class_of(cell.0, cell.1);
        let columns = self.clusters[cluster].columns.iter().filter(|&&column| column != cell.0);
        let mut open: Vec<(usize, usize)> =
            columns.flat_map(|&c| (0..self.sizes()[c]).map(move |v| (c, v))).collect();
        loop {
            open.retain(|&(column, value)| {
                let class = self.rules.class_of(column, value);
                class == self.rules.first_literal[column] + value
                    && !self.is_clash(own, class)
                    && self.known_witness(cluster, &[own, class]).is_none()
            });
            if !self.clusters[cluster].solve_any(&self.rules, cell, &open, &mut self.scratch)? {
                break;
            }
            self.clusters[cluster].remember(&self.rules, &self.scratch, &mut self.holders);
        }
        for (column, value) in open {
            self.exclude(cluster, vec![own, self.rules.class_of(column, value)]);
        }
        Ok(())
    }

    /// One of the known witnesses that hold all the classes, picked at random.
    fn known_witness(&mut self, cluster: usize, classes: &[usize]) -> Option<usize> {
        let words = self.clusters[cluster].witness_count.div_ceil(64);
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

    fn is_excluded(&self, cluster: usize, classes: &[usize]) -> bool {
        match *classes {
            [only] => self.repairer.banned[only],
            [first, second] => self.is_clash(first, second),
            _ => self.clusters[cluster].exclusions.contains(classes),
        }
    }

    #[inline(always)]
    fn is_clash(&self, first: usize, second: usize) -> bool {
        let clashes = self.clashes[first].as_slice();
        second / 64 < clashes.len() && clashes[second / 64] >> (second % 64) & 1 == 1
    }

    fn exclude(&mut self, cluster: usize, classes: Vec<usize>) {
        match *classes {
            [only] => self.repairer.banned[only] = true,
            [first, second] => {
                for (class, other) in [(first, second), (second, first)] {
                    let clashes = &mut self.clashes[class];
                    clashes.resize(clashes.len().max(other / 64 + 1), 0);
                    clashes[other / 64] |= 1 << (other % 64);
                }
            }
            _ => drop(self.clusters[cluster].exclusions.insert(classes)),
        }
    }
}
