//! Conditions compiled to a branching program, which is quick to run and shows why a row fails.
//!
//! A node tests one column and has an edge for each value, which leads to another node or to one
//! of the two ends, [`PASS`] and [`FAIL`]. For example, `a == 0 || b == 1` over two-valued columns is:
//!
//! ```text
//! node 5: column a, edges [PASS, node 2]
//! node 2: column b, edges [FAIL, PASS]
//! ```
//!
//! The program is linear in the size of the condition. A failing row can pass only if one of the
//! cells on its path changes.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};

use super::interval::Sides;
use super::sum::Sum;
use crate::model::advance;
use crate::{Comparison, Condition, Diagnostic, Kind, Term};

/// An offset into [`Program::code`], or one of the two ends.
pub(super) type Node = usize;
pub(super) const FAIL: Node = 0;
pub(super) const PASS: Node = 1;

/// Stands in place of a column at the head of a [`Calculation`]'s node.
pub(super) const CALCULATED: u32 = u32::MAX;
/// A comparison with at most this many cases becomes a decision diagram, as may a larger one of
/// sums. The rest are calculated for each row.
const MOST_TABULATED_CASES: usize = 1 << 13;
const MOST_CODE: usize = 1 << 26;

/// Where to go once a condition's result is known.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub(super) on_true: Node,
    pub(super) on_false: Node,
    pub(super) on_fault: Node,
}

impl Exits {
    pub(super) const HOLDS: Self = Self { on_true: PASS, on_false: FAIL, on_fault: FAIL };
    pub(super) const HOLDS_OR_FAULTS: Self = Self { on_fault: PASS, ..Self::HOLDS };
    pub(super) const FAULTS: Self = Self { on_true: FAIL, on_false: FAIL, on_fault: PASS };

    pub(super) fn all(self) -> [Node; 3] {
        [self.on_true, self.on_false, self.on_fault]
    }

    pub(super) fn negated(self) -> Self {
        Self { on_true: self.on_false, on_false: self.on_true, ..self }
    }
}

/// A comparison of integers.
pub(super) struct Calculation {
    pub(super) left: Term,
    pub(super) comparison: Comparison,
    pub(super) right: Term,
    pub(super) columns: Vec<usize>,
    pub(super) exits: Exits,
    sides: Sides,
    sum: Option<Sum>,
    /// The work of calculating it once.
    cost: u64,
}

impl Calculation {
    fn exit(&self, row: &[usize]) -> Node {
        if let Some(sum) = &self.sum {
            return self.exit_when(sum.ordering(row));
        }
        match (self.left.evaluate(row), self.right.evaluate(row)) {
            (Ok(left), Ok(right)) => self.exit_when(left.cmp(&right)),
            _ => self.exits.on_fault,
        }
    }

    /// The position in [`Exits::all`] of where each tuple of its columns goes, the last column
    /// varying fastest. Equal exits get one position, so that equal subtrees look alike.
    fn answers(&self, sizes: &[usize], cases: usize) -> Vec<u8> {
        let mut row = vec![0; self.columns.last().map_or(0, |last| last + 1)];
        let (mut answers, [on_true, on_false, _]) = (Vec::new(), self.exits.all());
        for _ in 0..cases {
            let exit = self.exit(&row);
            answers.push(if exit == on_true { 0 } else { 1 + u8::from(exit != on_false) });
            advance(&mut row, &self.columns, sizes);
        }
        answers
    }

    fn exit_when(&self, ordering: Ordering) -> Node {
        if self.comparison.holds(ordering) { self.exits.on_true } else { self.exits.on_false }
    }

    /// Whether a row with the `known` values might leave by an exit other than `taken`, and not fail.
    pub(super) fn may_avoid(&self, taken: Node, known: &dyn Fn(usize) -> Option<usize>) -> bool {
        let exits = self.sides.orderings(&self.left, &self.right, known).map(|o| self.exit_when(o));
        exits
            .chain(self.sides.may_fault.then_some(self.exits.on_fault))
            .any(|exit| exit != taken && exit != FAIL)
    }
}

/// What a node does.
pub(super) enum Step<'p> {
    Test { column: usize, edges: &'p [u32] },
    Calculate(&'p Calculation),
}

pub(super) struct Program {
    pub(super) sizes: Box<[usize]>,
    /// Each node is a column followed by its edges, or [`CALCULATED`] and a calculation's index.
    pub(super) code: Box<[u32]>,
    calculations: Vec<Calculation>,
}

impl Program {
    /// Compiles each condition, and returns the node at which each starts.
    pub(super) fn compile<'c>(
        sizes: &[usize],
        conditions: impl IntoIterator<Item = (&'c Condition, Exits)>,
    ) -> Result<(Self, Vec<Node>), Diagnostic> {
        let mut compiler = Compiler { sizes, code: vec![0; 2], calculations: Vec::new() };
        let roots: Vec<_> =
            conditions.into_iter().map(|(c, exits)| compiler.compile(c, exits)).collect();
        if compiler.code.len() > MOST_CODE {
            let message = format!(
                "the constraints are too large: their comparisons span more than {MOST_CODE} \
                 values in all; use fewer constraints, or parameters with fewer values"
            );
            return Err(Diagnostic::new(Kind::Limit, message));
        }
        let Compiler { code, calculations, .. } = compiler;
        Ok((Self { sizes: sizes.into(), code: code.into(), calculations }, roots))
    }

    /// Whether any comparison was too large for a decision diagram.
    pub(super) fn has_calculations(&self) -> bool {
        !self.calculations.is_empty()
    }

    /// Where a row goes from a node. Adds the cost to `work`.
    #[inline(always)]
    pub(super) fn follow(&self, node: Node, row: &[usize], work: &mut u64) -> Node {
        let column = self.code[node];
        if column == CALCULATED {
            let calculation = &self.calculations[self.code[node + 1] as usize];
            *work += calculation.cost;
            calculation.exit(row)
        } else {
            *work += 1;
            self.code[node + 1 + row[column as usize]] as Node
        }
    }

    #[inline(always)]
    pub(super) fn passes(&self, mut node: Node, row: &[usize], work: &mut u64) -> bool {
        while node > PASS {
            node = self.follow(node, row, work);
        }
        node == PASS
    }

    pub(super) fn step(&self, node: Node) -> Step<'_> {
        match self.code[node] {
            CALCULATED => Step::Calculate(&self.calculations[self.code[node + 1] as usize]),
            column => {
                let column = column as usize;
                Step::Test { column, edges: &self.code[node + 1..][..self.sizes[column]] }
            }
        }
    }

    /// The nodes that `root` leads to, itself included, each once and latest first.
    pub(super) fn reachable(&self, root: Node) -> Vec<Node> {
        // An edge always leads to an earlier node, so duplicates leave the heap together.
        let (mut found, mut frontier) = (Vec::with_capacity(8), BinaryHeap::new());
        // Most rules are one chain of tests, which needs no heap.
        let mut node = root;
        while node > PASS
            && let Step::Test { edges: &[first, second], .. } = self.step(node)
            && (first as Node <= PASS || second as Node <= PASS)
        {
            found.push(node);
            node = if first > second { first } else { second } as Node;
        }
        let mut next = Some(node);
        while let Some(node @ 2..) = next {
            if found.last() != Some(&node) {
                found.push(node);
                self.for_each_child(node, &mut |child| frontier.push(child));
            }
            next = frontier.pop();
        }
        found
    }

    /// Visits the nodes that a node's edges lead to, less the two ends, some more than once.
    pub(super) fn for_each_child(&self, node: Node, visit: &mut dyn FnMut(Node)) {
        match self.step(node) {
            Step::Test { edges, .. } => {
                let mut last = FAIL;
                for &edge in edges {
                    if edge as Node > PASS && edge as Node != last {
                        last = edge as Node;
                        visit(last);
                    }
                }
            }
            Step::Calculate(Calculation { exits, .. }) => {
                exits.all().into_iter().filter(|&child| child > PASS).for_each(visit);
            }
        }
    }
}

struct Compiler<'s> {
    sizes: &'s [usize],
    code: Vec<u32>,
    calculations: Vec<Calculation>,
}

impl Compiler<'_> {
    fn compile(&mut self, condition: &Condition, exits: Exits) -> Node {
        if self.code.len() > MOST_CODE {
            return FAIL;
        }
        match condition {
            Condition::In { parameter, values } => self.membership(*parameter, values, exits),
            Condition::Clause(cells) => cells.iter().rfold(exits.on_false, |on_false, cell| {
                self.membership(cell.0, &[cell.1], Exits { on_false, ..exits })
            }),
            Condition::Not(inner) => self.compile(inner, exits.negated()),
            Condition::All(parts) => parts.iter().rfold(exits.on_true, |on_true, part| {
                self.compile(part, Exits { on_true, ..exits })
            }),
            Condition::Any(parts) => parts.iter().rfold(exits.on_false, |on_false, part| {
                self.compile(part, Exits { on_false, ..exits })
            }),
            Condition::If(parts) => {
                let on_true = self.compile(&parts[1], exits);
                let on_false = self.compile(&parts[2], exits);
                self.compile(&parts[0], Exits { on_true, on_false, ..exits })
            }
            Condition::Compare(left, comparison, right) => {
                let sides = Sides::new(left, right);
                let on_fault = if sides.may_fault { exits.on_fault } else { exits.on_false };
                let columns = condition.parameters();
                let sum = if sides.may_fault {
                    None
                } else {
                    Sum::new([left, right], &columns, self.sizes)
                };
                self.compare(Calculation {
                    cost: columns.len() as u64 * if sum.is_some() { 2 } else { 8 },
                    left: (**left).clone(),
                    comparison: *comparison,
                    right: (**right).clone(),
                    columns,
                    sum,
                    exits: Exits { on_fault, ..exits },
                    sides,
                })
            }
            Condition::Table(table) => {
                let answers: Vec<u8> = table.allowed.iter().map(|&truth| !truth as u8).collect();
                self.diagram(&table.parameters, &answers, exits, &mut HashMap::new())
            }
        }
    }

    fn membership(&mut self, column: usize, values: &[usize], exits: Exits) -> Node {
        let mut edges = vec![exits.on_false as u32; self.sizes[column]];
        for &value in values {
            edges[value] = exits.on_true as u32;
        }
        self.test(column, &mut edges)
    }

    fn test(&mut self, column: usize, edges: &mut [u32]) -> Node {
        let code = self.code.as_slice();
        let (mut value, mut is_constant) = (0, true);
        while value < edges.len() {
            // A second test of the same column is already decided.
            let next = edges[value] as Node;
            if next > PASS && code[next] == column as u32 {
                edges[value] = code[next + 1 + value];
            }
            is_constant &= edges[value] == edges[0];
            value += 1;
        }
        if is_constant {
            return edges[0] as Node;
        }
        let node = code.len();
        self.code.push(column as u32);
        self.code.extend_from_slice(edges);
        node
    }

    fn compare(&mut self, calculation: Calculation) -> Node {
        let Calculation { columns, exits, .. } = &calculation;
        if exits.on_true == exits.on_false && exits.on_false == exits.on_fault {
            return exits.on_true;
        }

        let cases = columns.iter().fold(1usize, |n, &c| n.saturating_mul(self.sizes[c]));
        if cases <= MOST_TABULATED_CASES || columns.len() == 1 {
            let answers = calculation.answers(self.sizes, cases);
            return self.diagram(columns, &answers, *exits, &mut HashMap::new());
        }
        // Many such diagrams would fill the program, and a calculation takes no room.
        if let Some(sum) = &calculation.sum
            && self.code.len() < MOST_CODE / 32
            && let Some(node) = sum
                .diagram(&|ordering| calculation.exit_when(ordering), &mut |column, edges| {
                    self.test(column, edges)
                })
        {
            return node;
        }
        self.code.extend([CALCULATED, self.calculations.len() as u32]);
        self.calculations.push(calculation);
        self.code.len() - 2
    }

    /// Compiles a table of `answers`, as [`Calculation::answers`] gives them, to a reduced
    /// decision diagram: equal parts of the table share one node.
    fn diagram<'a>(
        &mut self,
        columns: &[usize],
        answers: &'a [u8],
        exits: Exits,
        shared: &mut HashMap<&'a [u8], Node>,
    ) -> Node {
        if answers[1..] == answers[..answers.len() - 1] {
            return exits.all()[answers[0] as usize];
        }
        if let Some(&node) = shared.get(answers) {
            return node;
        }
        // A column with one value needs no test, and must not add to the depth of recursion.
        let first = columns.iter().take_while(|&&column| self.sizes[column] == 1).count();
        let (column, later) = (columns[first], &columns[first + 1..]);
        let mut edges = Vec::new();
        for part in answers.chunks(answers.len() / self.sizes[column]) {
            edges.push(self.diagram(later, part, exits, shared) as u32);
        }
        let node = self.test(column, &mut edges);
        shared.insert(answers, node);
        node
    }
}
