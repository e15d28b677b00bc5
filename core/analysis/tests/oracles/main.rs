//! Every analysis against brute force, on seeded random nets.

mod behaviour;
mod soundness;
mod structure;
mod support;
