//! The languages that are read as code. A new one is a file here and a line in `ALL`.

pub mod cpp;
pub mod csharp;
pub mod dart;
pub mod elixir;
pub mod go;
pub mod java;
pub mod javascript;
pub mod kotlin;
pub mod php;
pub mod python;
pub mod ruby;
pub mod rust;
pub mod scala;
pub mod swift;
pub mod zig;

use super::language::Language;
use crate::parse::path;

pub static ALL: &[&Language] = &[
    &python::LANGUAGE,
    &javascript::LANGUAGE,
    &go::LANGUAGE,
    &rust::LANGUAGE,
    &java::LANGUAGE,
    &kotlin::LANGUAGE,
    &ruby::LANGUAGE,
    &php::LANGUAGE,
    &csharp::LANGUAGE,
    &cpp::LANGUAGE,
    &swift::LANGUAGE,
    &dart::LANGUAGE,
    &elixir::LANGUAGE,
    &scala::LANGUAGE,
    &zig::LANGUAGE,
];

pub fn of(file: &str) -> Option<&'static Language> {
    let extension = path::extension(file);
    ALL.iter()
        .copied()
        .find(|language| language.extensions.contains(&extension))
}

/// The byte from which the rest of a source file is its own tests.
pub fn inline_tests_start(file: &str, text: &str) -> Option<usize> {
    let inline = of(file)?.inline_tests.as_ref()?;
    (!inline.are_scattered).then(|| (inline.start)(text))?
}
