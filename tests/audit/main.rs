//! The static audit, driven through the command line. What needs a shell, file modes or links runs only on Unix.

mod advice;
mod arguments;
#[cfg(unix)]
mod bad_input;
mod boundary;
#[cfg(unix)]
mod checkouts;
mod commands;
mod compare;
mod documents;
#[cfg(unix)]
mod drafts;
mod drill_figures;
mod feedback;
#[cfg(unix)]
mod fix;
mod fix_commands;
mod fix_edits;
mod fleets;
mod formats;
#[cfg(unix)]
mod gate;
mod generated;
#[path = "../harness/mod.rs"]
mod harness;
#[cfg(unix)]
mod hook;
#[cfg(unix)]
mod hook_install;
mod layers;
mod layout;
mod limits;
mod measured;
mod properties;
mod ranking;
#[cfg(unix)]
mod references;
mod reports;
#[cfg(unix)]
mod rules;
mod safety;
mod settings;
#[cfg(unix)]
mod store;
mod terminal;
