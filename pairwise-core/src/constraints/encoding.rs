//! Turns a rule's branching program into clauses.
//!
//! Each path to failure becomes one clause, so a rule that is a clause stays one. A node that
//! several paths share gets a variable of its own, as in Tseitin's encoding.

use std::collections::HashMap;

use super::circuit::Circuit;
use super::program::{FAIL, Node, PASS, Step};
use super::rules::Rules;
use super::sat::Lit;
use super::variables::Variables;
use crate::sort;

/// Past this length a clause is continued through a new variable.
const LONGEST_INLINED_CLAUSE: usize = 24;

impl Variables {
    /// Adds clauses which say that the rule at `root` passes, where `guard` is true.
    pub(super) fn require(&mut self, rules: &Rules, root: Node, guard: Lit) {
        let mut parents: HashMap<Node, usize> = HashMap::new();
        for node in rules.program.reachable(root) {
            let mut children = Vec::new();
            rules.program.for_each_child(node, &mut |child| children.push(child));
            children.sort_unstable();
            children.dedup();
            children.into_iter().for_each(|child| *parents.entry(child).or_default() += 1);
        }
        let mut passes_from: HashMap<Node, Lit> = HashMap::new();
        // Each entry says: unless one of these literals is true, a row passes from this node.
        let mut pending = vec![(vec![!guard], root)];
        while let Some((unless, node)) = pending.pop() {
            for (escapes, child) in self.branches(rules, node) {
                let mut clause = [unless.as_slice(), &escapes].concat();
                if child == FAIL {
                    self.sat.add(clause);
                } else if parents[&child] == 1 && clause.len() < LONGEST_INLINED_CLAUSE {
                    pending.push((clause, child));
                } else {
                    clause.push(*passes_from.entry(child).or_insert_with(|| {
                        let passes = self.sat.fresh();
                        pending.push((vec![!passes], child));
                        passes
                    }));
                    self.sat.add(clause);
                }
            }
        }
    }

    /// The branches of a node, less those that pass at once. Each comes as the literals that say
    /// "a row does not take this branch" when any is true, and the node that it leads to.
    fn branches(&mut self, rules: &Rules, node: Node) -> Vec<(Vec<Lit>, Node)> {
        if node <= PASS {
            return if node == FAIL { vec![(Vec::new(), FAIL)] } else { Vec::new() };
        }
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
