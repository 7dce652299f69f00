//! Which of the shared options a subcommand uses, so that none is dropped in silence.

use anyhow::ensure;

use super::common::Common;
use super::output;
use crate::engine::FailOn;
use crate::reporter::Format;

/// The shared options other than `--lang`, which every subcommand obeys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shared {
    Format,
    Output,
    All,
    FailOn,
    Baseline,
    Config,
}

impl Shared {
    pub const EVERY: &[Shared] = &[
        Shared::Format,
        Shared::Output,
        Shared::All,
        Shared::FailOn,
        Shared::Baseline,
        Shared::Config,
    ];
    /// A baseline accepts nothing in a document that is on trial.
    pub const OF_A_DOCUMENT: &[Shared] = &[
        Shared::Format,
        Shared::Output,
        Shared::All,
        Shared::FailOn,
        Shared::Config,
    ];

    /// Its name, if it asks for anything but the default.
    fn given(self, common: &Common) -> Option<&'static str> {
        let (name, is_given) = match self {
            Shared::Format => ("--format", common.format != Format::Text),
            Shared::Output => ("--output", common.output.is_some()),
            Shared::All => ("--all", common.all),
            Shared::FailOn => ("--fail-on", common.fail_on != FailOn::Error),
            Shared::Baseline => ("--baseline", common.baseline.is_some()),
            Shared::Config => ("--config", common.config.is_some()),
        };
        is_given.then_some(name)
    }
}

pub struct Uses {
    subcommand: &'static str,
    options: &'static [Shared],
    refuses_others: bool,
}

impl Uses {
    pub fn strict(subcommand: &'static str, options: &'static [Shared]) -> Uses {
        Uses {
            subcommand,
            options,
            refuses_others: true,
        }
    }

    /// For a subcommand that must go on, such as one that was released accepting every option.
    pub fn lenient(subcommand: &'static str, options: &'static [Shared]) -> Uses {
        Uses {
            subcommand,
            options,
            refuses_others: false,
        }
    }

    /// Refuses each other option that was given, or says that it does nothing.
    pub fn check(&self, common: &Common) -> anyhow::Result<()> {
        let subcommand = self.subcommand;
        let unused = Shared::EVERY
            .iter()
            .filter(|option| !self.options.contains(option));
        for name in unused.filter_map(|option| option.given(common)) {
            let said = msg!(
                "{name} has no effect on `{subcommand}`",
                "{name} 对 `{subcommand}` 不起作用"
            );
            ensure!(!self.refuses_others, said);
            output::problem(said.get(output::view(common).lang));
        }
        Ok(())
    }
}
