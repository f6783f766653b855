//! How a file's text is stored as bytes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy)]
pub struct FileEncoding {
    encoding: &'static Encoding,
    has_mark: bool,
}

impl FileEncoding {
    /// The encoding that a byte-order mark names, or else `given`, or else UTF-8.
    pub fn of(bytes: &[u8], given: Option<&'static Encoding>) -> Self {
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        Self { encoding: marked.or(given).unwrap_or(UTF_8), has_mark: marked.is_some() }
    }

    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// The text, and whether some bytes were malformed and became U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> (String, bool) {
        let (text, is_malformed) = self.encoding.decode_with_bom_removal(bytes);
        (text.into_owned(), is_malformed)
    }

    /// The bytes, unless the encoding lacks a character. UTF-8 gains a byte-order mark if asked.
    pub fn encode(self, text: &str, needs_mark: bool) -> Option<Vec<u8>> {
        let has_mark = self.has_mark || needs_mark && self.encoding == UTF_8;
        let marked = [if has_mark { BYTE_ORDER_MARK } else { "" }, text].concat();
        // The library follows the web's standard, in which nothing is written as UTF-16.
        let bytes = match self.encoding {
            utf16 if utf16 == UTF_16LE => {
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            utf16 if utf16 == UTF_16BE => {
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            other => other.encode(&marked).0.into_owned(),
        };
        (self.decode(&bytes).0 == text).then_some(bytes)
    }
}
