//! Reads the hooks of a settings file into an agent.

use super::defects::{Declared, misnamed_event};
use super::hook::{Hook, is_named_as_a_guard};
use super::matcher::Matcher;
use super::protocol::{Matching, Moment, Protocol, Refusal};
use super::script::Script;
use crate::agents::answer::Rule;
use crate::agents::tool::Agent;
use crate::model::{Label, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::{Limit, Repo};

pub use super::defects::BAD_MATCHER_KEY;

/// Each is followed into its scripts, and asked about every action.
const HOOKS: Limit = (200, Label::new("hooks", "个钩子"));

/// Reads `{event: [{matcher, hooks: [handler]}]}` and the flat `{event: [handler]}`.
pub fn read_hooks(repo: &Repo, agent: &mut Agent, file: &str, events: &Node) {
    read_enabled_hooks(repo, agent, file, events, |_| true);
}

pub fn read_enabled_hooks(
    repo: &Repo,
    agent: &mut Agent,
    file: &str,
    events: &Node,
    is_enabled: impl Fn(&Node) -> bool,
) {
    let protocols = agent.tool.hooks;
    let mut count = 0;
    for (event, groups) in events
        .entries()
        .filter(|(_, groups)| !groups.items().is_empty())
    {
        let known = protocols
            .iter()
            .find_map(|protocol| Some((protocol, protocol.moment(event)?)));
        let Some(usual) = protocols.first() else {
            return;
        };
        let place = Place::line(file, groups.line);
        if let (None, Some(defect)) = (known, misnamed_event(agent.tool.name, usual, event, place))
        {
            agent
                .defects
                .push(defect.doubtful_if(!agent.tool.is_confirmed()));
            continue;
        }
        let (protocol, moment) = known.unwrap_or((usual, Moment::Other));
        let source = Source {
            repo,
            file,
            protocol,
            moment,
        };
        for group in groups.items() {
            let handlers = if group.has("hooks") {
                group["hooks"].items()
            } else {
                std::slice::from_ref(group)
            };
            for handler in handlers.iter().filter(|handler| is_enabled(handler)) {
                if !repo.is_within_limit(file, count, HOOKS) {
                    return;
                }
                count += 1;
                source.add(agent, group, handler);
            }
        }
    }
}

/// One event's place in the settings.
struct Source<'a> {
    repo: &'a Repo,
    file: &'a str,
    protocol: &'static Protocol,
    moment: Moment,
}

impl Source<'_> {
    fn add(&self, agent: &mut Agent, group: &Node, handler: &Node) {
        let Source {
            repo,
            file,
            protocol,
            moment,
        } = *self;
        let written = protocol.command_keys.iter().find(|key| handler.has(key));
        let command = Rule::at(file, written.map_or(handler, |key| &handler[key]));
        let line = with_arguments(&command.text, &handler["args"]);
        let folder = path::join(agent.folder(), handler["cwd"].str()).unwrap_or_default();
        let script = match written {
            Some(_) => Script::follow(repo, &line, &folder),
            None => Script::out_of_sight(),
        };
        let matching = match moment {
            Moment::BeforeShell => Matching::Regex,
            _ => protocol.matching,
        };
        let hook = Hook {
            matcher: Matcher::new(group["matcher"].str(), matching),
            condition: Rule::list(file, &handler["if"]).pop(),
            is_named_as_a_guard: is_named_as_a_guard(&line),
            refusals: honoured(protocol, &script, handler),
            command,
            protocol,
            moment,
            script,
        };
        let declared = Declared {
            repo,
            tool: agent.tool.name,
            hook: &hook,
            group,
            handler,
            line: &line,
            folder: &folder,
        };
        match declared.defect() {
            Some(defect) => agent.defects.push(defect),
            None if moment.can_guard() => agent.hooks.push(hook),
            None => {}
        }
    }
}

/// A handler with `args` is started without a shell, so each is one word.
fn with_arguments(command: &str, arguments: &Node) -> String {
    if !arguments.is_list() {
        return command.to_owned();
    }
    let words = std::iter::once(command).chain(arguments.texts());
    let quoted: Vec<String> = words
        .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
        .collect();
    quoted.join(" ")
}

fn honoured(protocol: &Protocol, script: &Script, handler: &Node) -> Vec<Refusal> {
    let mut refusals = script.refusals();
    refusals.retain(|refusal| match refusal {
        Refusal::Exit1 | Refusal::Exit2 if script.hides_its_status => false,
        Refusal::Exit1 if handler["failClosed"].is_true() => true,
        Refusal::Exit2 if !script.gives(protocol.exit_2_reason) => false,
        _ => protocol.refusals.contains(refusal),
    });
    refusals
}
