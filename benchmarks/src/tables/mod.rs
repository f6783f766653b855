//! Verifies the core's tables of starter vectors and hash families, and searches for more entries.
//!
//! A search's budget counts work, not time, so the same tables and options find the same entries.

mod automorphism;
mod hash_families;
mod hash_search;
mod starter_search;
mod starters;
mod table;

use anyhow::{Result, ensure};
use fastrand::Rng;
use pairwise_core::internal::tables::{HASH_FAMILIES, STARTERS};

use table::{Entry, Table};

#[derive(clap::Args)]
pub struct Arguments {
    /// Search for arrays with fewer rows than today's, and write them into this table
    #[arg(long, requires_all = ["strength", "symbols", "columns"])]
    extend: Option<Kind>,
    /// Search afresh for each entry of this table, and say which are reached. Writes nothing
    #[arg(long, conflicts_with = "extend")]
    rediscover: Option<Kind>,
    /// Only this strength
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=6))]
    strength: Option<u8>,
    /// Only these numbers of symbols, such as 3,4,5
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u8).range(2..=36))]
    symbols: Vec<u8>,
    /// The columns to extend, such as 12 or 7-20
    #[arg(long, value_parser = parse_range, requires = "extend")]
    columns: Option<Columns>,
    /// Search only for hash families whose blocks each share this many coordinates with the block
    /// before, such as 0,3,0
    #[arg(long, value_delimiter = ',', requires = "extend")]
    shared: Vec<usize>,
    /// The work to spend on one entry before giving up, in millions of steps
    #[arg(long, default_value = "100")]
    work: u32,
    #[arg(long, default_value = "0")]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Starters,
    HashFamilies,
}

type Columns = std::ops::RangeInclusive<usize>;

/// Where to extend a table.
pub struct Goal<'a> {
    strength: usize,
    symbols: usize,
    columns: Columns,
    shared: &'a [usize],
    work: u64,
}

fn parse_range(text: &str) -> Result<Columns> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let (least, most) = (least.parse()?, most.parse()?);
    ensure!(least <= most && most <= 250, "give the least first, and at most 250");
    Ok(least..=most)
}

/// The most sets of columns, or combinations, that a search keeps in memory.
const MOST_TRACKED: u64 = 50_000_000;

/// The number of ways to choose `size` of `columns`.
fn choose(columns: usize, size: usize) -> u64 {
    (0..size as u64).fold(1, |ways, i| ways * (columns as u64).saturating_sub(i) / (i + 1))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    match arguments.extend.or(arguments.rediscover) {
        Some(Kind::Starters) => search(Table::new(STARTERS), arguments),
        Some(Kind::HashFamilies) => search(Table::new(HASH_FAMILIES), arguments),
        None => {
            Table::new(STARTERS).verify(&|entry| arguments.selects(entry))?;
            Table::new(HASH_FAMILIES).verify(&|entry| arguments.selects(entry))
        }
    }
}

fn search<E: Entry>(mut table: Table<E>, arguments: &Arguments) -> Result<()> {
    table.verify(&|entry| arguments.selects(entry))?;
    let work = u64::from(arguments.work) * 1_000_000;
    let random = || Rng::with_seed(arguments.seed);
    if let (Some(strength), Some(columns)) = (arguments.strength, &arguments.columns) {
        let strength = usize::from(strength);
        ensure!(
            *columns.start() > strength + 1,
            "arrays of under {} columns are known",
            strength + 2
        );
        for &symbols in &arguments.symbols {
            let (symbols, columns) = (usize::from(symbols), columns.clone());
            let goal = Goal { strength, symbols, columns, shared: &arguments.shared, work };
            E::extend(&mut table, &goal, &mut random())?;
        }
        return Ok(());
    }
    let (mut tried, mut reached) = (0, 0);
    for entry in table.entries().iter().filter(|entry| arguments.selects(*entry)) {
        let is_reached = entry.rediscover(work, &mut random()).is_some_and(|found| found.covers());
        println!("{} {}", if is_reached { "reached" } else { "missed " }, entry.size());
        (tried, reached) = (tried + 1, reached + usize::from(is_reached));
    }
    println!("reached {reached} of {tried}");
    Ok(())
}

impl Arguments {
    fn selects(&self, entry: &impl Entry) -> bool {
        let size = entry.size();
        self.strength.is_none_or(|strength| usize::from(strength) == size.strength)
            && (self.symbols.is_empty() || self.symbols.contains(&(size.symbols as u8)))
    }
}
