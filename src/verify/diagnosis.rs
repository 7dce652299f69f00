//! Tells a fault of the repository from something that this machine, or our sandbox, lacks.

use super::bench::{Bench, Ran};
use super::ecosystems::is_standard_runner;
use super::planned::Planned;
use super::python;
use crate::model::{Job, Label, Text};
use crate::parse::credentials::redact;
use crate::parse::failures::failure_line;
use crate::parse::path;
use crate::parse::pattern::Pattern;
use crate::parse::text::clipped;
use crate::scanner::role;
use crate::sys::process::End;

/// How far the copy's set-up got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetUp {
    Done,
    /// Done, by a command that the repository itself gives.
    AsGiven,
    /// Done by such a command, into an environment that is not on the PATH.
    Apart,
    /// `--job` left the install command out, or it was refused.
    Omitted,
    Failed,
}

#[derive(Clone, Copy)]
enum When {
    Always,
    Offline,
    During(Job),
    /// The sandbox turns commands away with "permission denied".
    Denying,
}

const NO_ROUTE: &str = "(?i)could not resolve (?:host|proxy)|failure in name resolution|name or service not known|nodename nor servname|\
    (?-i:ENOTFOUND|EAI_AGAIN|ENETUNREACH)|network is unreachable|UnknownHostException|unknown host|dns error|no such host|dial tcp|\
    failed to (?:download|fetch)|could not transfer artifact|unable to access 'http";
pub const NEEDS_NETWORK: Label = Label::new(
    "it needs the network, which only the install step has without --allow-network",
    "它需要联网，而不加 --allow-network 时只有安装步骤可以联网",
);
const REGISTRY: Label = Label::new(
    "a package registry is out of reach, lacks a package or wants a login",
    "软件包仓库无法访问、缺少某个包或要求登录",
);
const SANDBOXED: Label = Label::new("the sandbox stopped it", "它被沙箱拦下了");

/// Signs in the output that the cause lies outside the repository.
static OUTSIDE_CAUSES: [(When, Pattern, Label); 13] = [
    (When::Offline, Pattern::new(NO_ROUTE), NEEDS_NETWORK),
    (
        When::Offline,
        Pattern::new(
            "offline mode|--offline|GOPROXY=off|[Nn]etwork (?:connectivity|access) (?:is )?disabled|network was disabled|from versions: none",
        ),
        NEEDS_NETWORK,
    ),
    (
        When::Always,
        Pattern::new(NO_ROUTE),
        Label::new("a host could not be reached", "无法访问某个主机"),
    ),
    (
        When::During(Job::Install),
        Pattern::new(
            r"(?i)\bE?40[134]\b|ETARGET|\b50[234]\b|unauthorized|forbidden|certificate.verif|self.signed cert|PKIX|ETIMEDOUT|ECONNRESET|timed out|could not read Username|\(publickey\)|host key verif|from versions: ",
        ),
        REGISTRY,
    ),
    // Maven and Gradle resolve packages in every command, not in an install.
    (
        When::Always,
        Pattern::new(
            r"Could not resolve (?:dependencies for|all (?:files|dependencies|artifacts) for)|Could not find artifact|dependencies could not be resolved|Non-resolvable (?:parent|import) POM",
        ),
        REGISTRY,
    ),
    (
        When::During(Job::Install),
        Pattern::new(
            r#"File ".*site-packages/(?:pdm|poetry|hatch|pipenv)/|^\[(?:Attribute|Import|ModuleNotFound|Type)Error\]"#,
        ),
        Label::new(
            "this machine's package manager crashed",
            "本机的包管理器崩溃了",
        ),
    ),
    (
        When::Always,
        Pattern::new(
            r"(?i)connection refused|ECONNREFUSED|docker daemon|docker\.sock|valid docker environment|could not connect to|can't connect to|is the server running|address already in use|EADDRINUSE|cannot open display|missing X server",
        ),
        Label::new(
            "it needs a service or a port that is not available here",
            "它需要的服务或端口在这里不可用",
        ),
    ),
    (
        When::Always,
        Pattern::new(
            r#"(?i)read-only file system|\bEROFS\b|"no new privileges"|operation not permitted"#,
        ),
        SANDBOXED,
    ),
    (
        When::Denying,
        Pattern::new("(?i:permission ?denied)|EACCES|EPERM"),
        SANDBOXED,
    ),
    (
        When::Always,
        Pattern::new(
            r"(?i)requires (?:a different )?python|requires rustc|rustc \S+ is not supported|requires go >=|requires cgo|unsupported.engine|engine .node. is incompatible|invalid (?:target|source) release|release version \d+ not supported|class file (?:major )?version|your ruby version is|requires php|externally-managed-environment|ensurepip is not|no interpreter found|InterpreterNotFound|python interpreter \S+ not found|could not find python interpreter|use allowlist_externals|plugin may not be installed|is not installed|please install|no such command: `|-Z. flag is only accepted|may not be used on the stable|JAVA_HOME|cannot find a java installation|executable doesn't exist|executable file not found|cannot open shared object|fatal error: \S+\.h\b|pkg-config|linker .\S+ not found|spawn \S+ ENOENT",
        ),
        Label::new(
            "this machine lacks a tool, or the version that it needs",
            "本机缺少某个工具或所需的版本",
        ),
    ),
    (
        When::Always,
        Pattern::new(
            r"(?i)no space left on device|cannot allocate memory|out of memory|too many open files|\bSIGKILL\b|\bKilled$",
        ),
        Label::new(
            "this machine ran out of memory or space",
            "本机内存或磁盘空间不足",
        ),
    ),
    (
        When::Always,
        Pattern::new(
            r"(?:KeyError|(?i:missing|not set|must be set|required|setting)).*[A-Z]_(?:KEY|TOKEN|SECRET)\b|[A-Z]_(?:KEY|TOKEN|SECRET)\b.*(?i:missing|not set|must be set|required|environment)|NoCredentialsError",
        ),
        Label::new(
            "it needs a credential, and none is passed on",
            "它需要凭据，而凭据一律不传入",
        ),
    ),
    (
        When::During(Job::Run),
        Pattern::new(
            r"(?i)^\s*usage:|EOFError|not a (?:tty|terminal)|raw mode|/dev/tty|no such device or address",
        ),
        Label::new("it wants arguments or a terminal", "它需要参数或终端"),
    ),
];
static MISSING_PROGRAM: Pattern = Pattern::new(
    r"(?:sh|make(?:\[\d+\])?|env|pyenv|exec|xargs|: line \d+|: \d+): ['‘]?([^\s:'’]+)['’]?: (?:(?:[Cc]ommand )?not found|No such file or directory)|: line \d+: (\S+) [^:\n]+: command not found|Failed to spawn: `([^`]+)`|(?m:^)Command not found: (\S+)",
);
/// One that is being assigned, as in an echoed recipe, is not missing.
static NAMED_VARIABLE: Pattern =
    Pattern::new(r"(?-u:\b)([A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+)(?:[^=\w]|$)");
static MISSING_PACKAGE: Pattern = Pattern::new(
    r#"No module named '?([\w.]+)|Cannot find (?:module|package) ['"]([^'"]+)|cannot load such file -- (\S+)|Could not find gem '([\w-]+)|(vendor/autoload\.php)|unrecognized arguments: (--\S+)"#,
);

/// Without the network, a command that waits for it cannot be told from one that hangs.
fn excuse_for_slowness(was_active: bool, had_network: bool) -> Option<Text> {
    match (was_active, had_network) {
        (true, _) => Some(msg!(
            "it was still working when time ran out; raise --timeout",
            "超时时它仍在工作，请调大 --timeout"
        )),
        (false, false) => Some(msg!(
            "it fell silent until time ran out, and may have waited for the network; try --allow-network",
            "它直到超时都没有输出，可能在等待网络；请试试 --allow-network"
        )),
        (false, true) => None,
    }
}

/// Why a failure says nothing about the repository; `None` if it does.
pub fn excuse(bench: &Bench, planned: &Planned, ran: &Ran, set_up: SetUp) -> Option<Text> {
    if set_up == SetUp::Failed {
        return Some(msg!("the install step did not succeed", "安装步骤没有成功"));
    }
    let met_our_own_limit = ran.end == End::TimedOut && bench.options.timeout.is_none();
    if met_our_own_limit
        && let Some(why) = excuse_for_slowness(ran.was_active, bench.has_network(planned.job))
    {
        return Some(why);
    }
    if forgotten_tool(bench, planned, &ran.output, set_up).is_some() {
        return None;
    }
    known_cause(bench, planned.job, &ran.output, set_up)
        .or_else(|| missing_package(bench, &ran.output, set_up))
        .or_else(|| unset_variable(bench, &ran.output))
        .or_else(|| {
            let absent = bench.workspace.absent.first()?;
            Some(msg!(
                "`{absent}` is not checked out here",
                "`{absent}` 没有检出到本地"
            ))
        })
        .or_else(|| {
            (ran.end == End::Exited(137)).then(|| msg!("the system killed it", "它被系统终止了"))
        })
        .or_else(|| {
            planned.is_guess.then(|| {
                let line = clipped(&redact(failure_line(&ran.output).unwrap_or_default()), 160);
msg!("the repository does not give this command; it is only the usual one, and it failed ({line})", "仓库并未给出这条命令，它只是惯例，且运行失败（{line}）")
            })
        })
}

/// A missing program, or another cause outside the repository that the output names.
pub fn known_cause(bench: &Bench, job: Job, output: &str, set_up: SetUp) -> Option<Text> {
    missing_program(bench, output, set_up).or_else(|| outside_cause(bench, job, output))
}

/// What to do about a tool that the command calls and the repository's own set-up should have brought.
pub fn forgotten_tool(
    bench: &Bench,
    planned: &Planned,
    output: &str,
    set_up: SetUp,
) -> Option<Text> {
    if planned.is_guess || matches!(set_up, SetUp::Omitted | SetUp::Failed) {
        return None;
    }
    let is_called = |name: &&str| {
        let mut steps = planned.resolution.steps.iter();
        steps.any(|step| step.program() == *name && step.jobs.has(planned.job))
    };
    let tool = MISSING_PROGRAM
        .groups(output)
        .chain(MISSING_PACKAGE.groups(output))
        .find(is_called)?;
    match python::install_of(bench.repo, &planned.folder, tool) {
        Some(install) if set_up == SetUp::AsGiven => Some(msg!(
            "The project declares `{tool}`, and its install command does not bring it. Add `{install}` to that command.",
            "项目声明了 `{tool}`，但安装命令没有安装它。请在安装命令中加上 `{install}`。"
        )),
        None if planned.command.starts_with(&format!("uv run {tool}"))
            && !is_standard_runner(tool) =>
        {
            Some(msg!(
                "The project's environment has no `{tool}`. Declare it: `uv add --dev {tool}`.",
                "项目环境里没有 `{tool}`。请声明它：`uv add --dev {tool}`。"
            ))
        }
        _ => None,
    }
}

fn not_installed(name: &str, set_up: SetUp) -> Text {
    match set_up {
        SetUp::Omitted => msg!(
            "`{name}` is not on this machine, and the install step was not run",
            "本机没有 `{name}`，且未执行安装步骤"
        ),
        _ => msg!("`{name}` is not on this machine", "本机没有 `{name}`"),
    }
}

/// A program on PATH is the machine's to provide. One inside the repository is the repository's.
fn missing_program(bench: &Bench, output: &str, set_up: SetUp) -> Option<Text> {
    let is_excused = |name: &&str| match path::join("", name).filter(|_| name.contains('/')) {
        Some(file) => {
            set_up == SetUp::Omitted && (bench.repo.is_ignored(&file) || file.contains("bin/"))
        }
        None => !role::is_code(name),
    };
    MISSING_PROGRAM
        .groups(output)
        .find(is_excused)
        .map(|name| not_installed(name, set_up))
}

/// The repository's own module may need installing too, but once that is done it has no excuse.
fn missing_package(bench: &Bench, output: &str, set_up: SetUp) -> Option<Text> {
    let is_excused = |name: &&str| {
        let top = name.split(['.', '/']).next().unwrap_or(name);
        let is_own = bench
            .repo
            .named(top)
            .chain(bench.repo.named(&format!("{top}.py")))
            .next()
            .is_some();
        let is_path = name.starts_with(['.', '/']);
        // Python names a submodule only once it has found the package.
        let is_part = is_own && name.contains('.') && !name.contains('/');
        if name.contains("node_modules") {
            return true;
        }
        if is_path || is_part {
            return false;
        }
        !is_own || set_up == SetUp::Omitted
    };
    MISSING_PACKAGE
        .groups(output)
        .find(is_excused)
        .map(|name| not_installed(name, set_up))
}

fn outside_cause(bench: &Bench, job: Job, output: &str) -> Option<Text> {
    let applies = |when: When| match when {
        When::Always => true,
        When::Offline => !bench.has_network(job),
        When::During(wanted) => job == wanted,
        When::Denying => bench.sandbox.denies_permission(),
    };
    OUTSIDE_CAUSES
        .iter()
        .filter(|(when, ..)| applies(*when))
        .find_map(|(_, sign, cause)| {
            let line = clipped(
                &redact(output.lines().find(|line| sign.is_in(line))?.trim()),
                160,
            );
            Some(msg!("{cause} ({line})", "{cause}（{line}）", cause = cause))
        })
}

/// The output names a variable that the user has set, or that the docs tell people to set.
fn unset_variable(bench: &Bench, output: &str) -> Option<Text> {
    NAMED_VARIABLE
        .groups(output)
        .filter(|name| !name.starts_with("RUST_"))
        .find_map(|name| {
            if bench
                .environment
                .withheld
                .iter()
                .any(|withheld| withheld == name)
            {
                return Some(msg!(
                    "it may need ${name}, which is not passed on",
                    "它可能需要 ${name}，而该变量不会传入"
                ));
            }
            let is_documented = bench
                .docs
                .iter()
                .any(|text| text.contains(&format!("{name}=")));
            is_documented.then(|| {
                msg!(
                    "it may need ${name}, which the docs set by hand",
                    "它可能需要 ${name}，文档要求手动设置"
                )
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_is_a_valid_pattern() {
        for (_, sign, cause) in &OUTSIDE_CAUSES {
            assert!(sign.regex().is_some(), "{}", cause.en);
        }
    }

    #[test]
    fn a_shell_names_the_missing_program_and_a_test_does_not() {
        let output = "/bin/sh: 1: ruff: not found\nmake: go: No such file or directory\n\
            /bin/bash: line 3: uv: command not found\nlint.sh: line 9: hk run: command not found\nError: user: not found\ncat: rates: No such file or directory\n\
            assert 'Command not found: typo' in stderr";
        assert_eq!(
            MISSING_PROGRAM.groups(output).collect::<Vec<_>>(),
            ["ruff", "go", "uv", "hk"]
        );
        assert_eq!(
            MISSING_PACKAGE
                .groups("No module named 'httpx'")
                .collect::<Vec<_>>(),
            ["httpx"]
        );
    }

    #[test]
    fn silence_is_a_hang_only_with_the_network() {
        assert!(excuse_for_slowness(false, false).is_some());
        assert!(excuse_for_slowness(false, true).is_none());
    }
}
