//! An XML document as a tree whose elements know where they are in the text.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// No format that we read nests a tenth as deep, and dropping a tree recurses.
const MOST_DEPTH: usize = 100;
/// Each element takes over a hundred bytes here, and as few as four in the text.
const MOST_ELEMENTS: usize = 4_000_000;

#[derive(Default)]
pub struct Element {
    /// Without any namespace prefix.
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// All the text that is directly in it.
    pub text: String,
    /// The bytes of its opening tag.
    pub tag: Range<usize>,
    /// The end of its closing tag.
    pub end: usize,
}

/// Why a text is not XML, and at which byte.
pub struct Malformed {
    pub reason: String,
    pub offset: usize,
}

impl Element {
    /// The value of an attribute, whatever its letter case and namespace prefix.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The children of one name, in any letter case.
    pub fn all<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> + Clone {
        self.children.iter().filter(move |child| child.name.eq_ignore_ascii_case(name))
    }

    /// Its bytes, from its opening tag to its closing one.
    pub fn range(&self) -> Range<usize> {
        self.tag.start..self.end
    }

    fn open(start: &BytesStart, tag: Range<usize>) -> Result<Self, quick_xml::Error> {
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let name = attribute.key.local_name().as_ref().to_owned();
            attributes.push((name, unescape(&attribute.value)?.into_owned()));
        }
        let name = start.local_name().as_ref().to_owned();
        Ok(Self { name, attributes, tag, ..Self::default() })
    }
}

/// Whether a text starts as an XML document does, with a declaration or one of these root elements.
pub fn is_xml(text: &str, roots: &[&str]) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('<') else { return false };
    let name = rest.split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next();
    name.is_some_and(|name| name == "?xml" || name.starts_with("!--") || roots.contains(&name))
}

/// The root element. A document type is skipped, so no entity of its own is ever expanded.
pub fn parse(text: &str) -> Result<Element, Malformed> {
    // The reader leaves a byte-order mark out of its offsets.
    let skipped = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut reader = Reader::from_str(&text[skipped..]);
    let position = |reader: &Reader<_>| skipped + reader.buffer_position() as usize;
    let (mut open, mut count) = (Vec::<Element>::new(), 0);
    loop {
        let offset = position(&reader);
        let malformed = |reason: String| Malformed { reason, offset };
        let event = reader.read_event().map_err(|error| malformed(error.to_string()))?;
        let mut add_text = |text: &str| open.last_mut().map(|parent| parent.text.push_str(text));
        let is_closed = matches!(event, Event::Empty(_) | Event::End(_));
        match event {
            Event::Start(start) | Event::Empty(start) => {
                count += 1;
                if open.len() == MOST_DEPTH || count > MOST_ELEMENTS {
                    let limits = format!("{MOST_DEPTH} levels or {MOST_ELEMENTS} elements");
                    return Err(malformed(format!("it is over the limit of {limits}")));
                }
                let element = Element::open(&start, offset..position(&reader));
                open.push(element.map_err(|error| malformed(error.to_string()))?);
            }
            Event::Text(text) => _ = add_text(&text.xml10_content()),
            Event::CData(text) => _ = add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                add_text(&unescape(&reference).map_err(|error| malformed(error.to_string()))?);
            }
            Event::Eof => return Err(malformed("it ends before its root element does".into())),
            _ => {}
        }
        if let Some(mut element) = open.pop_if(|_| is_closed) {
            element.end = position(&reader);
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => return Ok(element),
            }
        }
    }
}
