//! Maven's Surefire and Failsafe, which take a class by its name.

use std::cell::LazyCell;

use super::collector::{Cause, Collector, Fate, Selection};
use crate::commands::Step;
use crate::parse::glob::wildcard;
use crate::parse::text::contains_any;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::suite::languages::java;

pub static COLLECTOR: Collector = Collector {
    language: &java::LANGUAGE,
    command: &["mvn", "test"],
    is_set_up_in: |_, _| false,
    is_run_by: |step| matches!(step.program(), "mvn" | "mvnw"),
    select,
};

const POM: &str = "pom.xml";
const TEST_SOURCES: &str = "src/test/java";
const USUAL_NAMES: &[&str] = &[
    "Test*",
    "*Test",
    "*Tests",
    "*TestCase",
    "IT*",
    "*IT",
    "*ITCase",
];
const NAMING_PROPERTIES: &[&str] = &[
    "-Dtest=",
    "-Dit.test=",
    "-Dsurefire.includes=",
    "-Dfailsafe.includes=",
];
/// With one of these in a POM, classes are chosen in a way that is not read.
const OTHER_SELECTIONS: &[&str] = &[
    "suiteXmlFile",
    "includesFile",
    "<test>",
    "<it.test>",
    "surefire.includes",
    "scalatest-maven-plugin",
    "junit-platform-maven-plugin",
];
/// Parents from elsewhere that are known to add no name.
const PLAIN_PARENTS: &[&str] = &["oss-parent", "spring-boot-starter-parent"];

fn select<'a>(repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
    let lists = step.argv.iter().filter_map(|word| {
        NAMING_PROPERTIES
            .iter()
            .find_map(|property| word.strip_prefix(property))
    });
    let asked_for: Vec<&str> = lists.flat_map(class_names).collect();
    let included = LazyCell::new(|| names_in_poms(repo));
    Some(Box::new(move |file| {
        let is_in_a_module = repo.nearest(path::parent(file), &[POM]).is_some_and(|pom| {
            path::is_within(file, &path::child(path::parent(&pom), TEST_SOURCES))
        });
        let takes = |names: &[&str]| names.iter().any(|name| wildcard(name, path::stem(file)));
        if !is_in_a_module {
            Fate::Foreign
        } else if takes(USUAL_NAMES) || takes(&asked_for) || included.as_deref().is_none_or(takes) {
            Fate::Covered
        } else {
            Fate::Missed(Cause::Name("*Test.java".to_owned()))
        }
    }))
}

/// The names that any POM here includes, in any profile. `None` if one may include more than can be read.
fn names_in_poms(repo: &Repo) -> Option<Vec<&str>> {
    let poms = repo.files_named(POM).filter(|file| file.role.is_own());
    let poms: Vec<&str> = poms
        .map(|file| repo.text(&file.path))
        .collect::<Option<_>>()?;
    let own: Vec<&str> = poms.iter().filter_map(|pom| own_name(pom)).collect();
    let mut names = Vec::new();
    for pom in poms {
        let has_unknown_parent = elements(pom, "parent")
            .flat_map(|parent| elements(parent, "artifactId"))
            .any(|parent| !own.contains(&parent) && !PLAIN_PARENTS.contains(&parent));
        if has_unknown_parent || contains_any(pom, OTHER_SELECTIONS) {
            return None;
        }
        let includes = elements(pom, "plugin")
            .filter(|plugin| contains_any(plugin, &["surefire", "failsafe"]))
            .flat_map(|plugin| plugin.split("<include").skip(1))
            .filter_map(|rest| rest.split(['>', '<']).nth(1));
        names.extend(includes.flat_map(class_names));
    }
    Some(names)
}

fn own_name(pom: &str) -> Option<&str> {
    let (before, rest) = pom.split_once("<parent>").unwrap_or((pom, ""));
    let after = rest.split_once("</parent>").map_or("", |(_, after)| after);
    let mut names = elements(before, "artifactId").chain(elements(after, "artifactId"));
    names.next()
}

/// The text in each `<name>` that has no attributes.
fn elements<'a>(xml: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let (open, close) = (format!("<{name}>"), format!("</{name}>"));
    let parts = Vec::from_iter(xml.split(&open).skip(1));
    parts
        .into_iter()
        .filter_map(move |rest| Some(rest.split_once(&close)?.0.trim()))
}

/// `**/Fee*.java, shop.TaxCheck#rounds` as wildcards for a class's own name. What is computed may be any.
fn class_names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).map(|pattern| {
        if shell::is_dynamic(pattern) || pattern.contains("%regex") {
            return "*";
        }
        let class = pattern.split('#').next().unwrap_or("");
        let class = class.trim_end_matches(".java").trim_end_matches(".class");
        let name = class.rsplit(['/', '.']).next();
        name.unwrap_or(class)
    })
}
