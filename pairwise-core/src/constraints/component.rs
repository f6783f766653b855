//! Columns that rules link together, and what has been learnt about which of their values can meet.

use std::collections::HashSet;

use super::program::Node;
use super::rules::Rules;
use super::solver::{Solver, TooHard};

pub(super) struct Cluster {
    pub(super) columns: Vec<usize>,
    roots: Vec<Node>,
    /// Valid rows of these columns alone, end to end.
    witnesses: Vec<u32>,
    pub(super) witness_count: usize,
    /// Sets of three or more classes that no valid row holds.
    pub(super) exclusions: HashSet<Vec<usize>>,
    /// Made when first needed, which for most models is never.
    solver: Option<Box<Solver>>,
}

/// Splits the columns that any rule tests into clusters, and gives each column's cluster.
pub(super) fn partition(rules: &Rules) -> (Vec<Cluster>, Box<[Option<usize>]>) {
    let columns = rules.program.sizes.len();
    let mut rules_of = vec![Vec::new(); columns];
    for (rule, scope) in rules.scopes.iter().enumerate() {
        scope.iter().for_each(|&column| rules_of[column].push(rule));
    }
    let mut cluster_of = vec![None; columns];
    let mut is_placed = vec![false; rules.roots.len()];
    let mut clusters = Vec::new();
    for start in 0..columns {
        if rules_of[start].is_empty() || cluster_of[start].is_some() {
            continue;
        }
        let (mut members, mut roots, mut visited) = (vec![start], Vec::new(), 0);
        cluster_of[start] = Some(clusters.len());
        while let Some(&column) = members.get(visited) {
            visited += 1;
            for &rule in &rules_of[column] {
                if !std::mem::replace(&mut is_placed[rule], true) {
                    roots.push(rules.roots[rule]);
                    let scope = rules.scopes[rule].iter().copied();
                    members
                        .extend(scope.filter(|&c| cluster_of[c].replace(clusters.len()).is_none()));
                }
            }
        }
        clusters.push(Cluster {
            columns: members,
            roots,
            witnesses: Vec::new(),
            witness_count: 0,
            exclusions: HashSet::new(),
            solver: None,
        });
    }
    (clusters, cluster_of.into())
}

impl Cluster {
    /// Keeps a valid row's cells as a witness, and marks it among the `holders` of their classes.
    pub(super) fn remember(&mut self, rules: &Rules, row: &[usize], holders: &mut [Vec<u64>]) {
        let (word, bit) = (self.witness_count / 64, self.witness_count % 64);
        for &column in &self.columns {
            let holders = &mut holders[rules.class_of(column, row[column])];
            if holders.len() <= word {
                holders.resize(word + 1, 0);
            }
            holders[word] |= 1 << bit;
            self.witnesses.push(row[column] as u32);
        }
        self.witness_count += 1;
    }

    pub(super) fn copy_witness(&self, witness: usize, row: &mut [usize]) {
        let cells = &self.witnesses[witness * self.columns.len()..];
        for (&column, &value) in self.columns.iter().zip(cells) {
            row[column] = value as usize;
        }
    }

    /// Rewrites these columns of `row` so that it is valid and holds `cells`, if any such row exists.
    pub(super) fn solve(
        &mut self,
        rules: &Rules,
        cells: &[(usize, usize)],
        row: &mut [usize],
    ) -> Result<bool, TooHard> {
        let solver = self.solver(rules);
        let assumptions: Vec<_> = cells.iter().map(|&(c, v)| solver.values(rules, c)[v]).collect();
        let exists = solver.solve(&assumptions)?;
        if exists {
            cells.iter().for_each(|&(column, value)| row[column] = value);
            solver.read_row(row);
        }
        Ok(exists)
    }

    /// Like [`solve`](Self::solve), for a row with `cell` and at least one of `partners`.
    pub(super) fn solve_any(
        &mut self,
        rules: &Rules,
        cell: (usize, usize),
        partners: &[(usize, usize)],
        row: &mut [usize],
    ) -> Result<bool, TooHard> {
        let solver = self.solver(rules);
        let mut clause: Vec<_> =
            partners.iter().map(|&(c, v)| solver.values(rules, c)[v]).collect();
        let guard = solver.fresh();
        clause.push(!guard);
        solver.add(clause);
        let assumptions = [solver.values(rules, cell.0)[cell.1], guard];
        let exists = solver.solve(&assumptions)?;
        if exists {
            solver.read_row(row);
        }
        solver.add(vec![!guard]);
        Ok(exists)
    }

    fn solver(&mut self, rules: &Rules) -> &mut Solver {
        self.solver.get_or_insert_with(|| {
            let mut solver = Box::new(Solver::new());
            self.roots.iter().for_each(|&root| solver.require(rules, root, solver.truth));
            solver
        })
    }
}
