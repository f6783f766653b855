//! Reads the file that [`JOURNAL`](super::JOURNAL) names.
//!
//! The `pairwise` crate writes it, and may lack this crate. So an entry is a plain list of texts,
//! one of which is a [`Message`] that the macro may have encoded in advance.

use super::{Message, Wire};
use crate::internal::encoding::Reader;

/// One thing that a test wrote.
pub struct Entry {
    /// The path of its function's module of tests, from the crate's name on.
    pub module: String,
    /// The binary that holds the test.
    pub binary: Binary,
    /// What a task has to say to the user. The command passes it on unread.
    pub note: String,
    /// What the test has to say to the command.
    pub message: Option<Message>,
}

/// A test binary, and how cargo ran it.
#[derive(Clone)]
pub struct Binary {
    /// Its path.
    pub executable: String,
    /// Its working folder.
    pub folder: String,
    /// The name and value of each variable. They come only with [`Message::Described`].
    pub variables: Vec<[String; 2]>,
}

/// The entries, or `None` if another version wrote any. One that a crash cut short is left out.
pub fn read_journal(text: &str) -> Option<Vec<Entry>> {
    let mut input = Reader::new(text);
    std::iter::from_fn(|| Vec::<String>::read(&mut input)).map(|fields| entry(&fields)).collect()
}

fn entry(fields: &[String]) -> Option<Entry> {
    let [version, module, executable, folder, note, message, variables @ ..] = fields else {
        return None;
    };
    (version == env!("CARGO_PKG_VERSION")).then_some(())?;
    Some(Entry {
        module: module.clone(),
        binary: Binary {
            executable: executable.clone(),
            folder: folder.clone(),
            variables: variables.as_chunks().0.to_vec(),
        },
        note: note.clone(),
        message: if message.is_empty() { None } else { Some(Message::decode(message)?) },
    })
}
