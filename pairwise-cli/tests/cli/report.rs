//! `--report`.

use crate::check::CASES;
use crate::{CHECKOUT, Folder};

/// The page's text, with a space for each run of tags.
fn text_of(page: &str) -> String {
    let body = page.split_once("<body>").unwrap().1;
    let texts = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_shows(page: &str, phrases: &[&str]) {
    let text = text_of(page);
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no `{phrase}` in: {text}"));
}

#[test]
fn generate_writes_the_rows_and_a_page() {
    let folder = Folder::with_model(CHECKOUT);
    let rows = folder.output("generate model --report page");
    assert_eq!(rows, folder.output("generate model"));
    let page = folder.read("page");
    let shown = [
        "model valid and complete",
        "Lower bound 11 This suite 11 Full product 54 This suite is minimal",
        "100% 11 rows",
        "Browser × OS: 7 of 7",
        "Browser = Safari OS = Linux IF [Browser]",
    ];
    assert_shows(&page, &shown);
    rows.lines().for_each(|row| assert_shows(&page, &[&row.replace('\t', " ")]));
}

#[test]
fn check_shows_what_is_wrong() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("rows", CASES);
    assert_eq!(folder.run("check model rows --report page").code, 1);
    let shown = [
        "A generated suite 11 This suite 9",
        "Line 8 Browser = Safari OS = Windows",
        "6 pairs are missing",
        "without line 10.",
        "80% 8 rows 95% never",
        "OS × Payment: 7 of 9 77%",
    ];
    assert_shows(&folder.read("page"), &shown);
}

#[test]
fn users_text_stays_text_and_nothing_is_loaded() {
    let folder = Folder::with_model(
        "<script>: <img src=x>, \"&amp;\nB</svg>: </td>, 2\nIF [B</svg>] = \"</td>\" THEN [<script>] <> \"<img src=x>\";",
    );
    folder.output("generate model --report page");
    let page = folder.read("page");
    for raw in ["<script", "<img", "B</svg>", "\"&amp;<", "href", "url(", "@import"] {
        assert!(!page.contains(raw), "{raw}");
    }
    assert_shows(&page, &["&lt;script&gt; = &lt;img src=x&gt;", "&quot;&amp;amp;"]);
}

#[test]
fn the_page_names_no_folder() {
    let folder = Folder::with_model(CHECKOUT);
    let path = folder.0.path();
    let mut command = folder.command("generate --report page");
    assert!(command.arg(path.join("model")).output().unwrap().status.success());
    assert!(!folder.read("page").contains(path.file_name().unwrap().to_str().unwrap()));
}

#[test]
fn odd_and_large_shapes_get_a_page() {
    let folder = Folder::with_model("Only: one, other\n[Only] = \"one\";");
    folder.output("generate model --report page");
    assert_shows(&folder.read("page"), &["1 row to run"]);
    folder.write("rows", "Only\n");
    assert_eq!(folder.run("check model rows --report page").code, 1);
    assert_shows(&folder.read("page"), &["1 value is missing"]);

    folder.write("model", String::from_iter((0..120).map(|p| format!("P{p}: a, b\n"))));
    folder.output("generate model -t 1 --report page");
    assert_shows(&folder.read("page"), &["pairs for the 110 least covered parameters"]);
}

#[test]
fn the_page_overwrites_no_other_file_of_the_command() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("rows", CASES);
    folder.assert_fails("check model rows --report ./rows", 2, "would overwrite `./rows`");
    folder.assert_fails("generate model -o out --report out", 2, "would overwrite `out`");
    folder.assert_fails("generate model --report -", 2, "needs a file");
    folder.assert_fails("generate model --report absent/page", 2, "cannot write");
    assert_eq!(folder.read("rows"), CASES);
}
