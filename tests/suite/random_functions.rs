//! Seeded random functions with guards, `in` and `where`, built by cargo and checked by brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use crate::scratch::Scratch;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

type Predicate = Box<dyn Fn(&[usize]) -> bool>;

/// A condition as Rust, and as a function of a row.
struct Rule {
    code: String,
    holds: Predicate,
}

fn rule(random: &mut Rng, depth: usize) -> Rule {
    let (x, k) = (random.usize(..5), random.usize(..2));
    let y = (x + random.usize(1..5)) % 5;
    let (left, right) = (NAMES[x], NAMES[y]);
    let (code, holds): (String, Predicate) = match random.usize(if depth == 0 {
        0..4
    } else {
        4..7
    }) {
        0 => (format!("{left} == {k}"), Box::new(move |row| row[x] == k)),
        1 => (format!("{left} < {right}"), Box::new(move |row| row[x] < row[y])),
        2 => (
            format!("({left} + {right}) % 3 == {k}"),
            Box::new(move |row| (row[x] + row[y]) % 3 == k),
        ),
        3 => (format!("matches!({left}, 1 | 3..)"), Box::new(move |row| matches!(row[x], 1 | 3..))),
        kind => {
            let (first, second) = (rule(random, depth - 1), rule(random, depth - 1));
            let (one, other) = (first.holds, second.holds);
            match kind {
                4 => (
                    format!("({} || {})", first.code, second.code),
                    Box::new(move |row| one(row) || other(row)),
                ),
                5 => (
                    format!("({} && !({}))", first.code, second.code),
                    Box::new(move |row| one(row) && !other(row)),
                ),
                _ => (
                    format!("({} && {})", first.code, second.code),
                    Box::new(move |row| one(row) && other(row)),
                ),
            }
        }
    };
    Rule { code, holds }
}

struct Function {
    source: String,
    /// Each valid row, and how many of the guards it gets past.
    rows: BTreeMap<Vec<usize>, usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Guarded,
    /// Its guards call a function, so it names their parameters in `early_return`.
    Declared,
    RunTime,
    Planned,
}

fn function(random: &mut Rng, name: &str, kind: Kind) -> Option<Function> {
    let is_run_time = matches!(kind, Kind::RunTime | Kind::Planned);
    let sizes: Vec<usize> = NAMES.iter().map(|_| random.usize(2..5)).collect();
    let count = if is_run_time { random.usize(1..3) } else { 0 };
    let forbidden: Vec<Rule> = (0..count).map(|_| rule(random, 1)).collect();
    let count = random.usize(usize::from(!is_run_time)..3);
    let guards: Vec<Rule> =
        (0..count).map(|_| rule(random, usize::from(kind != Kind::Declared))).collect();

    let mut options = String::new();
    for (name, size) in NAMES.iter().zip(&sizes) {
        _ = write!(
            options,
            "{name} {} 0..{size}, ",
            if is_run_time && random.bool() { "in" } else { "=" }
        );
    }
    for rule in &forbidden {
        _ = write!(options, "where !identity({}), ", rule.code);
    }
    if kind == Kind::Planned {
        _ = write!(options, "plan = \"{name}.tsv\"");
    } else if kind == Kind::Declared {
        let is_named = |name: &&str| {
            guards.iter().any(|guard| {
                guard.code.split(|c: char| !c.is_alphabetic()).any(|word| word == *name)
            })
        };
        _ = write!(
            options,
            "early_return({})",
            NAMES.into_iter().filter(is_named).collect::<Vec<_>>().join(", ")
        );
    }
    let report =
        |depth| format!("println!(\"\\nROW {name} {depth} {{a}} {{b}} {{c}} {{d}} {{e}}\");");
    let call = if kind == Kind::Declared { "identity" } else { "" };
    let mut body = String::new();
    for (depth, guard) in guards.iter().enumerate() {
        _ = writeln!(body, "if {call}({}) {{ {} return; }}", guard.code, report(depth));
    }
    let source = format!(
        "#[pairwise::pairwise({options})] fn {name}(a: u8, b: u8, c: u8, d: u8, e: u8) {{\n{body}{} }}\n",
        report(guards.len())
    );

    let mut all = vec![Vec::new()];
    for &size in &sizes {
        all = all
            .iter()
            .flat_map(|row: &Vec<usize>| (0..size).map(move |value| [&row[..], &[value]].concat()))
            .collect();
    }
    all.retain(|row| forbidden.iter().all(|rule| !(rule.holds)(row)));
    let has_every_value =
        (0..5).all(|p| (0..sizes[p]).all(|value| all.iter().any(|row| row[p] == value)));
    let depth = |row: Vec<usize>| {
        let depth = guards.iter().take_while(|guard| !(guard.holds)(&row)).count();
        (row, depth)
    };
    let rows: BTreeMap<_, _> = all.into_iter().map(depth).collect();
    let has_work = rows.values().any(|&depth| depth == guards.len());
    (has_every_value && has_work).then_some(Function { source, rows })
}

/// How deep into the body each pair gets, and the depths at which rows stop.
fn reach(rows: &BTreeMap<Vec<usize>, usize>) -> (BTreeMap<[usize; 4], usize>, BTreeSet<usize>) {
    let mut pairs = BTreeMap::new();
    for (row, &depth) in rows {
        for (x, y) in (0..5).flat_map(|x| (0..x).map(move |y| (x, y))) {
            let deepest = pairs.entry([x, row[x], y, row[y]]).or_insert(depth);
            *deepest = depth.max(*deepest);
        }
    }
    (pairs, rows.values().copied().collect())
}

#[test]
fn every_pair_gets_as_far_into_the_body_as_it_can() {
    let random = &mut Rng::with_seed(11);
    let kinds = [Kind::Guarded, Kind::RunTime, Kind::Planned, Kind::Guarded, Kind::Declared];
    let make = |(index, kind)| {
        std::iter::repeat_with(|| function(random, &format!("f{index}"), kind)).flatten().next()
    };
    let functions: Vec<Function> =
        kinds.into_iter().cycle().take(40).enumerate().filter_map(make).collect();
    let source: String = functions.iter().map(|function| &*function.source).collect();
    let scratch = Scratch::new(
        "random",
        &format!("#![cfg(test)] #![allow(unused_parens)] use std::convert::identity;\n{source}"),
    );
    _ = scratch.run("PAIRWISE_UPDATE=1 cargo test ::_update_plan").passes();
    let output = scratch.run("cargo test -- --nocapture").passes();

    let (mut run, mut possible) = (0, 0);
    for (index, function) in functions.iter().enumerate() {
        let prefix = format!("ROW f{index} ");
        let row = |line: &str| {
            let mut numbers: Vec<usize> =
                line.split(' ').map(|number| number.parse().unwrap()).collect();
            (numbers.split_off(1), numbers[0])
        };
        let rows: BTreeMap<_, _> =
            output.lines().filter_map(|line| line.strip_prefix(&prefix)).map(row).collect();
        assert!(
            rows.iter().all(|(row, depth)| function.rows.get(row) == Some(depth)),
            "{}",
            function.source
        );
        assert_eq!(reach(&rows), reach(&function.rows), "{}", function.source);
        (run, possible) = (run + rows.len(), possible + function.rows.len());
    }
    assert!(run * 4 < possible, "{run} of {possible}");
}

const WORK: &str = "work(NAME, [a, b, c, d, e]);";

/// Random statements, in which `jumps` are the ways out.
fn statements(random: &mut Rng, depth: usize, jumps: &[&str]) -> String {
    let inner = |random: &mut Rng, jumps: &[&str]| statements(random, depth - 1, jumps);
    let condition = |random: &mut Rng| {
        let call = if random.usize(..12) == 0 { "identity" } else { "" };
        format!("{call}({})", rule(random, 0).code)
    };
    let mut code = String::new();
    for _ in 0..random.usize(1..3) {
        let (name, looping) = (NAMES[random.usize(..5)], [jumps, &["continue", "break"]].concat());
        let statement = match random.usize(if depth == 0 { 0..3 } else { 2..9 }) {
            0 => WORK.to_owned(),
            1 => String::new(),
            2 => format!("if {} {{ {}; }}", condition(random), jumps[random.usize(..jumps.len())]),
            3 | 4 => format!("if {} {{ {} }}", condition(random), inner(random, jumps)),
            5 => {
                let (then, otherwise) = (inner(random, jumps), inner(random, jumps));
                format!("if {} {{ {then} return; }} else {{ {otherwise} }}", condition(random))
            }
            6 => {
                let (first, rest) = (inner(random, jumps), inner(random, jumps));
                format!("match {name} {{ 0 => {{ {first} }} 1 => {{}} _ => {{ {rest} }} }}")
            }
            7 => format!("for _ in 0..{name} {{ {} }}", inner(random, &looping)),
            _ => {
                let (before, last) = (inner(random, &["return"]), condition(random));
                format!("run(|| {{ {before} if {last} {{ {WORK} }} }});")
            }
        };
        code += &statement;
    }
    code
}

/// rustc is the oracle: each body is also a plain function, which a test calls on every row.
#[test]
fn every_pair_that_can_reach_the_work_does_however_the_body_branches() {
    const ARGUMENTS: &str = "a: u8, b: u8, c: u8, d: u8, e: u8";
    let (random, count) = (&mut Rng::with_seed(19), 40);
    let mut source = String::from(
        "#![cfg(test)] #![allow(warnings)] use std::convert::identity;
         fn run(test: impl Fn()) { test() }
         fn work(name: &str, row: [u8; 5]) { println!(\"\\nROW {name} {row:?}\"); }\n",
    );
    let mut bodies = Vec::new();
    for index in 0..count {
        // Some rows always work, so that no function is refused for testing nothing.
        let body =
            format!("if a == 2 && e == 1 {{ {WORK} }} {}", statements(random, 2, &["return"]));
        let [ours, all] =
            ["ours", "all"].map(|kind| body.replace("NAME", &format!("\"{kind}{index}\"")));
        _ = writeln!(
            source,
            "#[pairwise::pairwise(a = 0..3, b = 0..3, c = 0..3, d = 0..3, e = 0..3, model = late)]
             fn ours{index}({ARGUMENTS}) {{ {ours} }}
             #[test] fn all{index}() {{
                 fn body({ARGUMENTS}) {{ {all} }}
                 (0..243).for_each(|n| body(n % 3, n / 3 % 3, n / 9 % 3, n / 27 % 3, n / 81));
             }}"
        );
        bodies.push(body);
    }
    // This lets a `return` after some work pass without an error.
    source += "pairwise::model! { late { early_return() } }";
    let output = Scratch::new("random-branches", &source).run("cargo test -- --nocapture").passes();

    let pairs = |name: String| {
        let prefix = format!("ROW {name} [");
        let rows = output.lines().filter_map(|line| line.strip_prefix(&prefix)?.strip_suffix(']'));
        let rows = rows.map(|row| (row.split(", ").map(|cell| cell.parse().unwrap()).collect(), 0));
        reach(&rows.collect()).0
    };
    for (index, body) in bodies.iter().enumerate() {
        assert_eq!(pairs(format!("ours{index}")), pairs(format!("all{index}")), "{body}");
    }
    let tests = output.lines().filter(|line| line.starts_with("test ours")).count();
    assert!(tests < count * 243 / 2, "{tests} tests");
}
