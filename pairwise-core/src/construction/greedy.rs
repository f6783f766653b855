//! Builds a suite of pairs one row at a time, with the SAT solver keeping each row valid.
//!
//! An item's *partners* are the items that it makes an uncovered pair with. A row starts from the
//! *neediest* item, the one with most partners, and its hardest partner. The solver's decisions then
//! add the partners that those two share, and then the other items in order of need, each with a
//! few partners. Propagation adds what they imply. A pair that no row can start from is infeasible.

use crate::bits::{self, Matrix};
use crate::constraints::sat::{Advice, Guide, Lit, Trail, UNKNOWN};
use crate::problem::pairs::nearby::{Cursor, LongClauses, Nearby};
use crate::problem::pairs::{Assignment, NO_ITEM, Pairs};
use crate::random::Random;
use crate::{Error, sort};

/// How many partners are tried for each item but the first two of a row.
const PARTNERS_TRIED: usize = 4;
/// The bits of an entry of [`Chooser::pending`] that are the item.
const ITEM: u64 = (1 << 20) - 1;

/// Completes a row from each of the `starts`, and adds rows until every wanted pair is covered or
/// found infeasible. `admit` may refuse a number of rows.
pub(crate) fn complete(
    pairs: &mut Pairs,
    starts: &[Vec<Lit>],
    admit: &dyn Fn(usize) -> Result<(), Error>,
    random: &mut Random,
) -> Result<Vec<Assignment>, Error> {
    let Pairs { sat, clauses, literals, item_of, wanted, hardness, .. } = pairs;
    let (mut needs, mut pending) = (Vec::new(), Vec::new());
    for (item, &implied) in hardness.iter().enumerate() {
        let factor = (256 * (1 + implied as u64)).isqrt().isqrt();
        needs.push(Need { partners: bits::count(wanted.line(item)), factor, words: wanted.words });
        pending.push(item as u64);
    }
    let blank = || vec![0; wanted.words].into();
    let mut chooser = Chooser {
        literals,
        item_of,
        clauses,
        random,
        uncovered: wanted.clone(),
        needs: needs.into(),
        pending,
        rows: Vec::new(),
        held: blank(),
        open: blank(),
        shared: blank(),
        progress: Progress::default(),
    };
    chooser.rank();
    for start in starts {
        assert!(sat.solve_guided(start, &mut chooser)?, "the starts are feasible");
        chooser.accept(&sat.trail);
    }
    while let Some([first, second]) = chooser.start_row() {
        if sat.solve_guided(&[Lit(literals[first]), Lit(literals[second])], &mut chooser)? {
            chooser.accept(&sat.trail);
            admit(chooser.rows.len())?;
            continue;
        }
        for (item, partner) in [(first, second), (second, first)] {
            wanted.clear(item, partner);
            chooser.uncovered.clear(item, partner);
            chooser.needs[item].partners -= 1;
        }
    }
    Ok(chooser.rows)
}

/// An item's need is the product of its `partners` and its `factor`.
#[derive(Clone, Copy)]
struct Need {
    partners: u32,
    /// It grows slowly with how much the item implies.
    factor: u64,
    /// How many words of its line hold partners. The hardest come first, and are left longest.
    words: usize,
}

struct Chooser<'c> {
    literals: &'c [u32],
    item_of: &'c [u32],
    clauses: &'c LongClauses,
    random: &'c mut Random,
    /// Each item's partners.
    uncovered: Matrix,
    needs: Box<[Need]>,
    /// The items that may have partners, neediest first. Above each is the bitwise NOT of its need.
    pending: Vec<u64>,
    rows: Vec<Assignment>,
    /// The items of the last row.
    held: Box<[u64]>,
    /// The items that are not false on the trail.
    open: Box<[u64]>,
    /// The partners that the last few items chosen have in common.
    shared: Box<[u64]>,
    progress: Progress,
}

/// How far the choices for one row have got.
#[derive(Default)]
struct Progress {
    /// How much of the trail `open` reflects.
    read: usize,
    /// How many words of `shared` count, and how many more of them to try.
    shared_words: usize,
    tries_left: usize,
    /// The row's first items, whose own partners are the next to try, last first.
    seeds: Vec<usize>,
    /// How many of `pending` were considered.
    next: usize,
    /// How far the last row is repaired to fit the trail.
    repaired: Cursor,
}

impl Chooser<'_> {
    /// Picks the two items that the next row starts from, if any pair is left.
    fn start_row(&mut self) -> Option<[usize; 2]> {
        self.restart();
        for at in 0..self.pending.len() {
            let first = (self.pending[at] & ITEM) as usize;
            if let Some(second) = bits::first(self.partners(first)) {
                self.share(first, usize::MAX);
                self.narrow(second);
                self.progress.seeds = vec![first, second, first];
                return Some([first, second]);
            }
        }
        None
    }

    #[inline(always)]
    fn partners(&self, item: usize) -> &[u64] {
        let start = item * self.uncovered.words;
        &self.uncovered.bits[start..start + self.needs[item].words]
    }

    /// Takes the last row with the trail laid over it as a new row, and marks its pairs as covered.
    fn accept(&mut self, trail: &Trail) {
        let (mut row, mut at) = match self.rows.last() {
            Some(last) => (last.clone(), trail.first_assumed()),
            None => (vec![0; self.item_of.len().div_ceil(64)].into(), 0),
        };
        while at < trail.literals.len {
            let literal = trail.literals.items[at] as usize;
            if !bits::has(&row, literal) {
                bits::toggle(&mut row, literal);
                bits::clear(&mut row, literal ^ 1);
                if self.item_of[literal] != NO_ITEM {
                    bits::toggle(&mut self.held, self.item_of[literal] as usize);
                }
                if self.item_of[literal ^ 1] != NO_ITEM {
                    bits::clear(&mut self.held, self.item_of[literal ^ 1] as usize);
                }
            }
            at += 1;
        }
        self.rows.push(row);
        let (pending, mut at) = (self.pending.as_slice(), 0);
        while at < pending.len() {
            let item = (pending[at] & ITEM) as usize;
            if bits::has(&self.held, item) {
                let (need, line) = (&mut self.needs[item], self.uncovered.line_mut(item));
                need.partners -= bits::count_common(&line[..need.words], &self.held);
                bits::remove(&mut line[..need.words], &self.held);
                while need.words > 0 && line[need.words - 1] == 0 {
                    need.words -= 1;
                }
            }
            at += 1;
        }
        self.rank();
        self.restart();
    }

    fn rank(&mut self) {
        let (pending, mut at, mut kept) = (self.pending.as_mut_slice(), 0, 0);
        while at < pending.len() {
            let item = pending[at] & ITEM;
            let Need { partners, factor, .. } = self.needs[item as usize];
            pending[kept] = !(partners as u64 * factor) << 20 | item;
            (at, kept) = (at + 1, kept + (partners > 0) as usize);
        }
        self.pending.truncate(kept);
        sort::words(&mut self.pending);
    }

    fn read_trail(&mut self, trail: &Trail) {
        let read = &mut self.progress.read;
        if *read == 0 {
            self.open.fill(u64::MAX);
            *read = trail.first_assumed();
        }
        while *read < trail.literals.len {
            let lost = self.item_of[trail.literals.items[*read] as usize ^ 1];
            if lost != NO_ITEM {
                bits::clear(&mut self.open, lost as usize);
            }
            *read += 1;
        }
    }

    /// Starts `shared` afresh from one item's partners.
    fn share(&mut self, item: usize, tries: usize) {
        let words = self.needs[item].words;
        self.shared[..words].copy_from_slice(&self.uncovered.line(item)[..words]);
        (self.progress.shared_words, self.progress.tries_left) = (words, tries);
    }

    fn narrow(&mut self, item: usize) {
        let words = &mut self.progress.shared_words;
        *words = self.needs[item].words.min(*words);
        bits::keep(&mut self.shared[..*words], self.uncovered.line(item));
    }

    /// The hardest unassigned item in `shared`, or else among a seed's partners.
    fn next_partner(&mut self, trail: &Trail) -> Option<usize> {
        loop {
            let words = if self.progress.tries_left > 0 { self.progress.shared_words } else { 0 };
            let Some(partner) = bits::first_common(&self.shared[..words], &self.open) else {
                self.progress.tries_left = 0;
                let seed = self.progress.seeds.pop()?;
                self.share(seed, PARTNERS_TRIED);
                continue;
            };
            if trail.values[self.literals[partner] as usize] == UNKNOWN {
                self.progress.tries_left -= 1;
                self.narrow(partner);
                return Some(partner);
            }
            bits::clear(&mut self.shared, partner);
            self.progress.tries_left -= self.progress.seeds.is_empty() as usize;
        }
    }

    /// Whether an item's opposite could cover half as many pairs again in this row.
    fn gives_way(&self, item: usize) -> bool {
        let opposite = self.item_of[self.literals[item] as usize ^ 1];
        if opposite == NO_ITEM || self.needs[opposite as usize].partners == 0 {
            return false;
        }
        let gain = |item| bits::count_common(self.partners(item), &self.open);
        let least = 3 * gain(item) / 2;
        self.needs[opposite as usize].partners > least && gain(opposite as usize) > least
    }
}

impl Guide for Chooser<'_> {
    fn advise(&mut self, trail: &Trail) -> Advice {
        let pending = self.pending.len();
        if self.progress.next < pending || self.progress.tries_left > 0 {
            self.read_trail(trail);
        }
        if let Some(partner) = self.next_partner(trail) {
            return Advice::Decide(Lit(self.literals[partner]));
        }
        while self.progress.next < pending {
            let item = (self.pending[self.progress.next] & ITEM) as usize;
            let literal = self.literals[item];
            self.progress.next += 1;
            if trail.values[literal as usize] == UNKNOWN
                && bits::first_common(self.partners(item), &self.open).is_some()
            {
                let gives_way = self.gives_way(item);
                if !gives_way {
                    self.share(item, PARTNERS_TRIED);
                }
                return Advice::Decide(Lit(literal) ^ gives_way);
            }
        }
        // Nothing else matters, so the rest is as in the last row wherever it may be.
        let Some(row) = self.rows.last() else { return Advice::Defer };
        // With little left to decide, that is quicker than looking at all that has changed.
        if self.progress.repaired.on_trail == 0 && 4 * trail.literals.len > 3 * trail.variables() {
            return Advice::Defer;
        }
        let (clauses, item_of, random) = (self.clauses, self.item_of, &mut *self.random);
        let (loss, next) = (&[], self.progress.repaired);
        let mut nearby = Nearby { clauses, row, item_of, loss, stride: 0, random, next, work: 0 };
        let advice = nearby.advise(trail);
        self.progress.repaired = nearby.next;
        advice
    }

    fn restart(&mut self) {
        self.progress = Progress::default();
    }
}
