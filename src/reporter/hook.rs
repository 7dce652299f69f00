//! The answer of the end-of-turn hook, in the one form that every tool takes.

use super::inert::inert;
use crate::model::Lang;
use crate::model::change::Objection;

/// The rest are counted, so that the answer stays a few lines.
const MAX_SHOWN: usize = 8;

/// Empty when the agent may stop: to some tools any other output is an error.
pub fn answer(objections: &[Objection], lang: Lang) -> String {
    if objections.is_empty() {
        return String::new();
    }
    let opening = lang.pick(
        "repo-audit: before you finish, put each of these right, or say in your final message why it must stay.",
        "repo-audit：结束之前，请改正下面每一项，或在最后的回复里说明为什么必须保留。",
    );
    let mut lines = vec![opening.to_owned()];
    for objection in objections.iter().take(MAX_SHOWN) {
        let place = objection
            .place
            .as_ref()
            .map(|place| format!("{place}: "))
            .unwrap_or_default();
        let item = format!("- {place}{}", objection.message.get(lang));
        lines.extend(item.lines().map(inert));
    }
    if let Some(more) = objections
        .len()
        .checked_sub(MAX_SHOWN)
        .filter(|&more| more > 0)
    {
        let rest = msg!(
            "- and {more} more; `repo-audit --since REV` lists them",
            "- 另有 {more} 项，可用 `repo-audit --since REV` 查看"
        );
        lines.push(rest.get(lang).to_owned());
    }
    format!(
        "{}\n",
        serde_json::json!({"decision": "block", "reason": lines.join("\n")})
    )
}
