//! Writes a value as text for another process, in the manner of [`encoding`].

use crate::internal::encoding::{self, Reader, Writer};
use crate::{Condition, Model, Options, Strength};

/// Ends a text, which then survives being trimmed, as a variable's value is.
const END: char = '.';

/// A type that passes between programs of the same version.
pub trait Wire: Sized {
    /// Appends it.
    fn write(&self, out: &mut Writer);

    /// Takes one from the start of the input.
    fn read(input: &mut Reader) -> Option<Self>;

    /// It alone, as a text.
    fn encode(&self) -> String {
        let mut out = Writer(String::new());
        self.write(&mut out);
        out.0.push(END);
        out.0
    }

    /// The reverse of [`encode`](Self::encode), or `None` for any other text.
    fn decode(text: &str) -> Option<Self> {
        let mut input = Reader::new(text.strip_suffix(END)?);
        Self::read(&mut input).filter(|_| input.is_at_end())
    }
}

/// Implements [`Wire`] from one list of a type's fields, so that writing and reading agree.
macro_rules! wire {
    (struct $type:ident { $($field:ident),* }) => {
        impl Wire for $type {
            fn write(&self, out: &mut $crate::internal::encoding::Writer) {
                $(Wire::write(&self.$field, out);)*
            }

            fn read(input: &mut $crate::internal::encoding::Reader) -> Option<Self> {
                Some(Self { $($field: Wire::read(input)?),* })
            }
        }
    };
    (enum $type:ident { $($variant:ident { $($field:ident),* }),* $(,)? }) => {
        impl Wire for $type {
            fn write(&self, out: &mut $crate::internal::encoding::Writer) {
                match self {
                    $(Self::$variant { $($field),* } => {
                        out.text(stringify!($variant));
                        $(Wire::write($field, out);)*
                    })*
                }
            }

            fn read(input: &mut $crate::internal::encoding::Reader) -> Option<Self> {
                match &*input.text()? {
                    $(stringify!($variant) => Some(Self::$variant { $($field: Wire::read(input)?),* }),)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use wire;

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn write(&self, out: &mut Writer) {
                out.numbers(&[self]);
            }

            fn read(input: &mut Reader) -> Option<Self> {
                input.number()
            }
        }
    )*};
}
numbers!(Strength, usize, u64);

impl Wire for String {
    fn write(&self, out: &mut Writer) {
        out.text(self);
    }

    fn read(input: &mut Reader) -> Option<Self> {
        input.text()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.list(self, |out, item| item.write(out));
    }

    fn read(input: &mut Reader) -> Option<Self> {
        input.list(T::read)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.list(self.as_slice(), |out, item| item.write(out));
    }

    fn read(input: &mut Reader) -> Option<Self> {
        Some(input.list(T::read)?.pop())
    }
}

impl Wire for Model {
    fn write(&self, out: &mut Writer) {
        encoding::write_model(out, self);
    }

    fn read(input: &mut Reader) -> Option<Self> {
        encoding::read_model(input)
    }
}

impl Wire for Options {
    fn write(&self, out: &mut Writer) {
        encoding::write_options(out, self);
    }

    fn read(input: &mut Reader) -> Option<Self> {
        encoding::read_options(input)
    }
}

impl Wire for Condition {
    fn write(&self, out: &mut Writer) {
        out.condition(self);
    }

    fn read(input: &mut Reader) -> Option<Self> {
        input.condition()
    }
}
