//! What an issue template asks for, in its headings, labels and hints.

use super::task::{Part, Task};
use crate::commands::{Resolver, documented};
use crate::model::Job;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent, Reading};
use crate::prose::prompts::prompts;

static COMMAND: Words = Words::new(&["command*", "runnable", "script", "命令", "脚本"]);

pub fn asked(resolver: &Resolver, doc: &Document) -> Task {
    let mut task = Task::default();
    let is_about_done =
        |block: usize| Reading::of_label(Genre::Sheet, doc.heading(block)).is(Intent::Acceptance);
    for prompt in prompts(doc, Genre::Sheet) {
        task.parts[Part::Goal as usize] |= prompt.asks_for(Intent::Goal);
        task.parts[Part::Scope as usize] |= prompt.asks_for(Intent::Scope);
        task.parts[Part::NonGoals as usize] |= prompt.asks_for(Intent::NonGoal);
        task.parts[Part::Acceptance as usize] |= COMMAND.is_in(&prompt.sentence.text)
            && (Reading::of_label(Genre::Sheet, &prompt.sentence.text)
                .is_clearly(Intent::Acceptance)
                || is_about_done(prompt.sentence.block));
    }
    let commands = documented(resolver, doc);
    task.parts[Part::Acceptance as usize] |= commands
        .iter()
        .any(|command| command.is_for(Job::Test) && is_about_done(command.block));
    // A template asks for no behaviour of its own.
    task.parts[Part::EdgeCases as usize] = true;
    task
}
