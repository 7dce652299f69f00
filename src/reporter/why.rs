//! What `why` prints.

use serde_json::{Value, json};

use super::json::{SCHEMA_VERSION, part_entry, pretty};
use super::parts::explain;
use super::terminal::{BOLD, DIM, GREEN, PLAIN, Page, severity_style};
use super::view::{Format, View};
use crate::model::{Confidence, Explained, Explanation, Lang};
use crate::parse::credentials::redact;

pub fn render(explanation: &Explanation, view: View) -> anyhow::Result<String> {
    let Explanation { path, names, parts } = explanation;
    match view.format {
        Format::Text => {
            let names = names.as_ref().map(|names| text(names, view));
            let mut page = Page::new(view.width);
            if names.is_none() || !parts.is_empty() {
                explain(&mut page, path, parts, view.lang);
            }
            Ok(names.unwrap_or_default() + &page.out)
        }
        Format::Json => {
            let names: Vec<Value> = names
                .iter()
                .flatten()
                .map(|name| entry(name, view.lang))
                .collect();
            let parts: Vec<_> = parts
                .iter()
                .map(|part| part_entry(part, view.lang))
                .collect();
            pretty(&json!({"schema_version": SCHEMA_VERSION, "names": names, "parts": parts}))
        }
        _ => anyhow::bail!(msg!(
            "`why` writes text or json",
            "`why` 只能输出 text 或 json"
        )),
    }
}

fn entry(name: &Explained, lang: Lang) -> Value {
    json!({
        "path": name.place.path,
        "line": name.place.line,
        "name": redact(&name.name),
        "looked_up": redact(name.lookup.get(lang)),
        "resolves": name.resolves,
        "signals": name.signals.iter().map(|(id, _)| id).collect::<Vec<_>>(),
        "severity": name.verdict.map(|(severity, _)| severity),
        "confidence": name.verdict.map(|(_, confidence)| confidence),
        "message": name.message.as_ref().map(|message| redact(message.get(lang))),
    })
}

fn text(names: &[Explained], view: View) -> String {
    let (mut page, lang) = (Page::new(view.width), view.lang);
    if names.is_empty() {
        page.line(&[(
            PLAIN,
            lang.pick(
                "No path, symbol or heading is named there.",
                "那里没有提到任何路径、符号或标题。",
            ),
        )]);
    }
    for name in names {
        let (style, verdict) = match name.verdict {
            Some((severity, confidence)) => {
                let how_sure = match confidence {
                    Confidence::Proven => lang.pick("proven", "已证实"),
                    Confidence::Likely => lang.pick("likely", "很可能"),
                };
                (
                    severity_style(severity),
                    format!("{} ({how_sure})", severity.name().get(lang)),
                )
            }
            None if name.resolves => (GREEN, lang.pick("resolves", "存在").to_owned()),
            None => (
                DIM,
                lang.pick("not found, and not reported", "未找到，不报告")
                    .to_owned(),
            ),
        };
        page.line(&[
            (DIM, &format!("{}  ", name.place)),
            (BOLD, &redact(&name.name)),
            (PLAIN, "  "),
            (style, &verdict),
        ]);
        let mut detail = |text: &str| page.wrapped(&[(PLAIN, "  ")], PLAIN, &redact(text));
        if let Some(message) = &name.message {
            detail(message.get(lang));
        }
        detail(&format!(
            "{}{}",
            lang.pick("looked up: ", "查找了："),
            name.lookup.get(lang)
        ));
        for (id, meaning) in &name.signals {
            detail(&format!("{id}: {}", meaning.get(lang)));
        }
        if !name.resolves && name.signals.is_empty() {
            detail(lang.pick(
                "no signal shows that it is this repository's",
                "没有信号表明它属于这个仓库",
            ));
        }
    }
    page.out
}
