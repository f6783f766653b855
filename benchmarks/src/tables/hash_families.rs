//! Chooses which hash families to search for, and shares the work among the symmetries.

use anyhow::{Result, ensure};
use fastrand::Rng;
use pairwise_core::internal::tables::{
    Elimination, HashFamily, hash_family_covers, is_prime_power,
};
use pairwise_core::limits;

use super::automorphism::Space;
use super::hash_search::{Draft, Search};
use super::table::{Entry, Size, Table, base_36};
use super::{Columns, Goal, MOST_TRACKED, choose};

/// The search has a bit for each block.
const MOST_BLOCKS: usize = 16;

/// For each block, how many coordinates it shares with the one before.
type Sharing = Vec<usize>;

impl Entry for HashFamily {
    const MODULE: &str = "hash_families";

    fn size(&self) -> Size {
        Size {
            strength: self.strength,
            symbols: self.order,
            columns: self.columns,
            rows: self.rows,
        }
    }

    fn covers(&self) -> bool {
        hash_family_covers(self, self.columns)
    }

    fn source(&self) -> (String, &str) {
        let Self { strength, order, columns, rows, blocks } = self;
        (format!("hash_family({strength}, {order}, {columns}, {rows}"), blocks)
    }

    /// Takes the sharings in ascending order of rows, and makes each as wide as it can.
    fn extend(table: &mut Table<Self>, goal: &Goal<'_>, random: &mut Rng) -> Result<()> {
        let Goal { strength, symbols: order, ref columns, shared, work } = *goal;
        let largest = Elimination::LARGEST_ORDER;
        ensure!(strength > 2, "hash families start at strength 3");
        ensure!(
            is_prime_power(order) && order <= largest,
            "{order} is no prime power up to {largest}"
        );
        ensure!(choose(*columns.end(), strength) <= MOST_TRACKED / 10, "give fewer columns");
        // No model may have more columns of this many symbols.
        let codes = (order as u64).pow(strength as u32);
        let is_allowed =
            |&columns: &usize| choose(columns, strength) * codes <= limits::COMBINATIONS;
        let columns = *columns.start()..=columns.clone().rfind(is_allowed).unwrap_or(0);
        let mut space = Space::new(order, strength);
        ensure!(
            shared.is_empty()
                || (2..=MOST_BLOCKS).contains(&shared.len())
                    && shared[0] == 0
                    && shared.iter().all(|&s| s < strength),
            "--shared takes 2 to {MOST_BLOCKS} numbers below the strength, of which the first is 0"
        );
        for sharing in if shared.is_empty() { sharings(&space) } else { vec![shared.to_vec()] } {
            let rows = rows(&space, &sharing);
            let is_beaten = |&columns: &usize| rows < table.known_rows(strength, order, columns);
            let Some(least) = columns.clone().find(is_beaten) else { break };
            if let Some(found) = widest(&mut space, &sharing, least..=*columns.end(), work, random)
            {
                table.insert(found)?;
            }
        }
        Ok(())
    }

    fn rediscover(&self, work: u64, random: &mut Rng) -> Option<Self> {
        let sharing: Sharing = self.decode(0).iter().map(|block| block.shared).collect();
        let mut space = Space::new(self.order, self.strength);
        // A few more columns may have a better symmetry.
        widest(&mut space, &sharing, self.columns..=self.columns + self.columns / 8, work, random)
    }
}

fn rows(space: &Space, sharing: &[usize]) -> usize {
    let power = |exponent: usize| space.order.pow(exponent as u32);
    1 + sharing.iter().map(|&shared| power(space.dimension) - power(shared)).sum::<usize>()
}

/// Sharings whose rows are at least 1.5% apart, in ascending order of rows.
fn sharings(space: &Space) -> Vec<Sharing> {
    let mut all: Vec<Sharing> = Vec::new();
    for blocks in 2..=MOST_BLOCKS {
        for shared in 0..space.dimension {
            let mut add = |shares: &dyn Fn(usize) -> bool| {
                all.push((0..blocks).map(|block| if shares(block) { shared } else { 0 }).collect());
            };
            // All the blocks, or each pair of them, or one pair. Many blocks that differ in one
            // coordinate alone cover little more than two do.
            if shared + 1 < space.dimension {
                add(&|block| block > 0);
            }
            add(&|block| block % 2 == 1);
            add(&|block| block == 1);
        }
    }
    all.retain(|sharing| rows(space, sharing) <= limits::ROWS);
    all.sort_by_key(|sharing| std::cmp::Reverse(rows(space, sharing)));
    all.dedup_by(|fewer, kept| rows(space, fewer) * 1015 > rows(space, kept) * 1000);
    all.reverse();
    all
}

/// The widest hash family found. It gives up when it has spent `work` on getting one column wider.
fn widest(
    space: &mut Space,
    sharing: &[usize],
    columns: Columns,
    work: u64,
    random: &mut Rng,
) -> Option<HashFamily> {
    let (mut least, mut found) = (*columns.start(), None::<Draft>);
    let (mut searches, mut next_columns) = (Vec::<Search>::new(), least);
    let mut spent = 0;
    while spent < work && least <= *columns.end() {
        // One search for each symmetry of each width a little past the widest so far.
        for columns in next_columns.max(least)..=(least + 1 + least / 8).min(*columns.end()) {
            let is_useful = |cycle: usize| columns.is_multiple_of(cycle) && cycle * 12 >= columns;
            for cycle in (2..=columns).filter(|&cycle| is_useful(cycle)) {
                searches.push(Search::new(space.dimension, sharing, columns, cycle));
            }
            next_columns = columns + 1;
        }
        if !searches.iter().any(|search| search.columns == least && search.cycle == 1) {
            let mut plain = Search::new(space.dimension, sharing, least, 1);
            found.iter().for_each(|narrower| plain.start_from(narrower));
            searches.push(plain);
        }
        // The nearer a search has come, the more of the work it gets.
        let claim = |search: &&mut Search| match search.uncovered {
            usize::MAX => 0,
            uncovered => u128::from(search.work) * (uncovered as u128 + 2).pow(2),
        };
        let search = searches.iter_mut().min_by_key(claim)?;
        let before = search.work;
        search.attempt(space, random);
        spent += search.work - before;
        if search.uncovered == 0 {
            (least, found, spent) = (search.columns + 1, Some(search.best.clone()), 0);
            searches.retain(|search| search.columns >= least);
        }
    }
    found.map(|draft| encode(space, sharing, &draft))
}

fn encode(space: &Space, sharing: &[usize], draft: &Draft) -> HashFamily {
    let (strength, order) = (space.dimension, space.order);
    let width = (order.pow(strength as u32) - 1).ilog(36) + 1;
    let mut text = String::new();
    for (shared, block) in sharing.iter().zip(&draft.blocks) {
        text += &format!(" {shared}:");
        for point in block {
            let number = point.iter().rfold(0, |number, &cell| number * order + usize::from(cell));
            text.extend(base_36(number, width));
        }
    }
    let (columns, rows) = (draft.blocks[0].len(), rows(space, sharing));
    HashFamily { strength, order, columns, rows, blocks: text.leak() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_hash_families_with_and_without_shared_coordinates() {
        for (sharing, columns, rows) in [(&[0, 0][..], 10, 161), (&[0, 2, 0], 12, 233)] {
            let (mut space, mut random) = (Space::new(3, 4), Rng::with_seed(0));
            let found =
                widest(&mut space, sharing, columns..=columns, 5_000_000, &mut random).unwrap();
            assert!(found.covers());
            assert_eq!((found.columns, found.rows), (columns, rows));
        }
    }
}
