//! `--run`: the commands that fail, as objections.

use crate::engine::Review;
use crate::model::Text;
use crate::model::change::Objection;
use crate::parse::digest::digest;
use crate::sys::process::End;
use crate::verify::evidence::{self, Evidence, Outcome};
use crate::verify::{Options, Progress};

pub struct Run<'a> {
    pub options: Options,
    /// Hears of what could not be run, which is not the agent's to mend.
    pub warn: Progress<'a>,
}

pub fn failures(review: &Review, run: &Run) -> Vec<Objection> {
    match evidence::gather(
        &review.session.facts(),
        review.sheet(),
        &run.options,
        &|_| {},
    ) {
        Ok(evidence) => evidence
            .iter()
            .filter_map(|evidence| objection(evidence, run.warn))
            .collect(),
        Err(error) => {
            (run.warn)(&msg!(
                "nothing was run: {cause}",
                "没有执行任何命令：{cause}",
                cause = Text::of_error(&error)
            ));
            Vec::new()
        }
    }
}

fn objection(Evidence { command, outcome }: &Evidence, warn: Progress) -> Option<Objection> {
    let (how, output) = match outcome {
        Outcome::Ran {
            end: End::Exited(0),
            ..
        } => return None,
        Outcome::Ran {
            end: End::Exited(code),
            output,
        } => (msg!("exits with {code}", "以状态 {code} 退出"), output),
        Outcome::Ran {
            end: End::TimedOut,
            output,
        } => (msg!("does not finish in time", "未能按时结束"), output),
        Outcome::NotRun(why) => {
            warn(&msg!(
                "`{command}` could not be run: {why}",
                "无法执行 `{command}`：{why}",
                why = why
            ));
            return None;
        }
    };
    // Times and line numbers differ between runs of one failure, while another failure is worth saying.
    let failure = output.replace(|c: char| c.is_ascii_digit(), "");
    Some(Objection {
        place: None,
        message: msg!(
            "`{command}` {how} in a clean copy:\n{output}",
            "`{command}` 在干净的副本中{how}：\n{output}",
            how = how
        ),
        fingerprint: digest(format!("{command}\n{failure}")),
    })
}
