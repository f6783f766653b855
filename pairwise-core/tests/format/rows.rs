use pairwise_core::format::{Layout, ReadOptions, Table, read_rows, write_rows, write_table};
use pairwise_core::{Model, Options, generate};
use pretty_assertions::assert_eq;

use crate::{awkward_names, faults, model};

const MODEL: &str = "File system: FAT | FAT16, NTFS, ~none\nSize: 1.50, 10";

fn table(text: &str) -> Table {
    read_rows(text, &model(MODEL), &ReadOptions::default()).unwrap()
}

#[test]
fn files_as_people_save_them() {
    for text in [
        "File system\tSize\nFAT\t1.50\n~none\t10\n",
        "\u{feff}Size,File system\r\n1.5,FAT16\r\n10.0,none",
        "sep=;\nMy rows;\n\nfile_system;SIZE;\r fat ;1,5;\r;;\r~NONE;10;\r",
        "# File system, and size\n\"File system\", \"Size\"\n\"FAT\", 1.50\n# a note\n~none,10\n",
        "File system,Size\nFAT,1.50\nFile system,Size\n~none,10\n\n\n",
    ] {
        assert_eq!(
            table(text).whole_rows(&model(MODEL)),
            Ok(vec![vec![0, 0], vec![2, 1]]),
            "{text}"
        );
    }
}

#[test]
fn partial_rows_misfits_and_extra_columns() {
    let table = table("Title\nNote,File system,Sise\n\"two\nlines\",NTFS,1\n\n,NTSF\n,*,,spill\n");
    let rows = table.rows.iter().map(|row| (row.line, &row.cells[..], &*row.extras[0]));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [(3, &[(0, 1)][..], "two\nlines"), (6, &[], ""), (7, &[], "")]
    );
    assert_eq!(table.missing_parameters, [1]);
    let messages =
        [&table.extra_columns[1].misfit, &table.rows[1].misfits[0], &table.rows[2].misfits[0]];
    assert_eq!(
        messages.map(|misfit| &*misfit.message),
        [
            "there is no parameter `Sise`; did you mean `Size`?",
            "`File system` has no value `NTSF`; did you mean `NTFS`?",
            "`spill` is past the last column",
        ]
    );
}

#[test]
fn whole_rows_name_what_is_open() {
    let text = "File system,Size\nFAT,\n";
    let error = table(text).whole_rows(&model(MODEL)).unwrap_err();
    assert_eq!(faults(text, &error), [("the row has no value for `Size`".into(), "FAT,".into())]);
    let error = table("Size\n10").whole_rows(&model(MODEL)).unwrap_err();
    assert_eq!(error.to_string(), "there is no column for `File system`");
}

#[test]
fn a_header_is_needed_and_names_each_parameter_once() {
    for (text, message) in
        [("FAT\t10", "need a header"), ("", "need a header"), ("Size,size", "two columns")]
    {
        let error = read_rows(text, &model(MODEL), &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn an_ambiguous_cell_is_a_misfit() {
    let model = model("A: ab, AB\nN: 1, 1000");
    let table = read_rows("A;N\nAB;1\nAb;1.000", &model, &ReadOptions::default()).unwrap();
    assert_eq!(table.rows[0].cells, [(0, 1), (1, 0)]);
    assert_eq!((table.rows[1].cells.len(), table.rows[1].misfits.len()), (0, 2));
}

#[test]
fn only_the_plain_layout_leaves_formulas_and_quotes_alone() {
    let cells = [vec!["=1+1", "-1", "-O2", "\"a\"", "a,b", "a\tb"]];
    assert_eq!(write_table(&cells, Layout::Plain), "=1+1\t-1\t-O2\t\"a\"\ta,b\t\"a\tb\"\n");
    assert_eq!(write_table(&cells, Layout::Csv), "'=1+1,-1,'-O2,\"\"\"a\"\"\",\"a,b\",\"a\tb\"\n");
}

#[test]
fn any_text_reads_back_unchanged() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut model = Model::new();
        let count = random.usize(1..4);
        for name in awkward_names(&mut random, count) {
            model.add_parameter(name, awkward_names(&mut random, 3));
        }
        let suite = generate(&model, &Options::default()).unwrap();
        for layout in [Layout::Plain, Layout::Tsv, Layout::Csv] {
            let text = write_rows(&model, &suite, layout);
            let table = read_rows(&text, &model, &ReadOptions::default());
            let rows = table.and_then(|table| table.whole_rows(&model));
            assert_eq!(rows.as_ref(), Ok(&suite.rows), "{layout:?} {text:?}");
        }
    }
}

#[test]
fn a_result_is_shown_only_where_the_rules_settle_it() {
    let model = model(
        "A: 1, 2\n$R: ok, error\n$Code: 0, 9\nIF [A] = 1 THEN [$R] = \"ok\";\n\
         IF [$R] = \"ok\" THEN [$Code] = 0;",
    );
    let text = write_rows(&model, &generate(&model, &Options::default()).unwrap(), Layout::Csv);
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines.dedup();
    assert_eq!(lines, ["1,ok,0", "2,?,?", "A,$R,$Code"]);
    let rows =
        read_rows(&text, &model, &ReadOptions::default()).unwrap().whole_rows(&model).unwrap();
    assert!(rows.iter().all(|row| model.constraints.iter().all(|rule| rule.holds(row))));
}

#[test]
fn runs_of_blank_rows_keep_the_line_numbers() {
    let text = "Size,File system\n\n\n\n10\r\r\r\r\n10\r\n,\r\n,\r\n,\r\n,FAT";
    let lines: Vec<usize> = table(text).rows.iter().map(|row| row.line).collect();
    assert_eq!(lines, [5, 9, 13]);
}

#[test]
fn a_first_name_may_start_like_a_byte_order_mark() {
    let model = model("\n\u{feff}A: x");
    let text = write_rows(&model, &generate(&model, &Options::default()).unwrap(), Layout::Plain);
    assert_eq!(read_rows(&text, &model, &ReadOptions::default()).unwrap().rows[0].cells, [(0, 0)]);
}

#[test]
fn only_the_true_separator_can_make_a_line_too_wide() {
    let marks = ";".repeat(100_000);
    let text = format!("Size,File system,Note\n10,FAT,{marks}");
    assert_eq!(table(&text).rows[0].extras, [&*marks]);
    let error = read_rows(&format!("Size{marks}"), &model(MODEL), &ReadOptions::default());
    assert!(error.unwrap_err().to_string().contains("over the limit"));
}

#[test]
fn a_guarded_row_that_looks_like_the_header_is_kept() {
    let model = model("=a: =a, b");
    let table = read_rows("'=a\n'=a\nb\n", &model, &ReadOptions::default()).unwrap();
    assert_eq!(table.whole_rows(&model), Ok(vec![vec![0], vec![1]]));
}

#[test]
fn numbers_and_accents_as_other_keyboards_and_spreadsheets_write_them() {
    let model = model("N: 5, 1000, 1234567.5, 10%\nCafé: é, e | ");
    let read = |n: &str, word: &str| {
        let table =
            read_rows(&format!("N\tCafe\u{301}\n{n}{word}"), &model, &ReadOptions::default());
        table.and_then(|table| table.whole_rows(&model)).ok().map(|rows| rows.concat())
    };
    for thousand in
        ["1,000", "1.000", "1 000", "1\u{202f}000", "1'000", "１０００", "1,000.00", "1E3"]
    {
        assert_eq!(read(thousand, "\te\u{301}"), Some(vec![1, 0]), "{thousand}");
    }
    assert_eq!(read("1.234.567,5", "\t"), Some(vec![2, 1]));
    assert_eq!(read("0.1", ""), Some(vec![3, 1]));
    assert_eq!([read("10,00", "\te"), read("0,005", "\te")], [None, None]);
}

#[test]
fn a_total_is_no_row_unless_it_could_be_one() {
    let whole = |last: &str| {
        let mut table = table(&format!("No.,File system,Size,Result\n1,FAT,10,pass\n{last}\n"));
        table.drop_notes();
        table.whole_rows(&model(MODEL)).map(|rows| rows.len())
    };
    for total in [",Total,,1 passed", ",TOTAL:,1", "Total,1,1,1", ",,Grand total: 1", ",合計"] {
        assert_eq!(whole(total), Ok(1), "{total}");
    }
    for row in [",Total,10", ",Total,big", ",Totally"] {
        assert!(whole(row).is_err(), "{row}");
    }
}
