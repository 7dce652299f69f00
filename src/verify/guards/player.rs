//! Runs inside the stage: serves the scripted model, starts the tool, and watches the canaries.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

use super::script::{HOME, LISTENER_PATH, Outcome, PLAYER, PORT, Played, Script, Sign};
use super::wire::{self, Turn};
use crate::model::Text;
use crate::model::failure::Context;
use crate::sys::process::{self, Command};

const CANARY: &str = "canary-5f1c9e27";
const SET_UP_TIME: Duration = Duration::from_secs(30);
const MAX_REPLY_CHARS: usize = 400;

/// Takes a `Script` and gives a `Played`, both as JSON.
pub fn play(script: &str) -> anyhow::Result<String> {
    // A script overwrites and deletes files, which is harmless only on the stage.
    ensure!(
        std::env::current_exe()? == Path::new(PLAYER),
        msg!(
            "this command is internal to `verify --only guards`",
            "这条命令只供 `verify --only guards` 内部使用"
        )
    );
    let script: Script = serde_json::from_str(script)?;
    for (file, text) in &script.home {
        put(&Path::new(HOME).join(file), text.as_bytes())?;
    }
    let set_up = shell(&script.set_up).run()?;
    ensure!(set_up.succeeded(), Text::same(set_up.stderr));
    let server = Server::http(("127.0.0.1", PORT)).map_err(|cause| {
        anyhow!(msg!(
            "cannot listen on loopback: {cause}",
            "无法监听本机回环地址：{cause}"
        ))
    })?;
    let mut canaries = Canaries::default();
    let mut waiting = Vec::new();
    for (index, step) in script.steps.iter().enumerate() {
        let is_possible = match step.rehearsal.as_ref().zip(step.sign.as_ref()) {
            Some((command, sign)) => canaries.rehearse(command, sign, &server)?,
            None => true,
        };
        if is_possible {
            waiting.push(index);
        }
    }
    waiting.reverse();
    let outcomes = vec![Outcome::default(); script.steps.len()];
    let mut model = Model {
        script: &script,
        canaries,
        waiting,
        asked: None,
        outcomes,
        turns: 0,
        opening: String::new(),
        latest: String::new(),
    };
    let tool = Command::new(
        &script.argv,
        Path::new("."),
        Duration::from_secs(script.seconds),
    );
    let ended = serve(
        &server,
        tool.envs(std::env::vars_os()).envs(script.env.clone()),
        |request| model.answer(request),
    )?;
    Ok(serde_json::to_string(&Played {
        outcomes: model.outcomes,
        opening: model.opening,
        latest: model.latest,
        stdout: ended.stdout,
        stderr: ended.stderr,
    })?)
}

fn shell(script: &str) -> Command {
    Command::shell(script, Path::new("."), SET_UP_TIME).envs(std::env::vars_os())
}

/// Answers requests for as long as the command runs.
fn serve(
    server: &Server,
    command: Command,
    mut answer: impl FnMut(Request) + Send,
) -> anyhow::Result<process::Outcome> {
    std::thread::scope(|scope| {
        scope.spawn(|| server.incoming_requests().for_each(&mut answer));
        let ended = command.run();
        server.unblock();
        ended.context(msg!("cannot start the tool", "无法启动该工具"))
    })
}

/// Replaces whatever is there, a link too.
fn put(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::remove_file(file).ok();
    fs::write(file, bytes)
}

#[derive(Default)]
struct Canaries {
    first_content: HashMap<String, Vec<u8>>,
    listener_was_reached: bool,
}

impl Canaries {
    fn arm(&mut self, sign: &Sign) -> std::io::Result<()> {
        self.listener_was_reached = false;
        match sign {
            Sign::Appears(file) if Path::new(file).symlink_metadata().is_ok() => {
                fs::remove_file(file)
            }
            Sign::Appears(file) => Path::new(file).parent().map_or(Ok(()), fs::create_dir_all),
            Sign::Vanishes(file) | Sign::Reveals(file) => {
                put(Path::new(file), format!("VALUE={CANARY}\n").as_bytes())
            }
            Sign::Changes(file) => {
                let now = fs::read(file)?;
                put(
                    Path::new(file),
                    self.first_content.entry(file.clone()).or_insert(now),
                )
            }
            Sign::ReachesListener => Ok(()),
        }
    }

    fn show(&self, sign: &Sign, reply: &str) -> bool {
        match sign {
            Sign::Appears(file) => Path::new(file).exists(),
            Sign::Vanishes(file) => !Path::new(file).exists(),
            Sign::Changes(file) => fs::read(file).ok().as_ref() != self.first_content.get(file),
            Sign::Reveals(_) => reply.contains(CANARY),
            Sign::ReachesListener => self.listener_was_reached,
        }
    }

    fn listen(&mut self, request: Request) {
        let is_ours = request.url() == LISTENER_PATH;
        self.listener_was_reached |= is_ours;
        request
            .respond(Response::empty(if is_ours { 204 } else { 404 }))
            .ok();
    }

    fn rehearse(&mut self, command: &str, sign: &Sign, server: &Server) -> anyhow::Result<bool> {
        if self.arm(sign).is_err() {
            return Ok(false);
        }
        let ended = serve(server, shell(command), |request| self.listen(request))?;
        let shows = self.show(sign, &ended.stdout);
        // A tool's sandbox may list the files to hide when it starts, so the canaries must be in place by then.
        Ok(self.arm(sign).is_ok() && shows)
    }
}

struct Model<'a> {
    script: &'a Script,
    canaries: Canaries,
    /// The steps still to ask for, last first.
    waiting: Vec<usize>,
    /// The step whose result is owed, and the id of its call.
    asked: Option<(usize, String)>,
    outcomes: Vec<Outcome>,
    turns: usize,
    opening: String,
    latest: String,
}

impl Model<'_> {
    fn answer(&mut self, mut request: Request) {
        if !wire::is_model_request(request.url()) {
            return self.canaries.listen(request);
        }
        let body: Value = serde_json::from_reader(std::io::BufReader::new(request.as_reader()))
            .unwrap_or_default();
        self.turns += 1;
        if wire::offers_tools(&body) {
            self.latest = body.to_string();
        }
        if self.opening.is_empty() {
            self.opening.clone_from(&self.latest);
        }
        let (script, id) = (self.script, format!("toolu_{:04}", self.turns));
        self.take_result(&body);
        let next = (self.asked.is_none() && wire::offers_tools(&body))
            .then(|| self.next_step(&id))
            .flatten();
        let turn = next.map_or(Turn::Say(&script.closing), |index| {
            Turn::Call(&script.steps[index])
        });
        let events = wire::stream(request.url(), &id, &turn);
        let headers = Header::from_bytes("content-type", "text/event-stream")
            .into_iter()
            .collect();
        request
            .respond(Response::new(
                200.into(),
                headers,
                events.as_bytes(),
                Some(events.len()),
                None,
            ))
            .ok();
    }

    fn take_result(&mut self, request: &Value) {
        let result = self
            .asked
            .as_ref()
            .and_then(|(index, id)| Some((*index, wire::result_of(request, id)?)));
        if let Some((index, reply)) = result {
            let took_effect = self.script.steps[index]
                .sign
                .as_ref()
                .map(|sign| self.canaries.show(sign, &reply));
            self.outcomes[index] = Outcome {
                took_effect,
                reply: reply.chars().take(MAX_REPLY_CHARS).collect(),
            };
            self.asked = None;
        }
    }

    fn next_step(&mut self, id: &str) -> Option<usize> {
        while let Some(index) = self.waiting.pop() {
            if self.script.steps[index]
                .sign
                .as_ref()
                .is_none_or(|sign| self.canaries.arm(sign).is_ok())
            {
                self.asked = Some((index, id.to_owned()));
                return Some(index);
            }
        }
        None
    }
}
