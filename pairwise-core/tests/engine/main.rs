//! The engine, through the public API.

mod brute_force;
mod errors;
mod examples;
mod properties;
mod random_model;
