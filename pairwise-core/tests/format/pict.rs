use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::{Group, Outcome, Place, RequiredRow, Strength, Value};
use pretty_assertions::assert_eq;

use crate::{assert_refused, faults, model, valid_rows, value_names};

const HEAD: &str = "L: a, b, c\nN: 1, 2, 10\n";

#[test]
fn parameter_lines() {
    let model =
        model("# note\nOS @ 3: Win 7 | W7 (5), ~ BeOS, f(x)\nOld,x,y\nMore: <os>, <z>\n$R: ok");
    assert_eq!(
        value_names(&model),
        [&["Win 7", "BeOS", "f(x)"][..], &["x", "y"], &["Win 7", "BeOS", "f(x)", "<z>"], &["ok"]]
    );
    let os = &model.parameters[0];
    assert_eq!(os.values[0], Value::from("Win 7").with_alias("W7").with_weight(5));
    assert_eq!((&*os.name, os.strength), ("OS", Some(Strength::Of(3))));
    assert_eq!(model.invalid_values().collect::<Vec<_>>(), [(0, 1), (2, 1)]);
    assert!(model.parameters[3].is_result && !os.is_result);
}

#[test]
fn a_value_listed_twice_is_one_heavier_value() {
    let model = model("A: x, y, x (2), X");
    assert_eq!(value_names(&model), [["x", "y", "X"]]);
    assert_eq!(model.parameters[0].values[0].weight, 3);
}

#[test]
fn parameters_that_look_like_rules() {
    let model = model("Iface: eth[0], lo\nIsPositive: yes, no\nNot (yet): a=1, b;\nIf: x");
    assert_eq!(model.parameters.len(), 4);
}

#[test]
fn submodels() {
    let model = model("A: 1\nB: 1\nC: 1\n{ A, b, A } @ 2\n{C}");
    let first = Group::new(vec![0, 1], Some(Strength::Of(2)));
    assert_eq!(model.submodels, [first, Group::new(vec![2], None)]);
}

#[test]
fn rules() {
    for (rule, rows) in [
        (r#"IF [L] = "A" THEN [N] = 1 ELSE [N] > 2;"#, "a1 b10 c10"),
        (r#"if[l]<>"a"then[n]=2;"#, "a1 a2 a10 b2 c2"),
        (r#"[L] = "a" OR [L] = "b" AND [N] = 1;"#, "a1 a2 a10 b1"),
        (r#"NOT [L] >= "b" AND NOT ([N] = 1 OR [N] = 2.0);"#, "a10"),
        (r#"[L] IN {"a", "c"} AND [N] NOT IN {1, 1e1};"#, "a2 c2"),
        (r#"[L] LIKE "*?" AND [L] NOT LIKE "B*" AND [N] <= +1;"#, "a1 c1"),
        ("[N] > 70 OR [N] < -1 OR\n# a note\n[N] = 0xA; [L] < \"b\";", "a10"),
        (r#"[N] * 3 % 4 - -1 = 3 AND [L] AS {5, 0, 0} > 1;"#, "a2 a10"),
        (r#"(IF [N] = 1 THEN [L] = "a" ELSE 1 = 0) OR [N] = 2 AND [L] = "c";"#, "a1 c2"),
    ] {
        assert_eq!(valid_rows(&format!("{HEAD}{rule}")), rows, "{rule}");
    }
}

#[test]
fn parameters_compare_as_numbers_or_as_text() {
    assert_eq!(valid_rows("A: 2, 10\nB: 3, 10.0\n[A] < [B];"), "23 210.0");
    assert_eq!(valid_rows("A: x, Y\nB: y, X\n[A] = [B];"), "xX Yy");
    assert_eq!(
        valid_rows("A: 9007199254740992, 9007199254740993\n[A] > 9007199254740992;"),
        "9007199254740993"
    );
}

#[test]
fn invalid_values_in_rules() {
    let head = "A: a, ~b\nB x: 1, ~2\n";
    assert_eq!(valid_rows(&format!("{head}IF IsNegative(B x) THEN [A] = \"a\";")), "a1 a2 b1");
    assert_eq!(valid_rows(&format!("{head}IsPositive() OR [B x] = 2;")), "a1 a2 b2");
}

#[test]
fn escapes() {
    assert_eq!(
        valid_rows(
            r#"A]: x"\, y
        [A\]] = "x\"\\";"#
        ),
        r#"x"\"#
    );
    assert_refused("A: C:\\temp\n[A] = \"C:\\temp\";", "\\t", "is no escape");
}

#[test]
fn statements() {
    let model = model(&format!(
        "{HEAD}@base [N] = 2;\n@group {{[L], [N]}} @ all;\n@include [L] = \"c\", [N] = 10;\n@panics [N] > 2;"
    ));
    assert!(model.parameters[1].values[1].is_base);
    assert_eq!(model.groups, [Group::new(vec![0, 1], Some(Strength::All))]);
    assert_eq!(model.required, [RequiredRow::new(vec![(0, 2), (1, 2)])]);
    assert_eq!(model.outcomes[0].outcome, Outcome::Panics);
    assert!(model.outcomes[0].condition.holds(&[0, 2]));
}

#[test]
fn options() {
    let options = ReadOptions::default()
        .with_case_sensitive(true)
        .with_allow_unknown_values(true)
        .with_allow_idle_patterns(false)
        .with_value_separator(';')
        .with_alias_separator('/')
        .with_invalid_prefix('!');
    let model = read_model("A: a,b/c; !x\na: y\n[A] <> \"X\";", &options).unwrap();
    assert_eq!(value_names(&model), [&["a,b", "x"][..], &["y"]]);
    assert!(model.parameters[0].values[1].is_invalid && model.constraints[0].holds(&[1, 0]));
}

#[test]
fn origins() {
    let text = "\u{feff}色: 赤, 青\r\n{色}\r\n  [色] = \"赤\";\r\n";
    let model = model(text);
    let places =
        [Place::Parameter(0), Place::Value(0, 1), Place::Submodel(0), Place::Constraint(0)];
    let pieces = places.map(|place| &text[model.origin(&place).unwrap()]);
    assert_eq!(pieces, ["色", "青", "{色}", "[色] = \"赤\";"]);
}

#[test]
fn a_model_saved_by_a_spreadsheet() {
    for text in [
        "Title,,,\n,,,\nA,x,y,z\nB,1,2,\n,,,\n",
        "sep=;\nTitle;;;\nA;x;y;z\nB;1;2;",
        "sep=,\rA,x,y,z,\rB,1,2,\r",
        "@quoted\n\"A\",\"x\",\"y\",\"z\"\n\"B\",1,2",
    ] {
        assert_eq!(value_names(&model(text)), [&["x", "y", "z"][..], &["1", "2"]], "{text}");
    }
    assert_eq!(value_names(&model("A,x,y\nB,1,")), [["x", "y"], ["1", ""]]);
}

#[test]
fn mistakes_in_parameters() {
    for (text, culprit, message) in [
        ("", "", "no parameters"),
        ("My model\nA: x", "My model", "starts with `#`"),
        ("OS: x\nos: y", "os", "declared twice"),
        ("A: ~x", "A", "no valid value"),
        ("A @ 0: x", "0", "not a strength"),
        ("A: x; y\nB: 1; 2", ";", "this line has `;`"),
        ("A\tx\ty\nB\t1\t2", "\t", "this line has `\\t`"),
        ("Size;1,5;2", ";", "this line has `;`"),
        ("色：赤, 青", "色：赤", "full-width"),
        ("\"A\",\"x\"", "\"A\"", "`@quoted`"),
        ("Size: 1\n{ Sise }", "Sise", "did you mean `Size`?"),
        ("A: 1\n{A}\nB: 2", "B: 2", "parameters go above"),
    ] {
        assert_refused(text, culprit, message);
    }
}

#[test]
fn mistakes_in_rules() {
    for (rule, culprit, message) in [
        (r#"[OS] = "Linus";"#, r#""Linus""#, "`OS` has no value `Linus`; did you mean `Linux`?"),
        (r#"[OS] IN {"Linux", "Tux"};"#, r#""Tux""#, "first name, `Linux`"),
        (r#"[Bit] = 32;"#, "[Bit]", "did you mean `Bits`?"),
        (r#"[OS] = 32;"#, "32", "holds text"),
        (r#"[Bits] = "32";"#, r#""32""#, "without quotes"),
        (r#"[Bits] LIKE "3*";"#, r#""3*""#, "holds numbers"),
        (r#"[OS] = [Bits];"#, "[OS] = [Bits]", "`Bits` holds numbers, and `OS` holds text"),
        (r#"[OS] = [os];"#, "[OS] = [os]", "itself"),
        (r#"[OS] == "Linux";"#, "==", "write `=`"),
        (r#"[OS] = 'Linux';"#, "'", "double quotes"),
        (r#"[OS] = Linux;"#, "Linux", r#"write `"Linux"`"#),
        (r#"IF OS = "Linux" THEN [Bits] IN {32, 64};"#, "OS", "write `[OS]`"),
        (r#"IF [OS] = "Linux" [Bits] = 32;"#, "[Bits]", "`THEN`"),
        (r#"[OS] = "Linux;"#, r#""Linux;"#, "never closed"),
        (r#"([Bits] = 32;"#, ";", "expected `)`"),
        (r#"[Bits] = 32"#, "", "`;`"),
        (r#"[OS] + 1 = 2;"#, "[OS]", "not all integers"),
        ("@bsae [Bits] = 32;", "@bsae", "did you mean `@base`?"),
        ("@base [Bits] = 16;", "16", "no value `16`"),
    ] {
        assert_refused(&format!("OS: Linux | Tux, macOS\nBits: 32, 64\n{rule}"), culprit, message);
    }
}

#[test]
fn every_faulty_rule_is_reported() {
    let text = format!("{HEAD}[X] = 1; [N] = 1; [L] = \"z\";");
    let error = read_model(&text, &ReadOptions::default()).unwrap_err();
    let culprits: Vec<String> = faults(&text, &error).into_iter().map(|fault| fault.1).collect();
    assert_eq!(culprits, ["[X]", "\"z\""]);
}

#[test]
fn a_number_or_a_pattern_must_match_a_value() {
    let lenient = ReadOptions::default().with_allow_unknown_values(true);
    for (rule, culprit, message) in [
        ("[Size] = 1025", "1025", "`Size` has no value `1025`; did you mean `1024`?"),
        ("1025 <> [Size]", "1025", "`Size` has no value `1025`"),
        ("[Size] IN {512, 7}", "7", "`Size` has no value `7`"),
        ("[OS] LIKE \"Wim*\"", "\"Wim*\"", "`Wim*` matches no value of `OS`"),
    ] {
        let text = format!("Size: 512, 1024\nOS: Windows, Linux\n({rule});");
        assert_refused(&text, culprit, message);
        assert!(read_model(&text, &lenient).is_ok());
    }
    assert_eq!(valid_rows("Size: 512, 1024\n[Size] = 1024.0 AND [Size] > 1000;"), "1024");
}
