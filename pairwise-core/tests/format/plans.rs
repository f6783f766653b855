use pairwise_core::internal::format::plan::{self, Plan, Review, Update};
use pairwise_core::{Error, Options, generate};
use pretty_assertions::assert_eq;

use crate::model;

const MODEL: &str = "a: x | ex, y\nb: 1, 2";
const PLAN: &str = "# pairwise plan 1\na\tb\nex\t1\nex\t2\ny\t1\ny\t2\n";

fn review(model_text: &str, text: &str) -> Result<Review, Error> {
    let model = model(model_text);
    let plan = Plan::read(text, &model)?;
    let (keeping, options) = plan.request(&Options::default());
    plan.review(generate(&keeping, &options)?, options.strength)
}

/// The update, after which the plan must be current.
#[track_caller]
fn update(model_text: &str, text: &str) -> Update {
    let update = review(model_text, text).unwrap().update.expect("the plan is stale");
    assert!(review(model_text, &update.text).unwrap().update.is_none(), "{}", update.text);
    update
}

#[track_caller]
fn assert_refused(model_text: &str, text: &str, message: &str) {
    let error = review(model_text, text).err().expect("a refusal").to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn a_current_plan_gives_its_rows_with_their_aliases() {
    let Review { suite, update } = review(MODEL, &format!("{PLAN}x\t1\ny\t1\n")).unwrap();
    assert!(update.is_none());
    let rows = [["ex", "1"], ["ex", "2"], ["y", "1"], ["y", "2"], ["x", "1"]];
    assert_eq!(suite.names(&model(MODEL)), rows);
}

#[test]
fn a_first_plan_keeps_the_comments_that_wait_for_it() {
    assert!(update(MODEL, "").text.starts_with("# pairwise plan 1\na\tb\n"));
    let comments = "# pairwise plan 1\n# see the wiki\n";
    assert!(update(MODEL, comments).text.starts_with(&format!("{comments}a\tb\n")));
}

#[test]
fn an_update_changes_only_what_it_must_and_says_what() {
    let text = "\u{feff}# pairwise plan 1;;\r\nRelease 4\r\nb;Why;a;\r\n1;\"one;\r\ntwo\";EX;!\r\n\
                #below: slow\r\n2;;ex;\r\n;only a note\r\n1;;y;;# checked\r\n2;;y;";
    let Update { reason, text: new, changes } =
        update("a: x | ex, y\nb: 1, 2, 3\n[a] = \"x\" OR [b] = 1;", text);
    assert_eq!(reason.message, "the model does not allow this row");
    assert_eq!(new, text.replace("2;;y;", "3;;x;;\r\n"));
    assert_eq!(changes, "  dropped line 10: a = y, b = 2\n  added a = x, b = 3\n");
}

#[test]
fn columns_come_and_go_without_loss() {
    let text = "# pairwise plan 1\nold\ta\tnote\n7\tx\tfirst\nold\ta\tnote\n\tgone\n";
    let Update { reason, text, changes } = update("a: x\nnew: 5", text);
    assert_eq!(reason.message, "there is no column for `new`");
    let rows = "old\ta\tnote\tnew\n7\tx\tfirst\t5\nold\ta\tnote\n";
    assert_eq!(text, format!("# pairwise plan 1\n{rows}"), "{changes}");
}

#[test]
fn a_value_that_is_gone_gives_way_to_another() {
    let Update { reason, text, changes } = update("a: x | ex, yy\nb: 1, 2", PLAN);
    assert_eq!(reason.message, "`a` has no value `y`");
    assert_eq!(text, PLAN.replace("\ny\t", "\nyy\t"));
    assert_eq!(changes, "  changed line 5: a = yy\n  changed line 6: a = yy\n");
    assert_eq!(update("a: x | ex\nb: 1, 2", PLAN).text, PLAN.replace("y\t1\ny\t2\n", ""));
}

#[test]
fn what_an_update_would_lose_stops_it() {
    let fewer = "a: x | ex, y\nb: 1, 2\n[a] = \"x\" OR [b] = 1;";
    let with_notes = PLAN.replace("a\tb", "a\tb\t").replace("y\t2", "y\t2\tbug 12");
    assert_refused(fewer, &with_notes, "would lose its notes");
    assert_refused(fewer, &format!("{PLAN}Slow ones\n"), "not a row of the model");
    assert_refused(fewer, &format!("{PLAN}y\t1\tslipped\n"), "more cells than the header");
    assert_refused(MODEL, &PLAN.replace("a\tb", "a\tb\ta"), "`a` has two columns");
    assert_refused("c: 1, 2", PLAN, "need a header");
    assert_refused(MODEL, &PLAN.replace("plan 1", "plan 2"), "reads plans of version 1");
}

#[test]
fn a_file_with_no_title_is_updated_only_if_it_has_the_look_of_a_plan() {
    for other in ["b,price\n1,9.99\n", "a\nAlice\nBob\n", "a,x,y\nb,1,2\n", "a,b,sum\nx,1,2\n"] {
        assert_refused(MODEL, other, "may not be a plan");
    }
    let bare = PLAN.replace("# pairwise plan 1\n", "");
    assert!(review(MODEL, &bare).unwrap().update.is_none());
    assert!(
        update(&format!("{MODEL}\nc: 0"), &bare).text.starts_with("# pairwise plan 1\na\tb\tc\n")
    );
}

#[test]
fn a_plan_belongs_to_the_function_that_first_updates_it() {
    let plan::Signature { before, owner, after } = plan::Signature::of(PLAN);
    let signed = format!("{before}shop::pays{after}");
    assert_eq!(owner, None);
    assert_eq!(signed, PLAN.replace("a\tb", "# written for shop::pays\na\tb"));
    let saved = signed.replace('\t', ",").replace("pays", "pays,");
    let plan::Signature { before, owner, after } = plan::Signature::of(&saved);
    assert_eq!(owner.as_deref(), Some("shop::pays"));
    assert_eq!(format!("{before}shop::pays{after}"), saved);
}

#[test]
fn labels_are_read_without_the_values() {
    let text = "# pairwise plan 1\nnote\tb\ta\nhi\t'=1\t~\"x\n\t\"p\"\"q\"\t\n\t'=1\t~\"x\nonly\n";
    assert_eq!(plan::labels(text, &["a", "b"]).unwrap(), [["~\"x", "=1"], ["", "p\"q"]]);
    assert_eq!(plan::value(&model(MODEL).parameters[0], "ex"), Some((0, 1)));
}

#[test]
fn updates_keep_every_comment_and_every_note_beside_its_row() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut text = String::from("# pairwise plan 1\nb\tnote\ta\n");
        let mut whole = Vec::new();
        for line in 0..random.usize(..8) {
            let a = *random.choice(&["x", "ex", "y", "", "gone"]).unwrap();
            let (b, note) =
                (random.u8(1..4), if random.bool() { format!("n{line}") } else { "".into() });
            let row = format!("{b}\t{note}\t{a}");
            text += &format!("{row}\n# comment {line}\n");
            whole.push(if matches!(a, "" | "gone") || note.is_empty() { note } else { row });
            whole.push(format!("# comment {line}"));
        }
        let new = update("a: x | ex, y\nb: 1, 2, 3\nc: p, q", &text).text;
        let mut rest = &*new;
        for piece in whole {
            rest = rest.split_once(&piece).unwrap_or_else(|| panic!("{piece} in\n{new}")).1;
        }
    }
}

#[test]
fn a_plan_may_have_a_total_and_full_width_digits() {
    let text = format!("{}Total\t\n", PLAN.replace("\t2", "\t２"));
    assert!(review(MODEL, &text).unwrap().update.is_none());
    assert_eq!(plan::labels(&text, &["a", "b"]).unwrap().len(), 4);
}
