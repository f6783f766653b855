//! Plans, created and updated by the real cargo.

use pretty_assertions::assert_eq;

use crate::scratch::Scratch;

#[test]
fn a_plan_is_created_checked_and_updated_by_the_command_in_its_error() {
    let source = |values: &str| {
        format!(
            "#[cfg(test)] #[pairwise::pairwise(a = [{values}], plan = \"plans/f.tsv\")]
             fn f(_a: &str, _b: bool, _c: bool, _d: bool) {{}}"
        )
    };
    let scratch = Scratch::new("planned", &source(r#""x", "", "=1""#));
    let update = "PAIRWISE_UPDATE=1 cargo test -p planned f::_update_plan";
    scratch.run("cargo test").fails_with(&format!("create it with `{update}`"));
    _ = scratch.run(update).passes();
    let (first_plan, first_tests) = (scratch.read("plans/f.tsv"), scratch.list(""));
    assert!(first_plan.starts_with("# pairwise plan 1\n# written for planned::f\na\tb\tc\td\n"));
    assert_eq!(scratch.list("PAIRWISE_SEED=3"), first_tests);
    assert_eq!(scratch.list("PAIRWISE_STRENGTH=all").len(), 24);

    scratch.write("src/lib.rs", source(r#""x", "", "=1", "new""#));
    scratch.run("cargo test").fails_with("no row holds `a = new, b = false`");
    assert!(scratch.run(update).passes().contains("f.tsv\n  added a = new, "));
    assert!(scratch.read("plans/f.tsv").starts_with(&first_plan));
    assert_eq!(scratch.list("").len(), first_tests.len() + 2);

    scratch.write("plans/f.tsv", &first_plan);
    scratch.run("cargo test").fails_with(update);

    scratch.write("plans/f.tsv", first_plan.replace("plan 1", "plan 2"));
    scratch.run(update).fails_with("reads plans of version 1");
    scratch.write("plans/f.tsv", "Someone's notes.\n");
    scratch.run(update).fails_with("plans/f.tsv:1:1: ");
    assert_eq!(scratch.read("plans/f.tsv"), "Someone's notes.\n");
}

#[test]
fn rows_run_with_the_aliases_that_they_were_written_with() {
    let source = r#"#[cfg(test)] #[pairwise::pairwise(model = "m.pict", plan = "f.tsv")]
        fn f(_a: &str, _b: u8, _c: u8) {}"#;
    let scratch = Scratch::new("aliased", source);
    scratch.write("m.pict", "a: x | y\nb: 0, 1\nc: 0, 1\n");
    scratch.write("f.tsv", "a,b,c,why\ny,0,0,bug\ny,0,1\ny,1,0\nx,1,1\n");
    let names = ["f::a_x__b_1__c_1", "f::a_y__b_0__c_0", "f::a_y__b_0__c_1", "f::a_y__b_1__c_0"];
    assert_eq!(scratch.list(""), names);
    assert_eq!(scratch.list("PAIRWISE_STRENGTH=3"), names);

    scratch.write("src/lib.rs", source.replace("f.tsv", "./m.pict"));
    scratch.run("PAIRWISE_UPDATE=1 cargo test").fails_with("this is the function's model");
}

#[test]
fn a_second_function_may_not_update_a_plan() {
    let module = |name: &str, values: &str| {
        format!(
            "#[cfg(test)] mod {name} {{
                #[pairwise::pairwise(a = [{values}], plan = \"f.tsv\")] fn f(_a: u8) {{}}
            }}"
        )
    };
    let scratch = Scratch::new("sharing", &(module("one", "1, 2") + &module("two", "3, 4")));
    let update = "PAIRWISE_UPDATE=1 cargo test ::_update_plan -- --test-threads 1";
    for _ in 0..2 {
        scratch
            .run(update)
            .fails_with("written for `sharing::one::f`, so `sharing::two::f` may not");
        let plan = "# pairwise plan 1\n# written for sharing::one::f\na\n1\n2\n";
        assert_eq!(scratch.read("f.tsv"), plan);
    }
}

#[test]
fn an_update_shrinks_a_plan_in_place_and_spares_one_that_is_read_only() {
    let source = |values: &str| {
        format!(
            "#[cfg(test)] #[pairwise::pairwise(a = [{values}], plan = \"plans/f.tsv\")] fn f(_a: u8) {{}}"
        )
    };
    let scratch = Scratch::new("read_only", &source("1, 2, 3"));
    let update = "PAIRWISE_UPDATE=1 cargo test f::_update_plan";
    _ = scratch.run(update).passes();
    assert_eq!(scratch.list("").len(), 3);
    let (plan, path) = (scratch.read("plans/f.tsv"), scratch.path("plans/f.tsv"));
    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(&path, read_only).unwrap();
    assert!(scratch.run(update).passes().contains("is up to date"));

    scratch.write("src/lib.rs", source("1, 2"));
    let refused = scratch.run(update);
    std::fs::set_permissions(&path, writable).unwrap();
    refused.fails_with("f.tsv: it is read-only");
    assert_eq!(scratch.read("plans/f.tsv"), plan);

    // A second name shows that no other file, which a signal could leave behind, takes its place.
    std::fs::hard_link(&path, scratch.path("link")).unwrap();
    _ = scratch.run(update).passes();
    assert_eq!(scratch.read("link"), plan.replace("3\n", ""));
}
