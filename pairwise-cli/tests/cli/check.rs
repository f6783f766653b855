//! `pairwise check`.

use std::process::Stdio;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::{CHECKOUT, Folder};

/// Line 8 breaks the constraint, and line 10 adds nothing.
pub const CASES: &str = "\
Browser,OS,Payment,Language
Chrome,Windows,Card,en
Chrome,macOS,Wallet,de
Chrome,Linux,Invoice,en
Firefox,Windows,Wallet,en
Firefox,macOS,Invoice,de
Firefox,Linux,Card,de
Safari,Windows,Invoice,de
Safari,macOS,Card,en
Chrome,Windows,Wallet,en
";

fn with_cases() -> Folder {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("rows", CASES);
    folder
}

#[test]
fn a_generated_suite_passes_and_fails_without_any_one_row() {
    let folder = Folder::with_model(CHECKOUT);
    let rows = folder.output("generate model");
    folder.write("rows", &rows);
    let text = folder.output("check model rows");
    assert!(text.starts_with("11 rows: valid and complete\n  strength 2: 43 of 43 pairs (100%)\n"));
    assert_eq!(text.lines().count(), 3);
    assert_eq!(folder.run("check model rows --strength 3").code, 1);
    for line in rows.lines().skip(1) {
        folder.write("fewer", rows.replace(&format!("{line}\n"), ""));
        assert_eq!(folder.run("check model fewer").code, 1, "without {line}");
    }
}

#[test]
fn it_names_what_is_broken_missing_and_spare() {
    let run = with_cases().run("check model rows");
    let expected = r#"9 rows: neither valid nor complete
  strength 2: 37 of 43 pairs (86%)
  strength 3: 30 of 71 triples (42.2%)

1 row breaks a rule, and covers nothing:
  line 8: Browser = Safari, OS = Windows
    model:5: IF [Browser] = "Safari" THEN [OS] = "macOS";

6 pairs are missing:
  Browser = Safari, Payment = Wallet
  Browser = Safari, Payment = Invoice
  Browser = Safari, Language = de
  OS = Windows, Payment = Invoice
  OS = Windows, Language = de
  OS = Linux, Payment = Wallet
help: `pairwise generate MODEL --include ROWS` adds the rows they need

1 row adds nothing:
  line 10
"#;
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (1, expected, ""));
}

#[test]
fn json_has_the_same_findings() {
    let run = with_cases().run("check model rows --format json");
    let mut found: Value = serde_json::from_str(&run.stdout).unwrap();
    let missing = found["missing"].take();
    assert_eq!(missing[5], json!({ "OS": "Linux", "Payment": "Wallet" }));
    let constraint = json!({ "line": 5, "text": CHECKOUT.lines().last() });
    let values = json!({ "Browser": "Safari", "OS": "Windows" });
    let expected = json!({
        "ok": false, "valid": false, "complete": false, "rows": 9, "missing": null,
        "coverage": { "strength": 2, "covered": 37, "feasible": 43, "percent": 86.0 },
        "next": { "strength": 3, "covered": 30, "feasible": 71, "percent": 42.2 },
        "violations": [{ "line": 8, "constraint": constraint, "values": values }],
        "redundant_lines": [10],
    });
    assert_eq!((run.code, found), (1, expected));
}

#[test]
fn lines_are_those_of_the_file_as_it_was_saved() {
    let folder = with_cases();
    let noted = CASES.replace(',', ";").replace("Language", "Language;Notes").to_uppercase();
    folder.write("saved", format!("\u{feff}Release 4\n\n{noted}").replace('\n', "\r\n"));
    let clean = folder.run("check model rows").stdout;
    let shifted = clean.replace("line 10", "line 12").replace("line 8", "line 10");
    assert_eq!(folder.run("check model saved").stdout, shifted);
}

#[test]
fn an_invalid_value_hides_the_rest_of_its_row() {
    let folder = Folder::with_model("A: 1, ~0\nB: x, ~y\nC: p, q");
    folder.write("rows", "A,B,C\n1,x,p\n~0,x,p\n0,x,q\n1,~y,p\n1,y,q\n0,y,p\n");
    let text = folder.run("check model rows").stdout;
    assert!(
        text.contains("line 7: A = 0, B = y\n    no row may hold two invalid values"),
        "{text}"
    );
    assert!(text.contains("2 pairs are missing:\n  A = 1, C = q\n  B = x, C = q\n"), "{text}");
}

#[test]
fn long_lists_are_cut_unless_asked_for() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("rows", "Browser,OS,Payment,Language\n");
    assert!(folder.run("check model rows").stdout.contains("  and 18 more (`--all`)\n"));
    assert_eq!(folder.run("check model rows --all").stdout.matches(" = ").count(), 2 * 43);
}

#[test]
fn a_next_strength_past_the_limit_is_skipped() {
    let values = Vec::from_iter((0..10_000).map(|value| value.to_string())).join(",");
    let folder = Folder::with_model(
        ["A", "B", "C", "D", "E", "F"].map(|p| format!("{p}: {values}\n")).concat(),
    );
    folder.write("rows", "A,B,C,D,E,F\n1,2,3,4,5,6\n");
    let text = folder.run("check model rows -t 1").stdout;
    assert!(text.contains("6 of 60,000 values (0%)\n  strength 2: too large"), "{text}");
    folder.assert_fails("check model rows", 2, "limit");
}

#[test]
fn bad_input_exits_with_2() {
    let folder = with_cases();
    folder.write("typo", CASES.replace("Linux,Card", "Linx,Card"));
    folder.assert_fails("check model typo", 2, "did you mean `Linux`?");
    folder.write("column", CASES.replace("Payment", "Paymnt"));
    folder.assert_fails("check model column", 2, "did you mean `Payment`?");
    folder.write("blank", CASES.replace("Linux,Card", ",Card"));
    folder.assert_fails("check model blank", 2, "the row has no value for `OS`");
    folder.assert_fails("check model absent", 2, "cannot read `absent`");
}

#[test]
fn a_closed_pipe_does_not_turn_a_failure_green() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = with_cases();
    let status = folder.command("check model rows").stdout(Stdio::from(writer)).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn a_star_covers_nothing() {
    let folder =
        Folder::with_model("A: 0, 1, 2\nB: 0, 1\nC: 0, 1\nD: 0, 1\nIF [A] = 1 THEN [B] = 1;");
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..10 {
        let cell = |size| if random.u8(..3) == 0 { '*' } else { random.char('0'..size) };
        let rows: Vec<char> = ['3', '2', '2', '2'].repeat(8).into_iter().map(cell).collect();
        let lines =
            rows.chunks(4).map(|row| format!("{},{},{},{}\n", row[0], row[1], row[2], row[3]));
        folder.write("rows", format!("A,B,C,D\n{}", String::from_iter(lines)));
        let found = folder.run("check model rows -f json --report r.html").stdout;
        let found: serde_json::Value = serde_json::from_str(&found).unwrap();

        let valid: Vec<&[char]> = rows.chunks(4).filter(|row| row[..2] != ['1', '0']).collect();
        assert_eq!(found["violations"].as_array().unwrap().len(), 8 - valid.len());
        for (strength, field) in [(2, "coverage"), (3, "next")] {
            let mut held = std::collections::HashSet::new();
            for (row, set) in valid.iter().flat_map(|row| (0..16u8).map(move |set| (row, set))) {
                let cells =
                    Vec::from_iter((0..4).filter(|p| set >> p & 1 == 1).map(|p| (p, row[p])));
                if cells.len() == strength && cells.iter().all(|cell| cell.1 != '*') {
                    held.insert(cells);
                }
            }
            assert_eq!(found[field]["covered"], held.len(), "{rows:?}");
        }
    }
    folder.write("rows", "A,B,C,D\n0,*,,1");
    folder.assert_fails("check model rows", 2, "the row has no value for");
}
