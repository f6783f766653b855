//! A program's rules, indexed for the questions that generation asks of them.

use super::program::{Exits, Node, PASS, Program, Step};
use crate::{Condition, Diagnostic};

/// A *literal* numbers one value of one column. A *class* numbers the values of a column that no
/// rule tells apart, so that what is learnt of one holds for them all.
pub(super) struct Rules {
    pub(super) program: Program,
    /// Where each rule starts in the program.
    pub(super) roots: Box<[Node]>,
    /// The columns that each rule tests.
    pub(super) scopes: Vec<Vec<usize>>,
    /// Each column's first literal, and then the number of literals.
    pub(super) first_literal: Box<[usize]>,
    /// Each literal's class, named by its lowest literal.
    pub(super) class: Box<[usize]>,
    /// For each literal, the roots of the rules that may stop passing when a row takes it.
    pub(super) watchers: Box<[Box<[Node]>]>,
}

impl Rules {
    /// One rule for each part that the conditions join with "and", which keeps rules small and
    /// unrelated columns apart.
    pub(super) fn split<'c>(
        sizes: &[usize],
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Result<Self, Diagnostic> {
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
        let mut first_literal = vec![0];
        first_literal.extend(sizes.iter().scan(0, |total, size| {
            *total += size;
            Some(*total)
        }));
        let mut index = Index::new(&first_literal);
        let scopes = roots.iter().map(|&root| index.add_rule(&program, root)).collect();
        let Index { class, watchers, .. } = index;
        Ok(Self {
            program,
            roots: roots.into(),
            scopes,
            first_literal: first_literal.into(),
            class,
            watchers: watchers.into_iter().map(Vec::into_boxed_slice).collect(),
        })
    }

    #[inline(always)]
    pub(super) fn class_of(&self, column: usize, value: usize) -> usize {
        self.class[self.first_literal[column] + value]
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
    first_literal: &'f [usize],
    class: Box<[usize]>,
    watchers: Box<[Vec<Node>]>,
    /// For each literal, the last rule that was added to its watchers.
    last_watcher: Box<[Node]>,
    /// The literals that founded a class in the current split, chained from the class they left.
    next_offshoot: Box<[usize]>,
}

impl<'f> Index<'f> {
    fn new(first_literal: &'f [usize]) -> Self {
        let columns = first_literal.windows(2);
        let class: Box<[usize]> = columns.flat_map(|w| (w[0]..w[1]).map(|_| w[0])).collect();
        Self {
            first_literal,
            watchers: vec![Vec::new(); class.len()].into(),
            last_watcher: vec![PASS; class.len()].into(),
            next_offshoot: vec![0; class.len()].into(),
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
        let first = self.first_literal[column];
        let mut literal = first;
        while literal < first + edges.len() {
            let edge = edges[literal - first];
            self.next_offshoot[literal] = literal;
            let mut class = self.class[literal];
            while edges[class - first] != edge {
                if self.next_offshoot[class] == class {
                    self.next_offshoot[class] = literal;
                }
                class = self.next_offshoot[class];
            }
            self.class[literal] = class;
            if edge as Node != PASS && self.last_watcher[literal] != root {
                self.last_watcher[literal] = root;
                self.watchers[literal].push(root);
            }
            literal += 1;
        }
    }
}
