//! The connected components of the graph in which a rule links the columns that it tests.
//!
//! Values of different components can always meet, so each component is solved on its own.

use std::collections::HashSet;

use super::program::Node;
use super::rules::Rules;
use super::sat::TooHard;
use super::variables::Variables;
use crate::cell::Cell;

pub(super) struct Component {
    pub(super) columns: Vec<usize>,
    /// The size of the largest of those.
    pub(super) most_values: usize,
    roots: Vec<Node>,
    /// The *witnesses*, end to end: valid choices of a value for each of `columns`.
    witnesses: Vec<u32>,
    pub(super) witness_count: usize,
    /// Sets of three or more classes that no valid row holds.
    pub(super) exclusions: HashSet<Vec<usize>>,
    /// Made when first needed, which for most models is never.
    variables: Option<Box<Variables>>,
}

/// Splits the columns that any rule tests into components, and gives each column's component.
pub(super) fn partition(rules: &Rules) -> (Vec<Component>, Box<[Option<usize>]>) {
    let columns = rules.program.sizes.len();
    let mut rules_of = vec![Vec::new(); columns];
    for (rule, scope) in rules.scopes.iter().enumerate() {
        scope.iter().for_each(|&column| rules_of[column].push(rule));
    }
    let mut component_of = vec![None; columns];
    let mut is_placed = vec![false; rules.roots.len()];
    let mut components = Vec::new();
    for start in 0..columns {
        if rules_of[start].is_empty() || component_of[start].is_some() {
            continue;
        }
        let (mut members, mut roots, mut visited) = (vec![start], Vec::new(), 0);
        let mut most_values = 0;
        component_of[start] = Some(components.len());
        while let Some(&column) = members.get(visited) {
            visited += 1;
            most_values = most_values.max(rules.program.sizes[column]);
            for &rule in &rules_of[column] {
                if !std::mem::replace(&mut is_placed[rule], true) {
                    roots.push(rules.roots[rule]);
                    let scope = rules.scopes[rule].iter().copied();
                    members.extend(
                        scope.filter(|&c| component_of[c].replace(components.len()).is_none()),
                    );
                }
            }
        }
        components.push(Component {
            most_values,
            columns: members,
            roots,
            witnesses: Vec::new(),
            witness_count: 0,
            exclusions: HashSet::new(),
            variables: None,
        });
    }
    (components, component_of.into())
}

impl Component {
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

    /// Rewrites the component's columns of `row` so that it is valid and holds `cells`. Returns
    /// whether there is such a row.
    pub(super) fn solve(
        &mut self,
        rules: &Rules,
        cells: &[Cell],
        row: &mut [usize],
    ) -> Result<bool, TooHard> {
        let variables = self.variables(rules);
        let assumptions = variables.of_cells(rules, cells);
        let exists = variables.sat.solve(&assumptions)?;
        if exists {
            Cell::write(cells, row);
            variables.read_row(row);
        }
        Ok(exists)
    }

    /// False if the SAT solver already knows that no valid row holds the cell.
    pub(super) fn is_plausible(&mut self, rules: &Rules, cell: Cell) -> bool {
        let Some(variables) = &mut self.variables else { return true };
        let literal = variables.values(rules, cell.column)[cell.value];
        !variables.sat.trail.is_refuted(literal)
    }

    /// Like [`solve`](Self::solve), for a row with `cell` and at least one of `partners`.
    pub(super) fn solve_any(
        &mut self,
        rules: &Rules,
        cell: Cell,
        partners: &[Cell],
        row: &mut [usize],
    ) -> Result<bool, TooHard> {
        let variables = self.variables(rules);
        let mut clause = variables.of_cells(rules, partners);
        let guard = variables.sat.fresh();
        clause.push(!guard);
        variables.sat.add(&clause);
        let assumptions = [variables.values(rules, cell.column)[cell.value], guard];
        let exists = variables.sat.solve(&assumptions)?;
        if exists {
            variables.read_row(row);
        }
        variables.sat.add(&[!guard]);
        Ok(exists)
    }

    fn variables(&mut self, rules: &Rules) -> &mut Variables {
        self.variables.get_or_insert_with(|| Box::new(Variables::requiring(rules, &self.roots)))
    }
}
