//! Rows from a struct of options. Run with `cargo test --example derive`.
//!
//! A new variant or field adds tests with no other edit.

#![cfg_attr(not(test), allow(dead_code))]

#[derive(pairwise::Values, Clone, Copy, PartialEq)]
enum LineEnding {
    Unix,
    Windows,
}

#[derive(pairwise::Values)]
enum Indent {
    None,
    Tab,
    Spaces {
        #[values(1, 2, 8)]
        width: usize,
    },
}

#[derive(pairwise::Values)]
struct Style {
    line_ending: LineEnding,
    indent: Indent,
    #[values('-', '•')]
    bullet: char,
    has_final_newline: bool,
}

fn render(items: &[&str], style: &Style) -> String {
    let ending = if style.line_ending == LineEnding::Windows { "\r\n" } else { "\n" };
    let indent = match style.indent {
        Indent::None => String::new(),
        Indent::Tab => "\t".to_owned(),
        Indent::Spaces { width } => " ".repeat(width),
    };
    let lines: Vec<_> =
        items.iter().map(|item| format!("{indent}{} {item}", style.bullet)).collect();
    lines.join(ending) + if style.has_final_newline { ending } else { "" }
}

#[pairwise::pairwise(
    style = Style::*,
    items = [one = &["milk"], several = &["milk", "two eggs"]],
    constraint = style.line_ending == Windows => style.has_final_newline,
)]
fn a_list_reads_back(style: &Style, items: &[&str]) {
    let text = render(items, style);
    let read: Vec<_> =
        text.lines().map(|line| line.trim_start_matches([' ', '\t', style.bullet])).collect();
    assert_eq!(read, items);
}

fn main() {}
