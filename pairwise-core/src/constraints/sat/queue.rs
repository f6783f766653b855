//! The order of decisions: the variables of the latest conflicts come first.
//!
//! This is "variable move-to-front" (Biere and Fröhlich, "Evaluating CDCL Variable Scoring
//! Schemes", 2015), which needs no heap and no floating point.

use super::{List, Lit, Trail, UNKNOWN};

/// A doubly linked list of the variables. Variable 0, which is never decided, is its far end.
#[derive(Default)]
pub(super) struct Queue {
    older: List,
    newer: List,
    /// For each variable, a number that is higher the later it moved to the front.
    stamps: List,
    front: u32,
    /// Every variable newer than this one is assigned.
    cursor: u32,
    /// For each variable, the literal that was true when it was last assigned.
    phases: List,
}

impl Queue {
    pub(super) fn add_variable(&mut self) {
        let variable = self.stamps.len as u32;
        self.older.push(0);
        self.newer.push(0);
        self.stamps.push(0);
        self.phases.push(2 * variable + 1);
        if variable > 0 {
            self.push_front(variable);
            self.cursor = variable;
        }
    }

    /// The variable must be assigned.
    pub(super) fn move_to_front(&mut self, variable: u32) {
        if variable != self.front {
            let (older, newer) =
                (self.older.items[variable as usize], self.newer.items[variable as usize]);
            self.newer.items[older as usize] = newer;
            self.older.items[newer as usize] = older;
            self.push_front(variable);
        }
    }

    /// A literal has left the trail.
    #[inline(always)]
    pub(super) fn release(&mut self, literal: u32) {
        let variable = literal as usize / 2;
        self.phases.items[variable] = literal;
        if self.stamps.items[variable] > self.stamps.items[self.cursor as usize] {
            self.cursor = variable as u32;
        }
    }

    /// The newest unassigned variable, with the value that it had last.
    pub(super) fn next(&mut self, trail: &Trail) -> Option<Lit> {
        while self.cursor != 0 && trail.values[2 * self.cursor as usize] != UNKNOWN {
            self.cursor = self.older.items[self.cursor as usize];
        }
        if self.cursor == 0 { None } else { Some(Lit(self.phases.items[self.cursor as usize])) }
    }

    fn push_front(&mut self, variable: u32) {
        if self.stamps.items[self.front as usize] == u32::MAX {
            self.renumber();
        }
        self.stamps.items[variable as usize] = self.stamps.items[self.front as usize] + 1;
        self.older.items[variable as usize] = self.front;
        self.newer.items[self.front as usize] = variable;
        self.front = variable;
    }

    /// Gives the variables the lowest stamps that keep their order.
    fn renumber(&mut self) {
        let (mut variable, mut stamp) = (self.front, self.stamps.len as u32);
        while variable != 0 {
            self.stamps.items[variable as usize] = stamp;
            (variable, stamp) = (self.older.items[variable as usize], stamp - 1);
        }
    }
}
