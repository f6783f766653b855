//! Errors and warnings, shown on standard error as annotated snippets.

use std::io::Write;
use std::rc::Rc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use pairwise_core::{Diagnostic, Error, Kind, Place};

use crate::source::{Mark, Source};

/// Warnings past this many have no snippets, so that they do not bury the summary.
const MOST_FULL_WARNINGS: usize = 3;
/// Errors past this many have no snippets, and nor do places past this many in one message.
const MOST_SNIPPETS: usize = 20;
/// The renderer's work grows with the text that it is given.
const LONGEST_SNIPPET: usize = 20_000;

pub struct Message {
    text: String,
    /// What it is about, most important first.
    marks: Vec<Mark>,
    /// What else it is about, in words.
    places: Vec<String>,
    help: Option<String>,
    /// Its sort, if it comes from the core.
    pub kind: Option<Kind>,
}

/// The errors that stopped a command.
pub struct Failure(pub Vec<Message>);

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: Vec::new(), places: Vec::new(), help: None, kind: None }
    }

    pub fn at(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    pub fn in_place(mut self, place: String) -> Self {
        self.places.push(place);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    fn render(&self, level: &Level, has_snippets: bool) -> String {
        let mut group = Group::with_title(level.clone().primary_title(&self.text));
        let mut places = self.places.clone();
        for (index, mark) in self.marks.iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            match (has_snippets && index < MOST_SNIPPETS).then(|| snippet(mark, kind)).flatten() {
                Some(snippet) => group = group.element(snippet),
                None => {
                    places.push(mark.source.position(mark.range.start).in_file(&mark.source.name))
                }
            }
        }
        if !places.is_empty() {
            group = group.element(Level::NOTE.message(format!("at {}", places.join(", "))));
        }
        let group = group.elements(self.help.as_deref().map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[group])
    }
}

fn snippet(mark: &Mark, kind: AnnotationKind) -> Option<Snippet<'_, Annotation<'_>>> {
    let Mark { source, range } = mark;
    let lines = source.lines_around(range, LONGEST_SNIPPET).filter(|_| !source.is_translation())?;
    let span = range.start - lines.start..range.end - lines.start;
    let snippet = Snippet::source(&source.text[lines]).line_start(source.line_of(range.start));
    Some(snippet.path(&source.name).annotation(kind.span(span)))
}

impl Failure {
    pub fn show(&self) {
        show(&Level::ERROR, &self.0, MOST_SNIPPETS);
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self { kind: Some(diagnostic.kind), ..Self::new(&diagnostic.message) }
    }
}

impl From<Message> for Failure {
    fn from(message: Message) -> Self {
        Self(vec![message])
    }
}

impl From<String> for Failure {
    fn from(text: String) -> Self {
        Message::new(text).into()
    }
}

pub fn warn(messages: &[Message]) {
    show(&Level::WARNING, messages, MOST_FULL_WARNINGS);
}

fn show(level: &Level, messages: &[Message], most_snippets: usize) {
    for (index, message) in messages.iter().enumerate() {
        say(&message.render(level, index < most_snippets));
    }
}

/// Writes a line to standard error, whose closing is no reason to stop.
pub fn say(line: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// The errors of reading a source.
pub fn failure_in(source: &Rc<Source>, error: &Error) -> Failure {
    Failure(error.diagnostics().iter().map(|diagnostic| message_in(source, diagnostic)).collect())
}

pub fn message_in(source: &Rc<Source>, diagnostic: &Diagnostic) -> Message {
    let marks = diagnostic.places.iter().filter_map(|place| match place {
        Place::Text(range) => Some(source.mark(range.clone())),
        _ => None,
    });
    Message::from(diagnostic).at(marks)
}
