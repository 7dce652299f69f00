//! Files in docs/ that are derived from the source. `make docs` writes them again.

use repo_audit::reporter::{explain, json};

fn keep_current(file: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).is_ok_and(|stored| stored == text),
        "{file} is stale: run `make docs`"
    );
}

#[test]
fn the_rule_reference_is_current() {
    keep_current(
        "docs/rules.md",
        &explain::reference(
            &repo_audit::checkers::rules()
                .map(|rule| rule.info())
                .collect::<Vec<_>>(),
        ),
    );
}

#[test]
fn the_schemas_are_current() {
    keep_current(
        "docs/schema/report.json",
        &json::pretty(&schemars::schema_for!(json::Document)).unwrap(),
    );
    let mut settings = schemars::schema_for!(repo_audit::config::Settings).to_value();
    settings["properties"]["ignore"]["items"]["enum"] = repo_audit::checkers::rule_ids().into();
    keep_current(
        "docs/schema/settings.json",
        &json::pretty(&settings).unwrap(),
    );
}
