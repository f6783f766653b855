//! Conditional parameters, against every row of small models.

use std::collections::BTreeSet;

use pairwise_core::format::{Layout, ReadOptions, read_rows, write_rows};
use pairwise_core::internal::advance;
use pairwise_core::{
    Combination, Group, Isolation, Model, Options, Row, Strategy, Strength, analyze, generate,
    measure,
};

fn config() -> Model {
    let mut model = Model::new();
    model.add_parameter("os", ["Linux", "MacOs", "Windows"]);
    let zstd = (model.add_parameter("compression", ["Off", "Lz4", "Zstd"]), 2);
    model.add_conditional_parameter("level", [1, 9, 19], zstd);
    model.add_conditional_parameter("is_long", [false, true], zstd);
    model.add_parameter("checksum", ["None", "Some(false)", "Some(true)"]);
    model.add_parameter("is_streaming", [false, true]);
    model
}

/// Each way to give each of five parameters an earlier one as its parent, or none.
fn trees() -> impl Iterator<Item = Model> {
    (0..120).map(|mut shape| {
        let mut model = Model::new();
        for index in 0..5 {
            let (name, values, parent) =
                (format!("p{index}"), 0..2 + index % 2, shape % (index + 1));
            shape /= index + 1;
            match parent {
                0 => model.add_parameter(name, values),
                _ => model.add_conditional_parameter(name, values, (parent - 1, index % 2)),
            };
        }
        model
    })
}

fn valid_rows(model: &Model) -> Vec<Row> {
    let (sizes, mut rows) = (model.sizes(), Vec::new());
    let (all, mut row) = (Vec::from_iter(0..sizes.len()), vec![0; sizes.len()]);
    loop {
        if model.constraints.iter().all(|constraint| constraint.holds(&row)) {
            rows.push(row.clone());
        }
        if !advance(&mut row, &all, &sizes) {
            return rows;
        }
    }
}

/// The rows' combinations of up to `strength` values, none of them absent.
fn present(model: &Model, rows: &[Row], strength: usize) -> BTreeSet<Combination> {
    let mut all = BTreeSet::new();
    for row in rows {
        for chosen in (1..1u32 << row.len()).filter(|bits| bits.count_ones() as usize <= strength) {
            let cells = row.iter().copied().enumerate().filter(|(at, _)| chosen >> at & 1 == 1);
            if cells.clone().all(|(at, value)| !model.parameters[at].values[value].is_absent) {
                all.insert(cells.collect());
            }
        }
    }
    all
}

#[test]
fn a_config_takes_the_fewest_rows_and_counts_no_absent_value() {
    let model = config();
    let suite = generate(&model, &Options::default()).unwrap();
    let pairs = present(&model, &valid_rows(&model), 2).iter().filter(|it| it.len() == 2).count();
    assert_eq!((suite.rows.len(), suite.combinations), (15, pairs as u64));
    assert!(suite.is_minimal(), "{}", suite.summary(&model));
    let analysis = analyze(&model, &suite.rows, Strength::Of(2)).unwrap();
    assert_eq!(analysis.asked.gains.iter().sum::<u64>(), suite.combinations);
    let text = write_rows(&model, &suite, Layout::Csv);
    let table = read_rows(&text, &model, &ReadOptions::default()).unwrap();
    assert_eq!(table.whole_rows(&model).unwrap(), suite.rows);
}

#[test]
fn rows_are_complete_just_when_they_hold_every_combination_that_applies() {
    for (model, strength) in trees().zip([1, 2, 3, 2, 2, 5, 2].into_iter().cycle()) {
        let wanted = present(&model, &valid_rows(&model), strength);
        let options = Options::default().with_strength(Strength::Of(strength));
        let rows = generate(&model, &options).unwrap().rows;
        assert_eq!(present(&model, &rows, strength), wanted);
        for dropped in 0..rows.len() {
            let rest = [&rows[..dropped], &rows[dropped + 1..]].concat();
            let coverage = measure(&model, &rest, Strength::Of(strength)).unwrap();
            assert_eq!(coverage.is_complete(), present(&model, &rest, strength) == wanted);
        }
    }
}

#[test]
fn the_full_product_counts_a_field_only_with_its_variant() {
    for model in trees() {
        assert_eq!(model.full_product(), valid_rows(&model).len().to_string());
    }
}

#[test]
fn groups_and_submodels_lose_no_combination() {
    for members in [vec![0, 1, 2], vec![0, 2, 4], vec![1, 2, 3]] {
        let (mut grouped, mut nested) = (config(), config());
        grouped.groups.push(Group::new(members.clone(), Some(Strength::Of(3))));
        nested.submodels.push(Group::new(members.clone(), None));
        for (model, strength) in [(grouped, 3), (nested, 2)] {
            let held =
                present(&model, &generate(&model, &Options::default()).unwrap().rows, strength);
            let mut wanted = present(&model, &valid_rows(&model), strength);
            wanted
                .retain(|cells| cells.len() < 3 || cells.iter().all(|it| members.contains(&it.0)));
            assert!(wanted.is_subset(&held));
        }
    }
}

#[test]
fn base_choice_changes_a_field_from_the_base_of_its_variant() {
    let mut model = config();
    model.parameters[2].values[1].is_base = true;
    let suite = generate(&model, &Options::default().with_strategy(Strategy::BaseChoice)).unwrap();
    let mut codecs = Vec::from_iter(suite.names(&model).iter().map(|row| row[1..4].join(" ")));
    codecs.retain(|codec| codec != "Off n/a n/a");
    assert_eq!(
        codecs,
        ["Lz4 n/a n/a", "Zstd 9 false", "Zstd 1 false", "Zstd 19 false", "Zstd 9 true"]
    );
    assert_eq!(suite.rows.len(), 11);
}

#[test]
fn an_absent_value_in_no_row_is_no_notice() {
    let mut model = Model::new();
    model.add_parameter("codec", ["Zstd"]);
    model.add_conditional_parameter("level", [1, 9], (0, 0));
    assert_eq!(generate(&model, &Options::default()).unwrap().notices, []);
}

#[test]
fn a_cause_is_worded_by_the_parent_of_an_absent_value() {
    let model = config();
    for (levels, expected) in
        [(&[3][..], "compression != Zstd"), (&[0, 1, 2], "compression = Zstd"), (&[1], "level = 9")]
    {
        let mut isolation = Isolation::new(&model, 100);
        let mut rows = generate(&model, &Options::default()).unwrap().rows;
        while !rows.is_empty() {
            rows.iter().for_each(|row| isolation.record(row, !levels.contains(&row[2])));
            rows = isolation.probes(1);
        }
        let causes = isolation.findings().causes;
        assert_eq!(
            Vec::from_iter(causes.iter().map(|it| model.describe_terms(&it.terms))),
            [expected]
        );
        assert!(
            causes[0]
                .combination
                .iter()
                .all(|&(at, value)| !model.parameters[at].values[value].is_absent)
        );
    }
}
