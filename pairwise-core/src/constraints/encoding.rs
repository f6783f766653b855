//! Turns a rule's branching program into clauses.
//!
//! Each path to failure becomes one clause, so a rule that is a clause stays one. A node that
//! several paths share gets a variable of its own, as in Tseitin's encoding.

use super::circuit::Circuit;
use super::program::{FAIL, Node, PASS, Step};
use super::rules::Rules;
use super::sat::Lit;
use super::variables::Variables;
use crate::sort;

/// Past this length a clause is continued through a new variable.
const LONGEST_INLINED_CLAUSE: usize = 24;

impl Variables {
    /// A solver for the rows that pass the rules at these roots.
    pub(super) fn requiring(rules: &Rules, roots: &[Node]) -> Self {
        let mut variables = Self::new();
        for &root in roots {
            variables.require(rules, root, Lit::TRUE);
        }
        variables
    }

    /// Adds clauses which say that the rule at `root` passes, where `guard` is true.
    pub(super) fn require(&mut self, rules: &Rules, root: Node, guard: Lit) {
        if root == PASS || self.require_clause(rules, root, guard) {
            return;
        }
        let nodes = rules.program.reachable(root);
        let index = |node: Node| nodes.partition_point(|&later| later > node);
        // For each node, the ways to reach it. Each says: a row comes here unless one of these
        // literals is true. A node's parents come before it, so its ways are complete in time.
        let mut ways: Vec<Vec<Vec<Lit>>> = vec![Vec::new(); nodes.len()];
        ways[0].push(vec![!guard]);
        for (at, &node) in nodes.iter().enumerate() {
            let unless = match std::mem::take(&mut ways[at]) {
                mut only if only.len() == 1 && only[0].len() < LONGEST_INLINED_CLAUSE => {
                    only.swap_remove(0)
                }
                several => {
                    let is_reached = self.sat.fresh();
                    for mut clause in several {
                        clause.push(is_reached);
                        self.sat.add(&clause);
                    }
                    vec![!is_reached]
                }
            };
            for (mut clause, child) in self.branches(rules, node) {
                clause.extend_from_slice(&unless);
                if child == FAIL { self.sat.add(&clause) } else { ways[index(child)].push(clause) }
            }
        }
    }

    /// Adds the rule if it has a single path to failure, as most have, and returns whether it has.
    fn require_clause(&mut self, rules: &Rules, mut node: Node, guard: Lit) -> bool {
        let mut clause = Vec::with_capacity(8);
        clause.push(!guard);
        while node != FAIL {
            let Step::Test { column, edges } = rules.program.step(node) else { return false };
            let (values, mut value) = (self.values(rules, column), 0);
            let (start, mut next, mut failing, mut fails_once) = (clause.len(), PASS, 0, true);
            while value < edges.len() {
                match edges[value] as Node {
                    PASS => clause.push(values[value]),
                    edge if next == PASS => (next, failing) = (edge, value),
                    edge if edge == next => fails_once &= values[value].0 == values[failing].0,
                    _ => return false,
                }
                value += 1;
            }
            if fails_once {
                clause.truncate(start);
                clause.push(!values[failing]);
            }
            node = next;
        }
        self.sat.add(&clause);
        true
    }

    /// The branches of a node, less those that pass at once. Each comes as the literals that say
    /// "a row does not take this branch" when any is true, and the node that it leads to.
    fn branches(&mut self, rules: &Rules, node: Node) -> Vec<(Vec<Lit>, Node)> {
        let mut ways: Vec<(Lit, Node)> = match rules.program.step(node) {
            Step::Test { column, edges } => {
                let values = self.values(rules, column).iter();
                values.zip(edges).map(|(&value, &edge)| (value, edge as Node)).collect()
            }
            Step::Calculate(calculation) => {
                let cases = Circuit::new(self, rules).cases(calculation);
                cases.into_iter().zip(calculation.exits.all()).collect()
            }
        };
        sort::by_key(&mut ways, |&(case, child)| (child, case));
        ways.dedup();
        let shared = ways.chunk_by(|a, b| a.1 == b.1).filter(|same| same[0].1 != PASS);
        let branch = |same: &[(Lit, Node)]| match *same {
            [(only, child)] => (vec![!only], child),
            _ => {
                let others = ways.iter().filter(|way| way.1 != same[0].1);
                (others.map(|way| way.0).collect(), same[0].1)
            }
        };
        shared.map(branch).collect()
    }
}
