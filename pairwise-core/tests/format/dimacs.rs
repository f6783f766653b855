use pairwise_core::{Options, generate};

use crate::{assert_refused, model};

const SHOP: &str = "c 1 Shop\nc 2 Gift card\nc p show 2 3 0\np cnf 4 3\n1 0\n-2 -3\n 0 -4 2 0\n";

#[test]
fn every_variable_is_a_column_and_only_those_shown_are_combined() {
    let model = model(SHOP);
    let names = Vec::from_iter(model.parameters.iter().map(|parameter| &*parameter.name));
    assert_eq!(names, ["Shop", "Gift card", "3", "4"]);
    let suite = generate(&model, &Options::default()).unwrap();
    let rows = Vec::from_iter(suite.names(&model).iter().map(|row| row[..3].concat()));
    assert_eq!(rows, ["100", "101", "110"]);
    assert_eq!((suite.combinations, suite.notices.len()), (3, 0));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let plain = model(SHOP);
    for text in [
        format!("\u{feff}{}", SHOP.replace('\n', "\r\n")),
        SHOP.replace('\n', " \n\n").replace("p cnf ", "p  cnf\t"),
        format!("c------ 3 rules\nc 3 clauses\nc 4 variables, 3 clauses\n{SHOP}"),
        SHOP.trim_suffix(" 0\n").to_owned(),
        format!("c made by hand\n{SHOP}%\n0\n"),
    ] {
        let saved = model(&text);
        assert_eq!(
            (&saved.parameters, &saved.constraints),
            (&plain.parameters, &plain.constraints)
        );
    }
}

#[test]
fn a_malformed_file_gets_its_place_and_cause() {
    assert_refused("p cnf 2 1\n1 3 0", "3", "there is no variable 3");
    assert_refused("p cnf 2 1\n1 x 0", "x", "expected a variable's number");
    assert_refused("p cnf 2 2\n1 2", "p cnf 2 2", "promises 2 clauses, and the file has 1");
    assert_refused("p cnf 2 2\n1 2 0", "p cnf 2 2", "promises 2 clauses, and the file has 1");
    assert_refused("p cnf 2 1\n1 0\n2 0", "2 0", "this is one more");
    assert_refused("p cnf two 1\n1 0", "p cnf two 1", "expected a header");
    assert_refused("1 -2 0", "1 -2 0", "expected a header");
    assert_refused("p cnf 99999 0", "99999", "the limit is 20000");
    assert_refused("c p show 5 0\np cnf 2 0", "5", "there is no variable 5");
    assert_refused("c 1 A\nc 2 A\np cnf 2 0", "A", "are both named");
}

#[test]
fn pict_text_keeps_which_variables_are_combined() {
    let (original, options) = (model(SHOP), Options::default());
    let converted = model(&pairwise_core::format::write_pict(&original).unwrap());
    assert_eq!(converted.parameters, original.parameters);
    assert_eq!(generate(&converted, &options).unwrap().combinations, 3);
}
