//! `verify`, end to end, on small repositories that need only sh, make, git and python3.
#![cfg(unix)]

mod change;
mod commands;
mod environment;
mod evidence;
mod excuses;
mod faults;
#[path = "../harness/mod.rs"]
mod harness;
mod isolation;
mod planning;
mod report;
mod sample;
mod set_up;
mod shop;
mod shortcuts;
