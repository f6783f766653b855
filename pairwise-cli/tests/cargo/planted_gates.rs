//! Seeded crates in which some code lacks the gate of an item that it needs.

use fastrand::Rng;

use crate::{Scratch, list, package};

/// A `cfg` predicate. Sets of features are bits.
struct Gate {
    text: String,
    is_open: Box<dyn Fn(u32) -> bool>,
}

fn gate(random: &mut Rng, features: u32) -> Gate {
    let kind = random.usize(..8);
    let mut chosen = random.choose_multiple(0..features, [1, 1, 1, 2, 3, 4, 2, 2][kind]);
    random.shuffle(&mut chosen);
    let names: Vec<String> =
        chosen.iter().map(|feature| format!("feature = \"f{feature}\"")).collect();
    let (first, mask) = (1 << chosen[0], chosen.iter().map(|feature| 1 << feature).sum::<u32>());
    let (text, is_open): (_, Box<dyn Fn(u32) -> bool>) = match kind {
        6 => (format!("all(unix, {})", names.join(", ")), Box::new(move |set| set & mask == mask)),
        7 => (
            format!("all({}, not({}))", names[0], names[1]),
            Box::new(move |set| set & mask == first),
        ),
        _ => (format!("any({})", names.join(", ")), Box::new(move |set| set & mask != 0)),
    };
    Gate { text, is_open }
}

/// The ways for the first gate, written `GATE`, to lead to a file.
const ROUTES: [(&str, &str, &str); 9] = [
    ("src/lib.rs", "#[cfg(GATE)] pub mod user;", "src/user.rs"),
    ("src/lib.rs", "cfg_select! { GATE => { pub mod user; } _ => {} }", "src/user/mod.rs"),
    ("src/lib.rs", "cfg_select! { not(GATE) => {} _ => { pub mod user; } }", "src/user.rs"),
    ("src/lib.rs", r#"#[cfg(GATE)] #[path = "../shared/x.rs"] pub mod user;"#, "shared/x.rs"),
    ("src/lib.rs", r#"#[cfg_attr(GATE, path = "x.rs")] pub mod empty;"#, "src/x.rs"),
    ("src/lib.rs", r#"#[cfg_attr(not(GATE), path = "empty.rs")] pub mod user;"#, "src/user.rs"),
    (
        "src/lib.rs",
        r#"#[path = "far"] pub mod near { #[cfg(GATE)] pub mod user; }"#,
        "src/far/user.rs",
    ),
    ("src/lib.rs", r#"#[cfg(GATE)] include!("../shared/x.in");"#, "shared/x.in"),
    ("tests/api/main.rs", "#![cfg(GATE)] use planted::*; mod user;", "tests/api/user.rs"),
];

/// Puts the use behind its gates: on the way to another file, in a macro, and on a statement.
fn write_source(scratch: &Scratch, route: usize, item: &Gate, gates: &[Gate], others: &[Gate]) {
    let text = |at: usize| gates.get(at).map_or("all()", |gate| &gate.text);
    let (from, way, to) = ROUTES[route];
    let mut root = format!(
        "#[macro_export] macro_rules! gated {{ ($($item:item)*) => {{ $(#[cfg({})] #[allow(unused)] $item)* }} }}
        #[cfg({})] pub fn needed() {{}}\n",
        text(1), item.text,
    );
    for (index, other) in others.iter().enumerate() {
        root += &format!("#[cfg({})] pub fn other{index}() {{}}\n", other.text);
    }
    scratch.write("src/empty.rs", "");
    scratch.write("src/lib.rs", &root);
    let start = if from == "src/lib.rs" { root } else { String::new() };
    scratch.write(from, &(start + &way.replace("GATE", text(0))));
    let user =
        format!("gated! {{ pub fn call<A, B>() {{ #[cfg({})] crate::needed(); }} }}", text(2));
    scratch.write(to, &user);
}

#[test]
fn it_meets_more_faults_than_every_two_features_do_in_fewer_sets() {
    let scale = std::env::var("PAIRWISE_TEST_SCALE").map_or(1, |text| text.parse().unwrap());
    let (mut crates, mut ours, mut theirs) = (0, [0, 0], [0, 0]);
    for seed in 0..54 * scale {
        let random = &mut Rng::with_seed(seed);
        let count = random.u32(6..=14);
        let implied: Vec<Vec<u32>> = (0..count)
            .map(|feature| (0..feature).filter(|_| random.u8(..12) == 0).collect())
            .collect();
        let closure = |set: u32| {
            let lists = implied.iter().enumerate().rev();
            lists.fold(set, |set, (feature, others)| {
                others.iter().fold(set, |set, other| set | (set >> feature & 1) << other)
            })
        };
        let (item, depth) = (gate(random, count), random.usize(1..=3));
        let gates: Vec<Gate> = (0..depth).map(|_| gate(random, count)).collect();
        let others: Vec<Gate> = (0..10).map(|_| gate(random, count)).collect();
        let fails = |&set: &u32| {
            gates.iter().all(|gate| (gate.is_open)(closure(set))) && !(item.is_open)(closure(set))
        };
        if !(0..1 << count).any(|set| fails(&set)) {
            continue;
        }
        let mut manifest = package("planted", 2021) + "[features]\n";
        for (feature, others) in implied.iter().enumerate() {
            manifest += &format!(
                "f{feature} = {:?}\n",
                Vec::from_iter(others.iter().map(|other| format!("f{other}")))
            );
        }
        let scratch = Scratch::with(&[("Cargo.toml", &manifest)]);
        write_source(&scratch, seed as usize % ROUTES.len(), &item, &gates, &others);

        let bit = |name: &str| 1 << name[1..].parse::<u32>().unwrap();
        let listed: Vec<u32> = list(&scratch, "-- check --all-targets")
            .iter()
            .map(|set| set.1.split_terminator(',').map(bit).sum())
            .collect();
        let mut shallow: Vec<u32> =
            (0..1u32 << count).filter(|set| set.count_ones() <= 2).map(closure).collect();
        shallow.push((1 << count) - 1);
        shallow.sort_unstable();
        shallow.dedup();
        assert!(listed.iter().any(fails), "seed {seed}");
        crates += 1;
        for ([found, builds], sets) in [(&mut ours, listed), (&mut theirs, shallow)] {
            *found += usize::from(sets.iter().any(fails));
            *builds += sets.len();
        }
    }
    println!(
        "{crates} crates; faults met and sets: {ours:?}, or with at most two features on {theirs:?}"
    );
    assert!(ours[0] >= theirs[0] && 2 * ours[1] < theirs[1]);
}
