//! Measures rows against a model. Every generated suite passes through here, so it shares nothing
//! with the search: it runs the constraints as written, and counts combinations afresh.

use crate::layer::Layer;
use crate::random::Random;
use crate::space::TooHard;
use crate::stage::{Family, Stage};
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, Strength, engine, limits, stage};

/// How many of the missing combinations a [`Coverage`] lists.
const MOST_LISTED: usize = 10_000;

/// What some rows hold of a model's feasible combinations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many combinations some valid row could hold.
    pub feasible: u64,
    /// How many of those the valid rows do hold.
    pub covered: u64,
    /// The first 10,000 of the rest.
    pub missing: Vec<Combination>,
    /// Each rule that a row breaks. Such a row covers nothing.
    pub violations: Vec<Violation>,
}

/// A row that is not valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The row's index.
    pub row: usize,
    /// The index of the constraint that it breaks, or `None` if it holds two invalid values.
    pub constraint: Option<usize>,
}

impl Coverage {
    /// Whether every row is valid and every feasible combination is covered.
    pub fn is_complete(&self) -> bool {
        self.violations.is_empty() && self.covered == self.feasible
    }
}

/// Measures any rows against a model.
///
/// # Errors
///
/// When the model is faulty or past a limit, or a row does not have one value for each parameter.
pub fn measure(model: &Model, rows: &[Row], strength: Strength) -> Result<Coverage, Error> {
    let (layers, mut families) = stage::prepare(model, strength, &mut Random::new(0))?;
    let sizes = model.sizes();
    let fits =
        |row: &Row| row.len() == sizes.len() && row.iter().zip(&sizes).all(|(v, size)| v < size);
    if let Some(index) = rows.iter().position(|row| !fits(row)) {
        let message = format!("row {} does not have one value for each parameter", index + 1);
        return Err(Diagnostic::new(Kind::Rows, message).into());
    }
    count(model, &mut families, &layers, rows)
}

pub(crate) fn count(
    model: &Model,
    families: &mut [Family],
    layers: &[Layer],
    rows: &[Row],
) -> Result<Coverage, Error> {
    let mut coverage = Coverage::default();
    let valid = valid_rows(model, rows, &mut coverage.violations);
    let columns = Columns::new(&model.sizes());
    let mut missing_count = 0;
    for family in families {
        let layers = family.share_of(layers);
        for last in 0..family.stages.len() {
            let own = valid.iter().filter(|row| family.stages[last].includes(row));
            let bits: Vec<(&[usize], Box<[u64]>)> =
                own.map(|&row| (row, columns.bits(row))).collect();
            let rows: Vec<Held<'_>> =
                bits.iter().map(|(cells, bits)| Held { cells, bits }).collect();
            let is_final = last + 1 == family.stages.len();
            for layer in &layers {
                let mut walk = Walk {
                    columns: &columns,
                    layer,
                    wanted: columns.all_bits(layer.columns.iter().copied()),
                    stages: &mut family.stages[..=last],
                    invalid: family.invalid,
                    chosen: Vec::new(),
                    feasible: 0,
                    missing_count: &mut missing_count,
                    missing: &mut coverage.missing,
                };
                walk.start(&rows)?;
                coverage.feasible += if is_final { walk.feasible } else { 0 };
            }
        }
    }
    coverage.covered = coverage.feasible - missing_count;
    Ok(coverage)
}

fn valid_rows<'r>(
    model: &Model,
    rows: &'r [Row],
    violations: &mut Vec<Violation>,
) -> Vec<&'r [usize]> {
    let invalid: Vec<(usize, usize)> = model.invalid_values().collect();
    let mut valid = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let before = violations.len();
        for (index, constraint) in model.constraints.iter().enumerate() {
            if !constraint.holds(cells) {
                violations.push(Violation { row, constraint: Some(index) });
            }
        }
        if invalid.iter().filter(|&&(parameter, value)| cells[parameter] == value).count() > 1 {
            violations.push(Violation { row, constraint: None });
        }
        if violations.len() == before {
            valid.push(cells.as_slice());
        }
    }
    valid
}

/// Gives each value of each column a bit.
struct Columns {
    first_bit: Box<[usize]>,
    cell_of_bit: Box<[(usize, usize)]>,
    words: usize,
}

impl Columns {
    fn new(sizes: &[usize]) -> Self {
        let (mut first_bit, mut cells) = (vec![0], Vec::new());
        for (column, &size) in sizes.iter().enumerate() {
            cells.extend((0..size).map(|value| (column, value)));
            first_bit.push(cells.len());
        }
        Self {
            first_bit: first_bit.into(),
            words: cells.len().div_ceil(64),
            cell_of_bit: cells.into(),
        }
    }

    fn size(&self, column: usize) -> usize {
        self.first_bit[column + 1] - self.first_bit[column]
    }

    fn bits(&self, row: &[usize]) -> Box<[u64]> {
        let mut bits: Box<[u64]> = vec![0; self.words].into();
        let mut column = 0;
        while column < row.len() {
            let bit = self.first_bit[column] + row[column];
            bits[bit / 64] |= 1 << (bit % 64);
            column += 1;
        }
        bits
    }

    fn all_bits(&self, columns: impl Iterator<Item = usize>) -> Box<[u64]> {
        let mut bits = vec![0; self.words];
        for bit in columns.flat_map(|column| self.first_bit[column]..self.first_bit[column + 1]) {
            bits[bit / 64] |= 1 << (bit % 64);
        }
        bits.into()
    }
}

#[derive(Clone, Copy)]
struct Held<'r> {
    cells: &'r [usize],
    bits: &'r [u64],
}

/// Walks one layer's combinations in order. The last cell of each is settled a word at a time, from
/// the union of the rows that hold the others.
struct Walk<'w> {
    columns: &'w Columns,
    layer: &'w Layer,
    wanted: Box<[u64]>,
    /// The stage in hand is the last.
    stages: &'w mut [Stage],
    invalid: Option<(usize, usize)>,
    chosen: Combination,
    feasible: u64,
    missing_count: &'w mut u64,
    missing: &'w mut Vec<Combination>,
}

impl Walk<'_> {
    fn start(&mut self, rows: &[Held<'_>]) -> Result<(), Error> {
        if self.layer.strength > limits::STRENGTH {
            let space = &self.stages[self.stages.len() - 1].space;
            engine::refuse_past_limit(engine::fewest_rows(space, self.layer), self.layer.strength)?;
        }
        match self.layer.strength {
            0 if rows.is_empty() => self.note_absent(),
            0 => {
                self.feasible += 1;
                Ok(())
            }
            1 => self.finish(&self.unions(rows, None), 0),
            _ => self.extend(rows, 0),
        }
    }

    /// Chooses the next cell from the columns at `from` and later. `rows` hold the chosen cells.
    fn extend(&mut self, rows: &[Held<'_>], from: usize) -> Result<(), Error> {
        let left = self.layer.strength - self.chosen.len();
        for position in from..=self.layer.columns.len() - left {
            let column = self.layer.columns[position];
            if !self.admits(column) {
                continue;
            }
            if left == 2 {
                let unions = self.unions(rows, Some(column));
                for (value, union) in unions.chunks(self.columns.words).enumerate() {
                    self.chosen.push((column, value));
                    let bit = self.columns.first_bit[column] + value;
                    if union[bit / 64] >> (bit % 64) & 1 == 1 || self.is_feasible()? {
                        self.finish(union, column + 1)?;
                    }
                    self.chosen.pop();
                }
                continue;
            }
            let mut by_value = vec![Vec::new(); self.columns.size(column)];
            rows.iter().for_each(|&row| by_value[row.cells[column]].push(row));
            for (value, rows) in by_value.iter().enumerate() {
                self.chosen.push((column, value));
                if !rows.is_empty() || self.is_feasible()? {
                    self.extend(rows, position + 1)?;
                }
                self.chosen.pop();
            }
        }
        Ok(())
    }

    /// For each value of a column, the union of the rows that hold it, from that column on.
    fn unions(&self, rows: &[Held<'_>], column: Option<usize>) -> Box<[u64]> {
        let words = self.columns.words;
        let (size, first) =
            column.map_or((1, 0), |c| (self.columns.size(c), self.columns.first_bit[c] / 64));
        let mut unions: Box<[u64]> = vec![0; size * words].into();
        // Indexed by hand, as iterators are slow at opt-level 0.
        let mut at = 0;
        while at < rows.len() {
            let Held { cells, bits } = rows[at];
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
        let admitted = (!self.layer.caps.is_empty()).then(|| {
            self.columns.all_bits(self.layer.columns.iter().copied().filter(|&c| self.admits(c)))
        });
        let first = self.columns.first_bit[from];
        let (mut word, mut later) = (first / 64, u64::MAX << (first % 64));
        while word < union.len() {
            let wanted = later
                & if let Some(admitted) = &admitted { admitted[word] } else { self.wanted[word] };
            self.feasible += (wanted & union[word]).count_ones() as u64;
            let mut absent = wanted & !union[word];
            while absent != 0 {
                self.chosen
                    .push(self.columns.cell_of_bit[word * 64 + absent.trailing_zeros() as usize]);
                self.note_absent()?;
                self.chosen.pop();
                absent &= absent - 1;
            }
            (word, later) = (word + 1, u64::MAX);
        }
        Ok(())
    }

    fn admits(&self, column: usize) -> bool {
        self.layer.caps.is_empty()
            || self.layer.admits(self.chosen.iter().map(|cell| cell.0).chain([column]))
    }

    fn is_feasible(&mut self) -> Result<bool, TooHard> {
        self.stages[self.stages.len() - 1].space.allows(&self.chosen)
    }

    /// No row of the stage holds the chosen cells.
    fn note_absent(&mut self) -> Result<(), Error> {
        if !self.is_feasible()? {
            return Ok(());
        }
        self.feasible += 1;
        // If the stage before could hold them, it has reported them.
        if let [.., before, _] = self.stages
            && before.space.allows(&self.chosen)?
        {
            return Ok(());
        }
        *self.missing_count += 1;
        if self.layer.strength > limits::STRENGTH {
            // Each combination of such a layer is a row, and no other limit bounds their number.
            engine::refuse_past_limit(*self.missing_count as usize, self.layer.strength)?;
        }
        if self.missing.len() < MOST_LISTED {
            let mut combination: Combination =
                self.chosen.iter().copied().chain(self.invalid).collect();
            combination.sort_unstable();
            self.missing.push(combination);
        }
        Ok(())
    }
}
