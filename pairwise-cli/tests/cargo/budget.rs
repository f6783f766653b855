//! `cargo pairwise features` with `--rows` and `--round`.

use std::collections::BTreeSet;

use crate::features::{library, sets};

const FEATURES: &str = "[features]\na = []\nb = []\nc = []\nd = []\ne = []\n";

#[test]
fn a_cycle_builds_every_pair_and_each_round_the_included_set() {
    let rule = "[package.metadata.pairwise]\ninclude = [[\"a\", \"b\"]]";
    let scratch = library(&format!("{FEATURES}{rule}"), "");
    let rounds = (sets(&scratch, "").len() - 1).div_ceil(3);
    let mut all = BTreeSet::new();
    for round in rounds + 1..=2 * rounds {
        let taken = BTreeSet::from_iter(sets(&scratch, &format!("--rows 4 --round {round}")));
        assert!(taken.len() == 4 && taken.contains("a,b"), "{taken:?}");
        all.extend(taken);
    }
    assert!(["", "a", "b", "c", "d", "e", "a,b,c,d,e"].iter().all(|&set| all.contains(set)));
    let summary = format!("shop: round 1 is partial: it takes {rounds} rounds");
    assert!(scratch.run("features --list --rows 4 --round 1").stderr.contains(&summary));
    assert!(scratch.run("features --list --rows 1 --round 1").stderr.contains("at least 2"));
    assert!(scratch.run("features --list --rows 4").stderr.contains("--round"));
}

#[test]
fn a_package_with_few_sets_builds_them_all() {
    let scratch = library("[features]\na = []", "");
    assert_eq!(sets(&scratch, "--rows 6 --round 9"), ["", "a"]);
    assert_eq!(sets(&library(FEATURES, ""), "--each-feature --rows 2 --round 9").len(), 2);
}
