//! The first stage: what the user wrote, as data. Nothing here knows how the parts fit together.

pub mod attribute;
pub mod body;
pub mod derived;
pub mod function;
pub mod shared_model;
