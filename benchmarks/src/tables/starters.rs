//! Chooses which groups and how many starter vectors to try, and shares the work among them.

use anyhow::{Result, ensure};
use fastrand::Rng;
use pairwise_core::internal::tables::{Starter, Symmetry, starter_covers};
use pairwise_core::{Model, Options, Strength, generate};

use super::starter_search::{Orbits, Vectors, anneal};
use super::table::{Entry, Size, Table};
use super::{Goal, MOST_TRACKED, choose};

/// More vectors than this gain too little from their symmetry to earn a place in the table.
const MOST_VECTORS: usize = 48;
const MOST_SHORT_VECTORS: usize = 8;

impl Entry for Starter {
    const MODULE: &str = "starters";

    fn size(&self) -> Size {
        let Self { strength, symbols, columns, .. } = *self;
        Size { strength, symbols, columns, rows: self.rows(columns) }
    }

    fn covers(&self) -> bool {
        starter_covers(self, self.columns)
    }

    fn source(&self) -> (String, &str) {
        let Self { strength, symbols, columns, fixed, symmetry, cycle, images, vectors } = self;
        let group = format!("{fixed}, {symmetry:?}, {cycle}");
        (format!("starter({strength}, {symbols}, {columns}, {group}, {images}"), vectors)
    }

    /// Takes the widest first, as what it finds there raises the bar for the rest.
    fn extend(table: &mut Table<Self>, goal: &Goal<'_>, random: &mut Rng) -> Result<()> {
        let Goal { strength, symbols, ref columns, shared, work } = *goal;
        ensure!(shared.is_empty(), "--shared is for hash families");
        let codes = (symbols as u64).pow(strength as u32);
        let combinations = choose(*columns.end(), strength).saturating_mul(codes);
        ensure!(combinations <= MOST_TRACKED, "give fewer columns or symbols");
        for columns in columns.clone().rev() {
            let known = table.known_rows(strength, symbols, columns);
            let mut rows = known.min(generated_rows(strength, symbols, columns)?) - 1;
            while let Some(found) = within(Size { strength, symbols, columns, rows }, work, random)
            {
                rows = found.size().rows - 1;
                table.insert(found)?;
            }
        }
        Ok(())
    }

    fn rediscover(&self, work: u64, random: &mut Rng) -> Option<Self> {
        let is_short = |word: &&str| {
            word.as_bytes().chunks_exact(self.cycle).all(|run| run.iter().all(|&c| c == run[0]))
        };
        let words = self.vectors.split_ascii_whitespace();
        let short = words.clone().filter(is_short).count();
        let (orbits, vectors) =
            (Orbits::new(*self), Vectors { long: words.count() - short, short });
        // Runs of each length get an equal share, as it is not known which suits the entry.
        let runs = [256, 16, 1].into_iter().flat_map(|runs| vec![work / 3 / runs; runs as usize]);
        let mut found = runs.filter_map(|work| anneal(&orbits, vectors, work, random).ok());
        found.find(|found| found.images <= self.images)
    }
}

/// The rows that normal effort gives today. A starter with more would only mislead the engine.
fn generated_rows(strength: usize, symbols: usize, columns: usize) -> Result<usize> {
    let mut model = Model::new();
    for column in 0..columns {
        model.add_parameter(format!("p{column}"), 0..symbols);
    }
    let options = Options::default().with_strength(Strength::Of(strength));
    Ok(generate(&model, &options)?.rows.len())
}

/// A group, and how many long and short vectors to use with it.
struct Layout {
    form: Starter,
    vectors: Vectors,
    /// The fewest orbits that it has missed.
    missing: usize,
}

/// A starter of at most this size, by successive halving: each round gives the same work to half as
/// many layouts.
fn within(size: Size, work: u64, random: &mut Rng) -> Option<Starter> {
    let mut layouts = layouts(size);
    let rounds = u64::from(layouts.len().max(1).ilog2()) + 1;
    while !layouts.is_empty() {
        let share = work / rounds / layouts.len() as u64;
        for layout in &mut layouts {
            let orbits = Orbits::new(layout.form);
            // Each vector holds one combination in each set of columns.
            let vectors = (layout.vectors.long + layout.vectors.short) as u64;
            if vectors * choose(size.columns, size.strength) + 1 < orbits.count as u64 {
                continue;
            }
            match anneal(&orbits, layout.vectors, share.max(orbits.work()), random) {
                Ok(found) => return Some(found),
                Err(missing) => layout.missing = layout.missing.min(missing),
            }
        }
        layouts.retain(|layout| layout.missing < usize::MAX);
        layouts.sort_by_key(|layout| layout.missing);
        layouts.truncate(layouts.len() / 2);
    }
    None
}

/// For each group, the most long vectors that fit the rows, or one fewer, and short ones for the
/// rows that are left.
fn layouts(Size { strength, symbols, columns, rows }: Size) -> Vec<Layout> {
    let mut layouts = Vec::new();
    for cycle in (1..=columns).filter(|cycle| columns % cycle <= 2) {
        for symmetry in [Symmetry::Rotate, Symmetry::Shift, Symmetry::Twist] {
            let most_fixed = if symmetry == Symmetry::Rotate { 0 } else { symbols / 3 };
            for fixed in 0..=most_fixed {
                let form = Starter {
                    strength,
                    symbols,
                    columns,
                    fixed,
                    symmetry,
                    cycle,
                    images: 0,
                    vectors: "",
                };
                let mut row = vec![0; columns];
                let per_short = form.images_of(row.clone()).len();
                // A mark that is no symbol shows every rotation.
                row[0] = u16::MAX;
                let per_long = form.images_of(row).len();
                let Some(spare) = rows.checked_sub(form.rows(columns)) else { continue };
                let most = spare / per_long;
                for long in (most.saturating_sub(1).max(1)..=most).filter(|&n| n <= MOST_VECTORS) {
                    let short = (spare - long * per_long) / per_short;
                    let vectors = Vectors { long, short: short.min(MOST_SHORT_VECTORS) };
                    layouts.push(Layout { form, vectors, missing: usize::MAX });
                }
            }
        }
    }
    layouts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_a_starter_where_one_exists() {
        let size = Size { strength: 2, symbols: 4, columns: 6, rows: 19 };
        let found = within(size, 2_000_000, &mut Rng::with_seed(0)).unwrap();
        assert!(found.covers() && found.size() == size);
        assert!(within(Size { rows: 16, ..size }, 200_000, &mut Rng::with_seed(0)).is_none());
    }
}
