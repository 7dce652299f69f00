//! Delivery evidence: could a reviewer decide on a change without the chat that produced it?

mod claims;
mod commits;
mod examples;
mod parts;
mod review;

use super::prelude::*;

pub const CHECKER: Checker = Checker {
    area: Area::Delivery,
    topics: &[parts::RULES, review::RULES, commits::RULES, claims::RULES],
    state,
    extent,
};

fn state(facts: &Facts, _: &Fired) -> (State, Text) {
    let delivery = facts.delivery();
    let asked = delivery.asked.iter().filter(|&&asks| asks).count();
    match (
        &delivery.template,
        &delivery.written_rule,
        &delivery.enforcement,
    ) {
        (None, None, _) => (
            State::Missing,
            msg!(
                "no pull request template or written rule",
                "没有合并请求模板或成文规则"
            ),
        ),
        (None, Some(_), None) => (
            State::WordsOnly,
            msg!(
                "a written rule; no template, no check",
                "有成文规则；没有模板和检查"
            ),
        ),
        (Some(_), _, None) => (
            State::WordsOnly,
            msg!(
                "template asks {asked} of 4; nothing checks it",
                "模板问了四项中的 {asked} 项；无人检查"
            ),
        ),
        (_, _, Some(_)) => (
            State::InPlace,
            msg!(
                "{asked} of 4 parts asked for; CI checks them",
                "要求了四项中的 {asked} 项；CI 会检查"
            ),
        ),
    }
}

fn extent(facts: &Facts) -> Extent {
    match &facts.delivery().template {
        Some(template) if !template.readable => Extent::Little(Label::new(
            "the template's wording was not judged",
            "模板的措辞未作判断",
        )),
        _ => Extent::whole_unless(commits::has_too_little_history(facts)),
    }
}
