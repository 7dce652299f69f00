//! Why a hook never runs, or cannot do what it is written to do.

use super::hook::Hook;
use super::launch::{Target, inline_script};
use super::protocol::{Moment, Protocol, Reason, Refusal, Unexecutable};
use crate::agents::answer::Defect;
use crate::model::{Place, Text};
use crate::parse::data::Node;
use crate::parse::words::Words;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::sys::git::Mode;

/// Event names that get carried over from one tool to another.
const BORROWED_EVENTS: &[(&str, Moment)] = &[
    ("PreToolUse", Moment::BeforeTool),
    ("BeforeTool", Moment::BeforeTool),
    ("BeforeToolUse", Moment::BeforeTool),
    ("beforeShellExecution", Moment::BeforeTool),
    ("PostToolUse", Moment::AfterTool),
    ("AfterTool", Moment::AfterTool),
    ("afterFileEdit", Moment::AfterTool),
    ("Stop", Moment::EndOfTurn),
    ("AfterAgent", Moment::EndOfTurn),
    ("agentStop", Moment::EndOfTurn),
];
/// Few scripts even start within this many milliseconds.
const LEAST_USEFUL_TIMEOUT: u64 = 100;
/// Baselines know a finding by this text, which is not true of every tool.
const UNEXECUTABLE_KEY: &str = "is not executable, so the action goes ahead";
pub const BAD_MATCHER_KEY: &str = "the hook's matcher names no tool, so it never fires";

static REFUSER: Words = Words::new(&["guard*", "block*", "protect*", "deny*"]);

/// An event that the tool does not have, and that is plainly meant as one of its own.
pub fn misnamed_event(
    tool: &str,
    protocol: &Protocol,
    event: &str,
    place: Place,
) -> Option<Defect> {
    let plain = event.replace(['_', '-'], "");
    let is_alike = |(name, _): &&(&str, Moment)| name.eq_ignore_ascii_case(&plain);
    let (meant, moment) = protocol.events.iter().find(is_alike).copied().or_else(|| {
        let (_, moment) = BORROWED_EVENTS.iter().find(is_alike)?;
        Some((protocol.event(*moment)?, *moment))
    })?;
    let what = msg!(
        "{tool} has no `{event}` event, so these hooks never run",
        "{tool} 没有 `{event}` 事件，这些钩子永远不会运行"
    );
    let defect = Defect::new(
        place,
        what,
        msg!("Name it `{meant}`.", "把它改为 `{meant}`。"),
    );
    Some(defect.aside_if(!moment.can_guard()))
}

/// A hook with the settings that declare it.
pub struct Declared<'a> {
    pub repo: &'a Repo,
    pub tool: &'a str,
    pub hook: &'a Hook,
    pub group: &'a Node,
    pub handler: &'a Node,
    /// The handler's command with its `args`, and where it runs.
    pub line: &'a str,
    pub folder: &'a str,
}

impl Declared<'_> {
    pub fn defect(&self) -> Option<Defect> {
        let never_works = self
            .bad_shape()
            .or_else(|| self.bad_script())
            .or_else(|| self.bad_matcher())
            .or_else(|| self.bad_timeout())
            .or_else(|| self.unset_input());
        match self.hook.moment {
            moment if moment.can_guard() => never_works.or_else(|| self.cannot_block()),
            _ if never_works.is_some() => never_works.map(|defect| defect.aside_if(true)),
            Moment::AfterTool => self.too_late(),
            Moment::EndOfTurn => self.gates_nothing().or_else(|| self.endless()),
            _ => None,
        }
    }

    fn report(&self, what: Text, fix: Text) -> Defect {
        Defect::new(self.hook.command.place.clone(), what, fix)
    }

    fn bad_shape(&self) -> Option<Defect> {
        let (protocol, tool) = (self.hook.protocol, self.tool);
        let kind = self.handler["type"].str();
        let fix = msg!(
            "Write it as {{\"hooks\": [{{\"type\": \"command\", \"command\": …}}]}}.",
            "把它写成 {{\"hooks\": [{{\"type\": \"command\", \"command\": …}}]}}。"
        );
        let is_bare = kind.is_empty() || !self.group.has("hooks");
        let what = match is_bare {
            true if protocol.takes_bare_handlers => return None,
            true => msg!(
                "{tool} skips a hook that has no `type` or is not in a `hooks` list",
                "{tool} 会跳过没有 `type` 或不在 `hooks` 列表里的钩子"
            ),
            false if protocol.handler_types.contains(&kind) => return None,
            false => msg!(
                "{tool} does not run hooks of type `{kind}`",
                "{tool} 不会运行 `{kind}` 类型的钩子"
            ),
        };
        Some(self.report(what, fix).doubtful_if(!is_bare))
    }

    /// The file that the command starts, if that is all that it does.
    fn target(&self) -> Option<Target> {
        let [mut argv] = <[_; 1]>::try_from(shell::argvs(self.line)).ok()?;
        if let Some(inline) = inline_script(&argv) {
            [argv] = <[_; 1]>::try_from(shell::argvs(inline)).ok()?;
        }
        Target::of(self.repo, &argv, self.folder)
    }

    fn bad_script(&self) -> Option<Defect> {
        let target = self.target()?;
        let file = &target.file;
        if target.is_missing(self.repo) {
            return Some(self.report(
                msg!(
                    "the hook's script {file} does not exist",
                    "钩子脚本 {file} 不存在"
                ),
                msg!(
                    "Commit {file}, or remove the hook.",
                    "提交 {file}，或删掉这个钩子。"
                ),
            ));
        }
        let is_for_windows = matches!(path::extension(file), "cmd" | "bat" | "ps1");
        if !target.is_direct || is_for_windows || self.repo.file(file)?.mode != Mode::File {
            return None;
        }
        let what = match self.hook.protocol.unexecutable {
            Unexecutable::RunsAnyway => return None,
            _ if !self.hook.moment.can_guard() => msg!(
                "the hook's script {file} is not executable, so it never runs",
                "钩子脚本 {file} 不可执行，永远不会运行"
            ),
            Unexecutable::LetsItThrough => msg!(
                "the hook's script {file} is not executable, so the action goes ahead",
                "钩子脚本 {file} 不可执行，操作会照常进行"
            ),
            Unexecutable::BlocksEverything => msg!(
                "the hook's script {file} is not executable, so every call is refused",
                "钩子脚本 {file} 不可执行，所有调用都会被拒绝"
            ),
        };
        let fix = msg!(
            "Run `git update-index --chmod=+x {file}`.",
            "执行 `git update-index --chmod=+x {file}`。"
        );
        let defect = self
            .report(what, fix)
            .known_as(format!("the hook's script {file} {UNEXECUTABLE_KEY}"));
        Some(defect.doubtful_if(self.repo.git.is_none()))
    }

    fn bad_matcher(&self) -> Option<Defect> {
        let (hook, written) = (self.hook, &self.group["matcher"]);
        let names_tools = matches!(hook.moment, Moment::BeforeTool | Moment::AfterTool);
        let is_wrong = written.is_list() || hook.matcher.is_a_slip(written.str(), hook.protocol);
        let (shell, write) = (
            hook.protocol.tools.shell.first()?,
            hook.protocol.tools.write.join("|"),
        );
        (names_tools && is_wrong).then(|| {
            self.report(
                msg!(
                    "{BAD_MATCHER_KEY}",
                    "钩子的 matcher 匹配不到任何工具，永远不会触发"
                ),
                msg!(
                    "Use exact tool names in one string, such as \"{shell}\" or \"{write}\".",
                    "用一个字符串写出准确的工具名，如 \"{shell}\" 或 \"{write}\"。"
                ),
            )
        })
    }

    fn bad_timeout(&self) -> Option<Defect> {
        let (tool, timeout) = (
            self.tool,
            self.handler["timeout"].str().parse::<u64>().ok()?,
        );
        if !self.hook.protocol.timeout_is_in_milliseconds || timeout >= LEAST_USEFUL_TIMEOUT {
            return None;
        }
        let what = msg!(
            "{tool} counts `timeout` in milliseconds, so the hook is stopped after {timeout} ms",
            "{tool} 的 `timeout` 以毫秒计，钩子 {timeout} 毫秒后就会被终止"
        );
        let fix = msg!(
            "Write `\"timeout\": {timeout}000`.",
            "改为 `\"timeout\": {timeout}000`。"
        );
        Some(self.report(what, fix).doubtful_if(true))
    }

    fn unset_input(&self) -> Option<Defect> {
        let (tool, name) = (self.tool, self.hook.script.unset_input()?);
        let is_about_a_call = self.hook.moment.can_guard() || self.hook.moment == Moment::AfterTool;
        let what = msg!(
            "the hook looks for the call in `{name}`, which {tool} does not set",
            "钩子从 `{name}` 读取调用内容，但 {tool} 不会设置它"
        );
        let fix = msg!(
            "Read the event as JSON from standard input.",
            "改为从标准输入读取 JSON 格式的事件。"
        );
        is_about_a_call.then(|| {
            self.report(what, fix)
                .doubtful_if(self.hook.script.is_partial || name == "$1")
        })
    }

    fn cannot_block(&self) -> Option<Defect> {
        let hook = self.hook;
        if hook.can_block() {
            return self.handler["async"].is_true().then(|| {
                self.report(
                    msg!("an async hook cannot block", "异步钩子无法拦截操作"),
                    msg!("Remove `\"async\": true`.", "删掉 `\"async\": true`。"),
                )
            });
        }
        if matches!(self.line.trim(), "true" | ":" | "exit 0") {
            let fix = msg!(
                "Make it exit 2 for what it should refuse, or remove it.",
                "让它对应当拒绝的操作返回 2，或删掉它。"
            );
            return Some(
                self.report(msg!("the hook does nothing", "这个钩子什么也不做"), fix)
                    .doubtful_if(true),
            );
        }
        if hook.script.may_refuse_unseen() && !hook.script.returns_its_status() {
            return None;
        }
        Some(self.ignored_refusal()?.doubtful_if(hook.script.is_partial))
    }

    /// The script refuses in ways of which its tool honours none.
    fn ignored_refusal(&self) -> Option<Defect> {
        let (tool, script, protocol) = (self.tool, &self.hook.script, self.hook.protocol);
        let tried = script.refusals();
        if tried.contains(&Refusal::Exit2) && script.hides_its_status {
            return Some(self.report(
msg!("the `||` at the end of the command hides the script's exit 2: the action goes ahead", "命令末尾的 `||` 掩盖了脚本的退出码 2：操作会照常进行"),
msg!("Remove it. To allow for an absent script, write `[ ! -f SCRIPT ] || SCRIPT`.", "删掉它。若要容忍脚本不存在，写成 `[ ! -f SCRIPT ] || SCRIPT`。"),
));
        }
        if tried.contains(&Refusal::Exit2) && !script.gives(protocol.exit_2_reason) {
            let what = match protocol.exit_2_reason {
                Reason::OnStderr => msg!(
                    "{tool} ignores exit 2 with nothing on stderr: the action goes ahead",
                    "stderr 没有内容时，{tool} 会忽略退出码 2：操作会照常进行"
                ),
                _ => msg!(
                    "{tool} ignores exit 2 with no output: the action goes ahead",
                    "没有任何输出时，{tool} 会忽略退出码 2：操作会照常进行"
                ),
            };
            return Some(self.report(
                what,
                msg!(
                    "Print the reason to stderr before exiting.",
                    "退出前把原因写到 stderr。"
                ),
            ));
        }
        if tried
            .iter()
            .any(|refusal| !matches!(refusal, Refusal::Exit1 | Refusal::Exit2 | Refusal::Halt))
        {
            let sample = protocol.sample_refusal;
            return Some(self.report(
                msg!(
                    "the hook refuses in a form that {tool} ignores: the action goes ahead",
                    "{tool} 不认钩子表示拒绝的这种写法：操作会照常进行"
                ),
                msg!(
                    "Make the hook's script print this to refuse:\n{sample}",
                    "让钩子脚本在拒绝时输出：\n{sample}"
                ),
            ));
        }
        script.exits_1_to_refuse().then(|| {
            self.report(
                msg!(
                    "the hook exits 1 to refuse, but only exit 2 blocks: the action goes ahead",
                    "钩子用退出码 1 表示拒绝，但只有 2 才会拦截：操作会照常进行"
                ),
                msg!(
                    "Make the hook's script exit 2 where it refuses.",
                    "让钩子脚本在拒绝时以退出码 2 结束。"
                ),
            )
        })
    }

    /// It means to refuse an action, but runs after it. One that reports a lint failure there is right.
    fn too_late(&self) -> Option<Defect> {
        let (script, protocol) = (&self.hook.script, self.hook.protocol);
        let is_named_as_a_guard = script.means_to_block() && REFUSER.is_in(self.line);
        if !self.hook.can_block() || !(is_named_as_a_guard || script.contains("permissionDecision"))
        {
            return None;
        }
        let (after, before) = (
            protocol.event(Moment::AfterTool)?,
            protocol.event(Moment::BeforeTool)?,
        );
        let defect = self.report(
            msg!(
                "the hook denies on {after}, after the action has run",
                "钩子在 {after} 才拒绝，操作已经执行"
            ),
            msg!("Move it to {before}.", "把它移到 {before}。"),
        );
        // One script may serve both events.
        (!script.contains("hook_event_name")).then_some(defect)
    }

    /// A test runner ends with its own status on a failure. Make is not among them, since its status is 2.
    fn gates_nothing(&self) -> Option<Defect> {
        let [argv] = <[_; 1]>::try_from(shell::argvs(self.line)).ok()?;
        let runs_tests = match argv[0].as_str() {
            "pytest" => true,
            "npm" | "pnpm" | "yarn" | "bun" | "cargo" | "go" | "uv" => argv
                .iter()
                .any(|word| matches!(word.as_str(), "test" | "pytest")),
            _ => false,
        };
        let what = msg!(
            "only exit 2 keeps the agent working, so a failure here gates nothing",
            "只有退出码 2 才会让智能体继续工作，这里失败了也拦不住"
        );
        let fix = msg!(
            "End the command with `>&2 || exit 2`.",
            "在命令末尾加上 `>&2 || exit 2`。"
        );
        // A tool that reads every failure alike takes no status as an answer here.
        let reads_the_status = !self.hook.protocol.refusals.contains(&Refusal::Exit1);
        (runs_tests && reads_the_status).then(|| self.report(what, fix).doubtful_if(true))
    }

    fn endless(&self) -> Option<Defect> {
        let (tool, hook) = (self.tool, self.hook);
        let runs_make = self.line.starts_with("make ");
        if hook.protocol.caps_rounds || hook.script.may_guard_its_loop() {
            return None;
        }
        let what = msg!(
            "this hook can send {tool} back to work without end: it never checks `stop_hook_active`",
            "这个钩子可能让 {tool} 无休止地继续工作：它从不检查 `stop_hook_active`"
        );
        let fix = msg!(
            "Make it exit 0 when `stop_hook_active` is true in the JSON on its standard input.",
            "当标准输入的 JSON 里 `stop_hook_active` 为 true 时，让它以退出码 0 结束。"
        );
        (hook.can_block() || runs_make).then(|| self.report(what, fix).aside_if(true))
    }
}
