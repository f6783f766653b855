//! Recognises a model in a format that we do not read, such as UVL, CTWedge, CASA, YAML or JSON.
//! PICT's syntax would give an error for each of its lines or, worse, read them as something else.

use std::ops::Range;
use std::rc::Rc;

use crate::message::Message;
use crate::source::Source;

const FORMATS: &str = "a model is PICT text such as `OS: Linux, macOS`, ACTS text or XML, DIMACS CNF, or \
                       an `.xlsx` or CSV table under the headings `Parameter` and `Values`";

pub fn error(source: &Rc<Source>, evidence: Range<usize>) -> Message {
    let message = Message::new(format!("`{}` is not in a format that pairwise reads", source.name));
    message.at([source.mark(evidence)]).help(FORMATS)
}

/// Fails on a mark of another format. `declarations` is what PICT would take for parameters.
pub fn check(source: &Rc<Source>, declarations: &str, separator: char) -> Result<(), Message> {
    let opening = lines(&source.text).next().filter(|(_, line)| opens_document(line));
    let is_foreign = |line: &str| {
        let (name, list) = line.split_once([':', '=']).unwrap_or_default();
        let is_section = ["parameters", "constraints"].contains(&&*name.trim().to_lowercase());
        is_section && list.is_empty()
            || !name.contains(separator) && is_bracketed_list(list, separator)
    };
    match opening.or_else(|| lines(declarations).find(|(_, line)| is_foreign(line))) {
        Some((evidence, _)) => Err(error(source, evidence)),
        None => Ok(()),
    }
}

/// For a text that PICT's syntax refuses: fails if it is not mostly PICT with a slip or two.
pub fn check_resemblance(source: &Rc<Source>) -> Result<(), Message> {
    let is_like_pict = |line: &str| {
        line.starts_with('@')
            || line.ends_with(';')
            || line
                .trim_end_matches([':', ','])
                .contains([':', '：', ',', '，', '、', ';', '\t', '['])
    };
    let unlike = || lines(&source.text).filter(|(_, line)| !is_like_pict(line));
    match unlike().next().filter(|_| 2 * unlike().count() > lines(&source.text).count()) {
        Some((evidence, _)) => Err(error(source, evidence)),
        None => Ok(()),
    }
}

/// The trimmed lines that are not blank or comments, and their bytes.
fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(|line| Some((text.substr_range(line)?.into(), line)))
}

/// Whether it is how XML, JSON, YAML or TOML starts.
fn opens_document(line: &str) -> bool {
    let is_json = line.trim_start_matches(['[', '{', ' ']).is_empty()
        || line.starts_with(['[', '{'])
            && line.trim_start_matches(['[', '{', ' ']).starts_with('"');
    let is_element = line.starts_with('<') && line.ends_with('>') && !line.contains(": ");
    let is_table = line
        .strip_circumfix('[', ']')
        .is_some_and(|name| !name.trim_matches(['[', ']']).contains(']'));
    is_json || is_element || is_table || line == "---"
}

/// Whether it is such as `{a, b}` or `[a, b];`, whose brackets would be part of two values.
fn is_bracketed_list(list: &str, separator: char) -> bool {
    let list = list.trim().trim_end_matches([';', ',']);
    let inside = list.strip_circumfix('{', '}').or_else(|| list.strip_circumfix('[', ']'));
    inside.is_some_and(|inside| {
        inside.contains(separator)
            && inside.contains(char::is_alphanumeric)
            && !inside.contains(['{', '}', '[', ']'])
    })
}
