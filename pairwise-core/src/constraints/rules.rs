//! A program's rules, indexed for the questions that generation asks of them.

use super::program::{Exits, Node, PASS, Program, Step};
use crate::cell::{Cell, Numbering};
use crate::{Condition, Diagnostic};

/// A *rule* is a condition that is compiled on its own. A *class* is a set of one column's values
/// that no rule tells apart, so that what is learnt of one holds for them all.
pub(super) struct Rules {
    pub(super) program: Program,
    /// Where each rule starts in the program.
    pub(super) roots: Box<[Node]>,
    /// The columns that each rule tests.
    pub(super) scopes: Vec<Vec<usize>>,
    pub(super) numbering: Numbering,
    /// For each cell's number, its class, which is named by the lowest number in it.
    pub(super) class: Box<[usize]>,
    /// For each cell's number, its *watchers*: the roots of the rules that may stop passing when a
    /// row takes the cell.
    pub(super) watchers: Box<[Box<[Node]>]>,
}

impl Rules {
    /// One rule for each part that the conditions join with "and", which keeps rules small and
    /// unrelated columns apart.
    pub(super) fn split(sizes: &[usize], conditions: &[&Condition]) -> Result<Self, Diagnostic> {
        let mut parts = Vec::new();
        for condition in conditions {
            collect_conjuncts(condition, true, &mut parts);
        }
        Self::new(sizes, parts)
    }

    pub(super) fn new(
        sizes: &[usize],
        conditions: Vec<(&Condition, Exits)>,
    ) -> Result<Self, Diagnostic> {
        let (program, roots) = Program::compile(sizes, conditions)?;
        let numbering = Numbering::new(sizes);
        let mut index = Index::new(&numbering);
        let scopes: Vec<_> = roots.iter().map(|&root| index.add_rule(&program, root)).collect();
        let Index { class, watchers, .. } = index;
        Ok(Self {
            program,
            roots: roots.into(),
            scopes,
            numbering,
            class,
            watchers: watchers.into_iter().map(Vec::into_boxed_slice).collect(),
        })
    }

    #[inline(always)]
    pub(super) fn class_of(&self, column: usize, value: usize) -> usize {
        self.class[self.numbering.first[column] + value]
    }
}

fn collect_conjuncts<'c>(
    condition: &'c Condition,
    truth: bool,
    found: &mut Vec<(&'c Condition, Exits)>,
) {
    match (condition, truth) {
        (Condition::Not(inner), _) => collect_conjuncts(inner, !truth, found),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => {
            parts.iter().for_each(|part| collect_conjuncts(part, truth, found));
        }
        (_, true) => found.push((condition, Exits::HOLDS)),
        (_, false) => found.push((condition, Exits::HOLDS.negated())),
    }
}

/// Classes and watchers while they are being worked out.
struct Index<'f> {
    numbering: &'f Numbering,
    class: Box<[usize]>,
    watchers: Box<[Vec<Node>]>,
    /// For each cell, the last rule that was added to its watchers.
    last_watcher: Box<[Node]>,
    /// While a class is being split, the first cells of its parts form a list. This is each one's
    /// successor, or itself at the end.
    next_part: Box<[usize]>,
}

impl<'f> Index<'f> {
    fn new(numbering: &'f Numbering) -> Self {
        let first_of_column = |cell: &Cell| numbering.first[cell.column];
        let class: Box<[usize]> = numbering.cells.iter().map(first_of_column).collect();
        Self {
            numbering,
            watchers: vec![Vec::new(); class.len()].into(),
            last_watcher: vec![PASS; class.len()].into(),
            next_part: vec![0; class.len()].into(),
            class,
        }
    }

    /// Returns the rule's columns.
    fn add_rule(&mut self, program: &Program, root: Node) -> Vec<usize> {
        let mut scope = Vec::new();
        for node in program.reachable(root) {
            match program.step(node) {
                Step::Test { column, edges } => {
                    scope.push(column);
                    self.add_test(root, column, edges);
                }
                Step::Calculate(calculation) => {
                    for &column in &calculation.columns {
                        scope.push(column);
                        let all_differ: Vec<u32> = (2..).take(program.sizes[column]).collect();
                        self.add_test(root, column, &all_differ);
                    }
                }
            }
        }
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    /// Splits the column's classes so that the values of each share an edge.
    fn add_test(&mut self, root: Node, column: usize, edges: &[u32]) {
        let first = self.numbering.first[column];
        let mut number = first;
        while number < first + edges.len() {
            let edge = edges[number - first];
            self.next_part[number] = number;
            let mut class = self.class[number];
            while edges[class - first] != edge {
                if self.next_part[class] == class {
                    self.next_part[class] = number;
                }
                class = self.next_part[class];
            }
            self.class[number] = class;
            if edge as Node != PASS && self.last_watcher[number] != root {
                self.last_watcher[number] = root;
                self.watchers[number].push(root);
            }
            number += 1;
        }
    }
}
