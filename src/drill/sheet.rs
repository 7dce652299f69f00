//! What a drill takes from a task sheet: the commands that decide it, and the files that it may change.

use crate::change::Scope;
use crate::commands::Suggestion;
use crate::facts::Facts;
use crate::model::{Place, Text};
use crate::verify::acceptance::{self, Check};

use crate::prose::document::Document;

use crate::verify::refusal::refused_part;
use anyhow::{bail, ensure};

pub struct Sheet {
    pub name: String,
    pub text: String,
    pub checks: Vec<Check>,
    pub scope: Scope,
}

impl Sheet {
    pub fn read(facts: &Facts, doc: Document) -> anyhow::Result<Sheet> {
        let checks = acceptance::of_sheet(facts, &doc);
        ensure!(
            !checks.is_empty(),
            msg!(
                "{sheet} gives no acceptance command; `repo-audit task {sheet}` says what to add",
                "{sheet} 没有给出验收命令；`repo-audit task {sheet}` 会说明该补什么",
                sheet = Text::same(&doc.path)
            )
        );
        for Check { command, folder } in &checks {
            let resolved =
                Suggestion::new(&facts.resolver, command, folder, &Place::file(&doc.path));
            if let Some(part) = refused_part(facts.repo, &resolved) {
                bail!(msg!(
                    "{sheet}: the acceptance command leads to `{part}`, which reaches beyond the copy",
                    "{sheet}：验收命令会运行 `{part}`，其影响超出副本",
                    sheet = Text::same(&doc.path)
                ));
            }
        }
        Ok(Sheet {
            name: doc.path.clone(),
            text: doc.source.clone(),
            checks,
            scope: Scope::read(facts, doc),
        })
    }
}
