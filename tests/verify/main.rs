//! `verify`, end to end, on small repositories that need only sh, make, git and python3.
#![cfg(unix)]

mod change;
mod commands;
mod faults;
mod isolation;
mod shop;
