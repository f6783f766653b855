//! The engine, through the public API.

mod analysis;
mod best_first;
mod brute_force;
mod conditional;
mod errors;
mod examples;
mod feasibility;
mod properties;
mod random_model;
mod rounds;
mod spare_rows;
mod strategies;
mod submodels;
mod tall;
mod tight;
