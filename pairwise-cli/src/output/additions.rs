//! Finds what a person has added to a file that has no seal, from its contents alone.
//!
//! The command writes a full rectangle of values under a header. The model may have changed since,
//! so a column that names no parameter is either a tester's or a parameter that is gone. Where that
//! is in doubt it counts as a tester's.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use pairwise_core::format::{ReadOptions, read_model, write_pict};
use pairwise_core::internal::format::{Lookup, are_verdicts, records};
use pairwise_core::limits::FILE_BYTES;
use serde_json::{Map, Value};

use super::Subject;
use crate::encoding::FileEncoding;
use crate::input::ModelFile;
use crate::workbook::{self, Workbook};

/// Words in the headings of the columns that testers add.
const NOTE_WORDS: [&str; 14] = [
    "actual", "bug", "by", "comment", "comments", "defect", "done", "expected", "note", "notes",
    "owner", "remarks", "tested", "tester",
];

/// Answers that a tester gives in a column at the end, whatever its heading. A parameter may have
/// them too, but a wrong guess the other way would lose results.
const MARKS: [&str; 20] = [
    "y",
    "n",
    "yes",
    "no",
    "true",
    "false",
    "0",
    "1",
    "x",
    "o",
    "p",
    "f",
    "good",
    "bad",
    "works",
    "broken",
    "○",
    "×",
    "合格",
    "不合格",
];

/// A header, and then the rows.
type Lines = Vec<Vec<String>>;

/// Words for the first thing in the file that the command would not have written.
pub fn find(path: &Path, subject: Subject, model: &ModelFile) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES).read_to_end(&mut bytes)?;
    if Workbook::is_one(&bytes) {
        let workbook = Workbook { name: path.display().to_string(), bytes };
        return Ok(match workbook::written::inspect(&workbook) {
            workbook::written::Found::Addition(words) => Some(words),
            workbook::written::Found::Model => None,
            workbook::written::Found::Rows { lines, is_all_text } => {
                in_table(&lines, subject, model, is_all_text)
            }
        });
    }
    let text = FileEncoding::of(&bytes, None).decode(&bytes).0;
    // Of a file that is too large to read, the first lines stand for the rest.
    let cut = text.rfind('\n').filter(|_| bytes.len() as u64 == FILE_BYTES);
    let text = &text[..cut.unwrap_or(text.len())];
    if subject == Subject::Model && is_converted(text) {
        return Ok(None);
    }
    let lines = json_lines(text).or_else(|| markdown_lines(text)).or_else(|| separated_lines(text));
    Ok(lines
        .map_or(Some("its contents".to_owned()), |lines| in_table(&lines, subject, model, false)))
}

/// Whether converting a text would leave it as it is. One with a comment would not be.
fn is_converted(text: &str) -> bool {
    let again = read_model(text, &ReadOptions::default()).and_then(|model| write_pict(&model));
    again.is_ok_and(|again| again.lines().eq(text.lines()))
}

fn json_lines(text: &str) -> Option<Lines> {
    let objects: Vec<Map<String, Value>> = serde_json::from_str(text).ok()?;
    let mut header = Vec::from_iter(objects.iter().flat_map(Map::keys).collect::<HashSet<_>>());
    header.sort_unstable();
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let rows = objects
        .iter()
        .map(|row| header.iter().map(|&key| row.get(key).map_or_default(cell)).collect());
    Some([header.iter().copied().cloned().collect()].into_iter().chain(rows).collect())
}

fn markdown_lines(text: &str) -> Option<Lines> {
    let is_rule = |line: &str| line.contains("|") && line.chars().all(|c| "|-: ".contains(c));
    text.lines().nth(1).filter(|line| is_rule(line) && line.contains("--"))?;
    let cells = |(_, line): (usize, &str)| {
        let line = line.replace(r"\\", "").replace(r"\|", "").replace('\\', "");
        line.trim().trim_prefix('|').split('|').map(|cell| cell.trim().to_owned()).collect()
    };
    Some(text.lines().enumerate().filter(|&(index, _)| index != 1).map(cells).collect())
}

fn separated_lines(text: &str) -> Option<Lines> {
    let separator = b"\t,;".iter().find(|&&byte| {
        records(text, byte)
            .next()
            .is_some_and(|first| first.is_ok_and(|(_, cells)| cells.len() > 1))
    });
    // With one cell in the first line, a tab or a comma further down sets a note apart.
    let separator = separator.copied().unwrap_or(if text.contains('\t') { b'\t' } else { b',' });
    let lines = records(text, separator)
        .map(|record| Some(record.ok()?.1.into_iter().map(Into::into).collect()));
    lines.collect()
}

/// `are_columns_ours` says that nothing else writes cells as these are written.
fn in_table(
    lines: &Lines,
    subject: Subject,
    file: &ModelFile,
    are_columns_ours: bool,
) -> Option<String> {
    let width = |line: &[String]| {
        line.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    };
    let mut lines = lines.iter().filter(|line| width(line) > 0);
    let (header, rows) = (lines.next()?, Vec::from_iter(lines));
    let header = &header[..width(header)];
    let is_comment = |line: &[String]| line[0].starts_with("# ");
    if is_comment(header) || rows.iter().any(|row| width(row) > header.len() || is_comment(row)) {
        return Some("the text that is beside or between its rows".to_owned());
    }
    let column =
        |index| Vec::from_iter(rows.iter().map(|row| row.get(index).map_or("", String::as_str)));
    let columns: Vec<Vec<&str>> = Vec::from_fn(header.len(), column);
    let (model, names) = (&file.model, Lookup::of_parameters(&file.model, &file.options));
    let present: HashSet<usize> =
        header.iter().filter_map(|heading| Some(names.one(heading)?.0)).collect();
    let absent = (0..model.parameters.len()).filter(|parameter| !present.contains(parameter));
    let absent =
        Vec::from_iter(absent.map(|p| Lookup::of_values(&model.parameters[p], &file.options)));

    let is_ours = |index: usize| {
        let (heading, cells) = (header[index].trim(), &columns[index]);
        let is_full = !cells.contains(&"");
        if let Some((parameter, _)) = names.one(heading) {
            return is_full
                || model.parameters[parameter].values.iter().any(|value| value.name.is_empty());
        }
        if subject == Subject::Runs && index + 1 == header.len() && heading.ends_with("Verdict") {
            return cells.iter().all(|cell| matches!(*cell, "pass" | "fail" | "not run"));
        }
        let is_marked = || {
            header[index..].iter().all(|heading| names.one(heading).is_none())
                && cells.iter().all(|cell| MARKS.contains(&&*cell.to_lowercase()))
        };
        let is_renamed =
            || absent.iter().any(|values| cells.iter().all(|cell| values.is_exact(cell)));
        is_full
            && !heading.is_empty()
            && (heading.starts_with('$')
                || !is_for_notes(heading, cells)
                    && (are_columns_ours
                        || is_renamed()
                        || is_combined(index, &columns) && !is_marked()))
    };
    let added = (0..header.len()).find(|&index| !is_ours(index))?;
    Some(match header[added].trim() {
        heading if heading.is_empty() || names.one(heading).is_some() || present.is_empty() => {
            "what is not generated rows".to_owned()
        }
        heading => format!("its column `{heading}`"),
    })
}

fn is_for_notes(heading: &str, cells: &[&str]) -> bool {
    let lower = heading.to_lowercase();
    lower.split(|c: char| !c.is_alphabetic()).any(|word| NOTE_WORDS.contains(&word))
        || are_verdicts(heading, cells).contains(&true)
}

/// Whether a column holds every pair with most of the others, as a parameter does. Constraints may
/// keep it from a few.
fn is_combined(index: usize, columns: &[Vec<&str>]) -> bool {
    let distinct = |cells: &[&str]| cells.iter().collect::<HashSet<_>>().len();
    let (cells, values) = (&columns[index], distinct(&columns[index]));
    let (mut varying, mut paired) = (0, 0);
    for (_, other) in columns.iter().enumerate().filter(|&(other, _)| other != index) {
        if let count @ 2.. = distinct(other) {
            varying += 1;
            paired += usize::from(
                cells.iter().zip(other).collect::<HashSet<_>>().len() == values * count,
            );
        }
    }
    columns.len() == 1 || values > 1 && 3 * paired >= 2 * varying && paired > 0
}
