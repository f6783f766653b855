//! Makes a row valid again by changing a few more of its cells.
//!
//! A row that breaks a rule follows a path to failure through the rule's program, so one of the
//! cells on that path must change. A backtracking search tries each in turn, and goes on to the
//! rules that the change breaks. It settles nearly every question in a few steps, and gives up on
//! the rest.

use super::program::{CALCULATED, FAIL, Node, PASS, Step};
use super::rules::Rules;
use crate::cell::Cell;
use crate::random::Random;

/// A longer path is tried in random order.
const LONGEST_SORTED_PATH: usize = 100;

/// How a repair ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Repair {
    /// The row is valid, and holds the cells.
    Done,
    /// No change that the options allow makes it so.
    Impossible,
    /// The attempts ran out.
    Unknown,
}

/// What a repair may change, and which changes it should prefer.
#[derive(Clone, Copy)]
pub(crate) struct RepairOptions<'a> {
    /// For each column, whether its cell must stay.
    pub(crate) locked: &'a [bool],
    /// For each column, what changing its cell loses. Empty when all are alike.
    pub(crate) costs: &'a [i64],
    /// A valid row that supplies every new value. Empty when any value will do.
    pub(crate) guide: &'a [usize],
    /// How many changes to try before giving up.
    pub(crate) attempts: usize,
    /// How many cells the repair may change, besides those that it is told to set.
    pub(crate) changes: usize,
}

impl<'a> RepairOptions<'a> {
    #[inline(always)]
    pub(crate) fn new(locked: &'a [bool], attempts: usize) -> Self {
        Self { locked, costs: &[], guide: &[], attempts, changes: usize::MAX }
    }
}

/// The next rule to check: an entry of the trail, and a place among that cell's watchers.
#[derive(Clone, Copy)]
struct Cursor {
    entry: usize,
    watcher: usize,
}

pub(super) struct Repairer {
    /// The cells that were replaced, in order.
    trail: Box<[Cell]>,
    trail_len: usize,
    /// For each column, whether the search has decided it.
    held: Box<[bool]>,
    /// For each class, whether it is known to lead nowhere from the current decisions.
    pub(super) banned: Box<[bool]>,
    /// The classes that the search under way has banned, which backtracking lifts.
    bans: Vec<usize>,
    /// The changeable cells on the path of each rule being repaired: a column and its node.
    paths: Vec<(usize, Node)>,
    attempts_left: usize,
    random: Random,
    /// How many steps were taken, for those who budget work.
    pub(super) work: u64,
}

// The loops here index slices by hand: they are the inner loops of a constrained search, and
// iterators cost several calls an item at opt-level 0.
impl Repairer {
    pub(super) fn new(rules: &Rules, random: Random) -> Self {
        let columns = rules.program.sizes.len();
        Self {
            trail: vec![Cell::default(); 2 * columns].into(),
            trail_len: 0,
            held: vec![false; columns].into(),
            banned: vec![false; rules.class.len()].into(),
            bans: Vec::new(),
            paths: Vec::new(),
            attempts_left: 0,
            random,
            work: 0,
        }
    }

    /// Sets `cells`, and repairs the rules that this breaks or that test a `suspect` column. The
    /// row is unchanged unless the repair is done.
    pub(super) fn force(
        &mut self,
        rules: &Rules,
        row: &mut [usize],
        cells: &[Cell],
        suspects: &[usize],
        options: &RepairOptions<'_>,
    ) -> Repair {
        self.trail_len = 0;
        let mut repair = Repair::Done;
        let mut at = 0;
        while at < cells.len() {
            let Cell { column, value } = cells[at];
            if row[column] != value {
                if options.locked[column] {
                    repair = Repair::Impossible;
                }
                self.record(column, row[column]);
                row[column] = value;
            }
            self.held[column] = true;
            at += 1;
        }
        at = 0;
        while at < suspects.len() {
            self.record(suspects[at], row[suspects[at]]);
            at += 1;
        }
        if let Repair::Done = repair {
            self.attempts_left = options.attempts;
            repair = self.search(rules, row, Cursor { entry: 0, watcher: 0 }, options, 0);
        }
        at = 0;
        while at < cells.len() {
            self.held[cells[at].column] = false;
            at += 1;
        }
        if !matches!(repair, Repair::Done) {
            self.undo(row);
        }
        repair
    }

    /// The cells that the last repair replaced.
    pub(super) fn replaced(&self) -> &[Cell] {
        &self.trail[..self.trail_len]
    }

    pub(super) fn undo(&mut self, row: &mut [usize]) {
        while self.trail_len > 0 {
            self.trail_len -= 1;
            let Cell { column, value } = self.trail[self.trail_len];
            row[column] = value;
        }
    }

    #[inline(always)]
    fn record(&mut self, column: usize, before: usize) {
        self.trail[self.trail_len] = Cell { column, value: before };
        self.trail_len += 1;
    }

    /// Repairs the first broken rule from `cursor` on, with `depth` changes made so far.
    fn search(
        &mut self,
        rules: &Rules,
        row: &mut [usize],
        mut cursor: Cursor,
        options: &RepairOptions<'_>,
        depth: usize,
    ) -> Repair {
        let Some(broken) = self.next_broken(rules, row, &mut cursor) else {
            return Repair::Done;
        };
        if depth == options.changes {
            return Repair::Impossible;
        }
        let (path_start, bans_start) = (self.paths.len(), self.bans.len());
        self.push_path(rules, row, broken, options);
        let path_end = self.paths.len();
        let mut repair = Repair::Impossible;
        // Changes that satisfy the rule at once come first, then those that only alter its path.
        'tries: for outright in [true, false] {
            let mut at = path_start;
            while at < path_end {
                let (column, node) = self.paths[at];
                let (before, size) = (row[column], rules.program.sizes[column]);
                let is_guided = !options.guide.is_empty();
                let mut value =
                    if is_guided { options.guide[column] } else { self.random.below(size) };
                let mut left = if is_guided { 1 } else { size };
                self.work += left as u64;
                while left > 0 {
                    let class = rules.class_of(column, value);
                    if !self.banned[class] && leaves_path(rules, node, before, value) {
                        row[column] = value;
                        if !outright || rules.program.passes(broken, row, &mut self.work) {
                            repair =
                                self.descend(rules, row, cursor, options, depth, column, before);
                            if !matches!(repair, Repair::Impossible) {
                                break 'tries;
                            }
                            self.banned[class] = true;
                            self.bans.push(class);
                        }
                        row[column] = before;
                    }
                    value = if value + 1 == size { 0 } else { value + 1 };
                    left -= 1;
                }
                at += 1;
            }
        }
        self.paths.truncate(path_start);
        while self.bans.len() > bans_start {
            self.banned[self.bans.pop().unwrap_or_default()] = false;
        }
        repair
    }

    /// Searches on from a change just made to `column`, which stays on the trail unless it leads
    /// nowhere.
    #[expect(clippy::too_many_arguments, reason = "a struct would be copied at each level")]
    fn descend(
        &mut self,
        rules: &Rules,
        row: &mut [usize],
        cursor: Cursor,
        options: &RepairOptions<'_>,
        depth: usize,
        column: usize,
        before: usize,
    ) -> Repair {
        self.record(column, before);
        if self.attempts_left == 0 {
            return Repair::Unknown;
        }
        self.attempts_left -= 1;
        self.work += 8;
        // The watchers of a suspect column change with its value, so start its list again.
        let is_same_cell = self.trail[cursor.entry].column == column;
        let cursor = if is_same_cell { Cursor { watcher: 0, ..cursor } } else { cursor };
        self.held[column] = true;
        let repair = self.search(rules, row, cursor, options, depth + 1);
        self.held[column] = false;
        if let Repair::Impossible = repair {
            self.trail_len -= 1;
        }
        repair
    }

    /// Rules before the cursor need no second look: a later change that breaks one also watches it.
    fn next_broken(&mut self, rules: &Rules, row: &[usize], cursor: &mut Cursor) -> Option<Node> {
        while cursor.entry < self.trail_len {
            let column = self.trail[cursor.entry].column;
            let watchers = &*rules.watchers[rules.numbering.first[column] + row[column]];
            while cursor.watcher < watchers.len() {
                if !rules.program.passes(watchers[cursor.watcher], row, &mut self.work) {
                    return Some(watchers[cursor.watcher]);
                }
                cursor.watcher += 1;
            }
            *cursor = Cursor { entry: cursor.entry + 1, watcher: 0 };
        }
        None
    }

    /// Pushes the changeable cells on a rule's path, cheapest first and otherwise at random.
    fn push_path(
        &mut self,
        rules: &Rules,
        row: &[usize],
        mut node: Node,
        options: &RepairOptions<'_>,
    ) {
        let start = self.paths.len();
        while node > PASS {
            let (column, next) =
                (rules.program.code[node], rules.program.follow(node, row, &mut self.work));
            if column != CALCULATED {
                self.push_cell(start, column as usize, node, options);
            } else if let Step::Calculate(calculation) = rules.program.step(node)
                && calculation.columns.iter().any(|&c| !self.held[c] && !options.locked[c])
                && calculation
                    .may_avoid(next, &|c| (self.held[c] || options.locked[c]).then(|| row[c]))
            {
                for &column in &calculation.columns {
                    self.push_cell(start, column, node, options);
                }
            }
            node = next;
        }
        if !options.costs.is_empty() && self.paths.len() - start <= LONGEST_SORTED_PATH {
            self.sort_path(start, options.costs);
        }
    }

    /// An insertion sort, as paths are short and this must not allocate.
    fn sort_path(&mut self, start: usize, costs: &[i64]) {
        let path = &mut self.paths[start..];
        let mut end = 1;
        while end < path.len() {
            let (cell, mut place) = (path[end], end);
            while place > 0 && costs[path[place - 1].0] > costs[cell.0] {
                path[place] = path[place - 1];
                place -= 1;
            }
            path[place] = cell;
            end += 1;
        }
    }

    #[inline(always)]
    fn push_cell(&mut self, start: usize, column: usize, node: Node, options: &RepairOptions<'_>) {
        if !self.held[column] && !options.locked[column] {
            let last = self.paths.len();
            self.paths.push((column, node));
            if last > start {
                let other = start + self.random.below(last + 1 - start);
                self.paths.swap(last, other);
            }
        }
    }
}

/// Whether changing a cell to `value` can send a row another way at `node`, short of failing.
#[inline(always)]
fn leaves_path(rules: &Rules, node: Node, before: usize, value: usize) -> bool {
    let code = &*rules.program.code;
    if code[node] == CALCULATED {
        return value != before;
    }
    let edge = code[node + 1 + value];
    edge != code[node + 1 + before] && edge as Node != FAIL
}
