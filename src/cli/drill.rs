//! `drill`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use clap::{ArgGroup, Args, Subcommand, value_parser};

use super::common::{Common, Status};
use super::language;
use super::output;
use super::uses::{Shared, Uses};
use crate::agents::{Limits, adapters};
use crate::drill::record;
use crate::drill::run::{Agent, Drill};
use crate::drill::sheet::Sheet;
use crate::engine::Session;
use crate::model::Text;
use crate::model::drill::{Comparison, Notes};
use crate::model::failure::Context;
use crate::parse::credentials::redact;
use crate::reporter::drill as render;
use crate::verify::guards::player;

#[derive(Args)]
pub struct DrillArgs {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Give each sheet to a fresh agent in a throwaway copy, and write the record to --output
    Run(RunArgs),
    /// Add to a record what only a person knows
    Note(NoteArgs),
    /// Set two records side by side
    Compare { before: PathBuf, after: PathBuf },
    /// Plays the model inside the sandbox of `verify --only guards`
    #[command(hide = true)]
    ScriptedModel,
}

#[derive(Args)]
#[command(group = ArgGroup::new("who").required(true))]
struct RunArgs {
    /// Task sheets, each with an acceptance command
    #[arg(value_name = "SHEET", required = true)]
    sheets: Vec<PathBuf>,
    /// An installed agent CLI. It uses your own login and costs you money
    #[arg(long, value_name = "NAME", group = "who", value_parser = PossibleValuesParser::new(adapters().map(|adapter| adapter.program)))]
    agent: Option<String>,
    /// Any shell command, run in the copy with the sheet on standard input
    #[arg(long, value_name = "CMD", group = "who", value_parser = NonEmptyStringValueParser::new())]
    agent_command: Option<String>,
    /// The model for --agent [default: the tool's own]
    #[arg(long, value_name = "NAME", conflicts_with = "agent_command")]
    model: Option<String>,
    /// A shell command that prepares each copy, such as the install command
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Run each sheet N times
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..))]
    repeat: u32,
    /// Stop each agent run after this long
    #[arg(long, value_name = "SECONDS", default_value = "1800", value_parser = value_parser!(u64).range(1..))]
    timeout: u64,
    /// Stop each run after N turns, where the tool can
    #[arg(long, value_name = "N", default_value = "100", value_parser = value_parser!(u32).range(1..))]
    max_turns: u32,
    /// Stop each run at this cost, where the tool can
    #[arg(long, value_name = "USD", default_value = "5", value_parser = positive)]
    max_cost: f64,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true))]
struct NoteArgs {
    record: PathBuf,
    /// The task's sheet, unless the record holds only one
    sheet: Option<String>,
    /// Which repeat, if there are several
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// How often a person had to step in
    #[arg(long, value_name = "N", group = "what")]
    interventions: Option<u32>,
    /// Faults found after the run
    #[arg(long, value_name = "N", group = "what")]
    missed_faults: Option<u32>,
    /// Minutes spent putting the result right
    #[arg(long, value_name = "MINUTES", group = "what")]
    rework: Option<u32>,
    /// Free text, added to earlier comments
    #[arg(long, value_name = "TEXT", group = "what")]
    comment: Vec<String>,
}

impl DrillArgs {
    pub fn uses(&self) -> Uses {
        use Shared::{All, Config, Format, Output};
        match self.action {
            Action::Run(_) => Uses::lenient("drill run", &[Format, Output, All, Config]),
            Action::Compare { .. } => Uses::lenient("drill compare", &[Format, Output, All]),
            // It refuses `--output` in words of its own.
            Action::Note(_) => Uses::lenient("drill note", &[Output]),
            Action::ScriptedModel => Uses::lenient("drill", &[]),
        }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount: &f64| amount.is_finite() && *amount > 0.0)
        .ok_or_else(|| language::chosen().pick("give an amount above 0", "金额必须大于 0"))
}

pub fn run(args: &DrillArgs, common: &Common) -> anyhow::Result<Status> {
    render::check_format(common.format)?;
    match &args.action {
        Action::Run(args) => drill(args, common)?,
        Action::Note(args) => note(args, common)?,
        Action::Compare { before, after } => compare(before, after, common)?,
        Action::ScriptedModel => {
            output::print(&player::play(&std::io::read_to_string(std::io::stdin())?)?)?
        }
    }
    Ok(Status::Holds)
}

fn drill(args: &RunArgs, common: &Common) -> anyhow::Result<()> {
    let file = common.output.as_deref().context(msg!(
        "`drill run` needs --output RECORD",
        "`drill run` 需要 --output RECORD"
    ))?;
    let (session, view) = (
        Session::open(Path::new("."), &common.options())?,
        output::view(common),
    );
    let facts = session.facts();
    let mut sheets: Vec<Sheet> = Vec::new();
    for given in &args.sheets {
        let sheet = Sheet::read(&facts, session.document(given)?)?;
        ensure!(
            sheets.iter().all(|other| other.name != sheet.name),
            msg!(
                "{name} is given twice; use --repeat",
                "{name} 重复给出；请改用 --repeat",
                name = Text::same(&sheet.name)
            )
        );
        sheets.push(sheet);
    }
    let adapter = args
        .agent
        .as_deref()
        .and_then(|name| adapters().find(|adapter| adapter.program == name))
        .map(Agent::Cli);
    let drill = Drill {
        facts: &facts,
        name: session.name(),
        sheets,
        agent: adapter
            .or(args.agent_command.clone().map(Agent::Command))
            .context(msg!("name an agent", "请指定一个智能体"))?,
        model: args.model.clone(),
        set_up: args.setup.clone(),
        repeats: args.repeat,
        limits: Limits {
            seconds: args.timeout,
            turns: args.max_turns,
            cost_usd: args.max_cost,
        },
    };
    let progress = |line: Text| output::progress(&format!("drill: {}", line.get(view.lang)));
    drill.announcement().into_iter().for_each(progress);
    output::print(&render::record(&drill.run(file, &progress)?, view)?)
}

fn note(args: &NoteArgs, common: &Common) -> anyhow::Result<()> {
    ensure!(
        common.output.is_none(),
        msg!(
            "`drill note` changes the record in place, and takes no --output",
            "`drill note` 直接修改记录，不接受 --output"
        )
    );
    let notes = Notes {
        interventions: args.interventions,
        missed_faults: args.missed_faults,
        rework_minutes: args.rework,
        comments: args.comment.iter().map(|comment| redact(comment)).collect(),
    };
    let task = record::note(&args.record, args.sheet.as_deref(), args.run, &notes)?;
    let (sheet, run) = (task.sheet, task.run);
    let done = msg!(
        "drill: noted on {sheet}, run {run}",
        "drill: 已记到 {sheet} 的第 {run} 次运行"
    );
    output::progress(done.get(output::view(common).lang));
    Ok(())
}

fn compare(before: &Path, after: &Path, common: &Common) -> anyhow::Result<()> {
    ensure!(
        !common.output.as_deref().is_some_and(record::is_record),
        msg!(
            "--output would overwrite a drill record",
            "--output 会覆盖一份演练记录"
        )
    );
    let (before, after) = (record::open(before)?, record::open(after)?);
    output::emit(
        &render::comparison(&Comparison::new(&before, &after), output::view(common))?,
        common,
    )
}
