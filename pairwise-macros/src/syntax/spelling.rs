//! Lays tokens out as rustfmt would, so that a value has one spelling however it was spaced.

use super::token::{Token, TokenKind};

pub fn spell(tokens: &[Token]) -> String {
    let mut speller = Speller { is_operand_next: true, ..Speller::default() };
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, token.text.as_str()) {
            (_, "") => {}
            (TokenKind::Punct, ",") if tokens.get(index + 1).is_some_and(ends_list) => {}
            _ => speller.push(token),
        }
    }
    speller.text
}

/// Whether a comma before this token means nothing. The one in `(x,)` does.
fn ends_list(token: &Token) -> bool {
    matches!(token.text.as_str(), "]" | "}")
}

#[derive(Default)]
struct Speller<'t> {
    text: String,
    previous: &'t str,
    wants_space: bool,
    /// Whether an operator here is a prefix.
    is_operand_next: bool,
    open_angles: usize,
    is_in_closure_parameters: bool,
}

impl<'t> Speller<'t> {
    fn push(&mut self, token: &'t Token) {
        let text = token.text.as_str();
        let is_keyword = matches!(text, "as" | "else" | "if" | "in" | "match" | "move" | "mut");
        let (before, after) = match (token.kind, text) {
            (TokenKind::Open, "{") => (true, true),
            (TokenKind::Open, _) => (self.is_operand_next || self.previous == "'static", false),
            (TokenKind::Close, _) => (text == "}" && self.previous != "{", true),
            (TokenKind::Punct, _) => self.spaces_around(text),
            (TokenKind::Word | TokenKind::Literal, _) => (true, true),
        };
        if before && (self.wants_space || text == "}") {
            self.text.push(' ');
        }
        self.text.push_str(&text.replace('\n', "\\n").replace('\r', "\\r"));
        self.is_operand_next = match token.kind {
            TokenKind::Punct => before || !matches!(text, ">" | ">>" | "?"),
            kind => kind == TokenKind::Open || is_keyword,
        };
        (self.previous, self.wants_space) = (text, after);
    }

    /// Whether punctuation takes a space before it, and after it.
    fn spaces_around(&mut self, text: &str) -> (bool, bool) {
        match text {
            "," | ";" | ":" | "?" => (false, true),
            "." | "::" | ".." | "..=" => (self.is_operand_next, false),
            "!" => (self.is_operand_next, false),
            "<" if self.is_operand_next || is_type_name(self.previous) => {
                self.open_angles += 1;
                (self.is_operand_next, false)
            }
            ">" | ">>" if self.open_angles > 0 => {
                self.open_angles = self.open_angles.saturating_sub(text.len());
                (false, true)
            }
            "|" if self.is_in_closure_parameters || self.is_operand_next => {
                self.is_in_closure_parameters ^= true;
                (self.is_in_closure_parameters, !self.is_in_closure_parameters)
            }
            "-" | "*" | "&" | "&&" | "#" if self.is_operand_next => (true, false),
            _ => (true, true),
        }
    }
}

/// `Vec` is, and a constant such as `MAX` or `N` is not.
fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}
