//! Types with `#[derive(Values)]`.
//!
//! A macro cannot look a type up. So the derive leaves a macro under the type's own name, as `model!`
//! does, and that hands on the type's [`Shape`].

mod item;
mod shape;

pub use item::{Item, next_cfg};
pub use shape::{Field, Shape, Variant};
