//! The engine, through the public API.

mod analysis;
mod brute_force;
mod errors;
mod examples;
mod feasibility;
mod properties;
mod random_model;
mod spare_rows;
mod strategies;
mod submodels;
mod tall;
mod tight;
