//! What can be told of a hook's program by reading it.

use super::launch::{Target, has_script_extension, inline_script};
use super::protocol::{Reason, Refusal};
use crate::model::Label;
use crate::parse::pattern::Pattern;
use crate::parse::text::{contains_any, starts_with_any, tail};
use crate::parse::words::{Words, has_word};
use crate::parse::{path, shell};
use crate::scanner::{Limit, Repo};

const PARTS: Limit = (8, Label::new("scripts behind one hook", "个钩子内部脚本"));
const SCRIPT_SIZE: Limit = (64, Label::new("KiB in a hook's script", "KiB 钩子脚本内容"));
/// How far before an `exit 1` its message may stand.
const MESSAGE_BYTES: usize = 400;

/// Programs that a hook can use without handing the decision to something unseen.
const PLAIN_PROGRAMS: &[&str] = &[
    "echo", "printf", "true", "false", ":", "exit", "grep", "egrep", "jq", "cat", "test", "[",
    "[[", "sed", "awk", "tr", "cut", "head", "tail", "date", "tee", "mkdir", "set", "read",
    "basename", "dirname", "cd", "local", "return", "export", "declare", "readonly", "shift",
    "shopt", "continue", "break", "command", "git", "wc", "sort", "realpath",
];
/// Signs that a Python, JavaScript or Ruby script leans on more of the project.
const LOCAL_IMPORTS: &[&str] = &[
    "from .",
    "require('.",
    "require(\".",
    "from '.",
    "from \".",
    "import(",
    "require_relative",
    "sys.path",
    "subprocess",
    "child_process",
];
const TO_STDERR: &[&str] = &[
    ">&2",
    "stderr",
    "STDERR",
    "console.error",
    "console.warn",
    "warn",
    "logg",
    "Write-Error",
];
const TO_STDOUT: &[&str] = &[
    "echo", "print", "console.", "stdout", "cat <<", "jq -", "puts",
];
const READS_INPUT: &[&str] = &[
    "stdin",
    "STDIN",
    "Sync(0",
    "fileinput",
    "input(",
    "$(<",
    "read -",
    "read ",
    "$input",
];

static EXITS_2: Words = Words::new(&[
    "exit 2",
    "exit(2",
    "exit (2",
    "systemexit(2",
    "return 2",
    "exitcode = 2",
]);
static EXITS_1: Words = Words::new(&["exit 1", "exit(1", "systemexit(1"]);
static MEANS_TO_BLOCK: Words = Words::new(&[
    "block",
    "blocked",
    "blocking",
    "denied",
    "forbid*",
    "not allowed",
    "refus*",
    "prohibit*",
    "reject*",
    "dangerous",
    "protected",
    "禁止",
    "拒绝",
    "阻止",
    "拦截",
]);
static COUNTS_ROUNDS: Words = Words::new(&[
    "attempt*", "retries", "retry", "counter", "marker", "sentinel", "stamp",
]);
static COMPUTED_EXIT: Pattern = Pattern::new(r#"(?i-u)exit(?: +"?\$|\( *[a-z_]|code *= *[a-z_])"#);
/// A filter at the start of a pipeline, with the rest of its line.
static LEADING_FILTER: Pattern = Pattern::new(
    r"(?m)(?:^|[;&(`!]|if |then )[ \t]*((?:jq|e?grep|cat|sed|awk|python3?|node)(?:[ )`].*|$))",
);
static EVENT_VARIABLE: Pattern = Pattern::new(
    r#"(?:\$\{?|env\.|["'])((?:[A-Z]+_)?TOOL_(?:INPUT|NAME|ARGS)[A-Za-z_]*|(?:CLAUDE|CODEX)_FILE_PATHS?)"#,
);
static FIRST_ARGUMENT: Pattern = Pattern::new(r"\$\{?1[^0-9]");

#[derive(Default)]
pub struct Script {
    /// The command and the files that it runs, without their comment lines.
    text: String,
    /// It runs or imports something that was not read.
    pub is_partial: bool,
    /// It loads code that was not read, which could then end the script in any way.
    loads_unseen_code: bool,
    /// The command ends in `|| true` or the like, so the status of its script is lost.
    pub hides_its_status: bool,
    is_given_arguments: bool,
    files: Vec<String>,
    parts: usize,
}

impl Script {
    pub fn follow(repo: &Repo, command: &str, folder: &str) -> Script {
        let mut script = Script::default();
        script.add_shell(repo, command, folder, folder);
        let always_succeeds = ["|| true", "|| :", "|| exit 0"]
            .iter()
            .any(|ending| command.trim_end().ends_with(ending));
        script.hides_its_status =
            always_succeeds && !EXITS_2.is_in(command) && !EXITS_1.is_in(command);
        script
    }

    /// For a handler that is no command, such as a prompt or a URL.
    pub fn out_of_sight() -> Script {
        Script {
            is_partial: true,
            ..Script::default()
        }
    }

    fn add_text(&mut self, text: &str) {
        self.parts += 1;
        for line in text
            .lines()
            .filter(|line| !starts_with_any(line.trim_start(), &["#", "//"]))
        {
            self.text.push_str(line);
            self.text.push('\n');
        }
    }

    /// `home` is the folder of the file that holds `text`.
    fn add_shell(&mut self, repo: &Repo, text: &str, folder: &str, home: &str) {
        let argvs = shell::argvs(text);
        let only_starts_a_file =
            matches!(&argvs[..], [argv] if Target::of(repo, argv, folder).is_some());
        self.add_text(if only_starts_a_file { "" } else { text });
        for argv in &argvs {
            let argv = match argv.split_first() {
                Some((first, rest)) if first == "exec" && !rest.is_empty() => rest,
                _ => argv,
            };
            let program = argv[0].as_str();
            if PLAIN_PROGRAMS.contains(&program) || self.defines(program) {
                continue;
            }
            let first_file = self.files.first().map_or(".", String::as_str);
            let has_room = repo.is_within_limit(first_file, self.parts, PARTS);
            if !has_room || !self.add_command(repo, argv, folder, home) {
                self.is_partial = true;
                self.loads_unseen_code |= matches!(program, "source" | "." | "eval");
            }
        }
    }

    fn defines(&self, name: &str) -> bool {
        [
            format!("{name}()"),
            format!("{name} ()"),
            format!("function {name}"),
        ]
        .iter()
        .any(|definition| self.text.contains(definition))
    }

    /// False if what the command runs cannot be read.
    fn add_command(&mut self, repo: &Repo, argv: &[String], folder: &str, home: &str) -> bool {
        if let Some(inline) = inline_script(argv) {
            self.add_shell(repo, inline, folder, home);
            return true;
        }
        let target = Target::of(repo, argv, folder);
        self.is_given_arguments |= target.as_ref().is_none_or(|target| target.has_arguments);
        // In `"$(dirname "$0")/lib.sh"` and its many spellings, the name is that of a neighbour.
        let neighbour = || {
            let word = argv
                .iter()
                .take(2)
                .find(|word| has_script_extension(word))?;
            word.starts_with('$')
                .then(|| path::child(home, path::name(word)))
        };
        let file = target.map(|target| target.file).or_else(neighbour);
        file.is_some_and(|file| self.add_file(repo, &file, folder))
    }

    fn add_file(&mut self, repo: &Repo, file: &str, folder: &str) -> bool {
        let Some(text) = repo.text(file) else {
            return false;
        };
        if self.files.iter().any(|known| known == file) {
            return true;
        }
        self.files.push(file.to_owned());
        if repo.is_past_limit(file, text.len().div_ceil(1024), SCRIPT_SIZE) {
            self.loads_unseen_code = true;
            return false;
        }
        let has_shell_header = text.lines().next().is_some_and(|line| line.ends_with("sh"));
        if has_shell_header || matches!(path::extension(file), "sh" | "bash") {
            self.add_shell(repo, text, folder, path::parent(file));
        } else {
            self.add_text(text);
            let imports_more =
                contains_any(text, LOCAL_IMPORTS) || imports_a_module(repo, file, text);
            self.is_partial |= imports_more;
            self.loads_unseen_code |= imports_more;
        }
        true
    }

    pub fn mentions(&self, word: &str) -> bool {
        has_word(&self.text, word)
    }

    pub fn contains(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    /// It has no branch, so it treats every call alike.
    pub fn is_unconditional(&self) -> bool {
        let has_a_branch = contains_any(&self.text, &["if", "case", "&&", "||", "?", "unless"]);
        !has_a_branch && !self.is_partial
    }

    fn quotes(&self, word: &str) -> bool {
        [
            format!("\"{word}\""),
            format!("'{word}'"),
            format!("\"{word}\\\""),
        ]
        .iter()
        .any(|quoted| self.contains(quoted))
    }

    fn has_key(&self, key: &str) -> bool {
        self.quotes(key) || self.contains(&format!("{key}:"))
    }

    /// The ways in which it can be seen to refuse.
    pub fn refusals(&self) -> Vec<Refusal> {
        let (denies, asks) = (self.mentions("deny"), self.quotes("ask"));
        let decides = self.has_key("decision");
        let sets_permission = self.contains("permissionDecision") && (denies || asks);
        let is_nested = sets_permission && self.contains("hookSpecificOutput");
        let is_named = self.contains("hookEventName");
        let signs = [
            (Refusal::Exit1, EXITS_1.is_in(&self.text)),
            (Refusal::Exit2, EXITS_2.is_in(&self.text)),
            (Refusal::DecisionBlock, decides && self.quotes("block")),
            (Refusal::DecisionDeny, decides && self.quotes("deny")),
            (Refusal::DecisionAsk, decides && asks),
            (Refusal::NestedDeny, is_nested && is_named && denies),
            (Refusal::NestedAsk, is_nested && is_named && asks),
            (Refusal::NestedUnnamed, is_nested && !is_named),
            (Refusal::TopLevel, sets_permission && !is_nested),
            (
                Refusal::Permission,
                self.has_key("permission") && (denies || asks),
            ),
            (Refusal::Halt, self.contains("stopReason")),
        ];
        signs
            .into_iter()
            .filter(|(_, is_seen)| *is_seen)
            .map(|(refusal, _)| refusal)
            .collect()
    }

    /// It may end with a status or an answer that reading does not show.
    pub fn may_refuse_unseen(&self) -> bool {
        self.loads_unseen_code || COMPUTED_EXIT.is_in(&self.text)
    }

    /// A `main` whose result becomes the exit status hides nothing if its returns are all in sight.
    pub fn returns_its_status(&self) -> bool {
        !self.loads_unseen_code && self.contains("exit(main(")
    }

    pub fn means_to_block(&self) -> bool {
        MEANS_TO_BLOCK.is_in(&self.text)
    }

    /// An `exit 1` follows words of refusal, unlike one for a failed set-up.
    pub fn exits_1_to_refuse(&self) -> bool {
        let mut exits = EXITS_1.find_all(&self.text);
        exits.any(|exit| MEANS_TO_BLOCK.is_in(tail(&self.text[..exit.start], MESSAGE_BYTES)))
    }

    pub fn gives(&self, reason: Reason) -> bool {
        let may_write_errors = self.is_partial || contains_any(&self.text, TO_STDERR);
        match reason {
            Reason::Optional => true,
            Reason::OnStderr => may_write_errors,
            Reason::OnEitherStream => may_write_errors || contains_any(&self.text, TO_STDOUT),
        }
    }

    fn may_read_its_input(&self) -> bool {
        let mut filters = LEADING_FILTER.groups(&self.text);
        self.loads_unseen_code
            || contains_any(&self.text, READS_INPUT)
            || filters.any(|line| !line.contains("<<<"))
    }

    /// The variable or argument in which it looks for the event, which no tool puts there.
    pub fn unset_input(&self) -> Option<String> {
        if !contains_any(&self.text, &["TOOL_", "_FILE_PATH", "$1", "${1"])
            || self.may_read_its_input()
        {
            return None;
        }
        let mut variables = EVENT_VARIABLE.groups(&self.text);
        if let Some(name) = variables.next() {
            return Some(format!("${name}"));
        }
        let has_arguments_of_its_own = self.is_given_arguments
            || contains_any(&self.text, &["()", "function ", "awk", "set --"]);
        (!has_arguments_of_its_own && FIRST_ARGUMENT.is_in(&self.text)).then(|| "$1".to_owned())
    }

    pub fn may_guard_its_loop(&self) -> bool {
        let reads_the_flag = contains_any(
            &self.text,
            &["stop_hook_active", "stopHookActive", "loop_count"],
        );
        reads_the_flag || self.loads_unseen_code || COUNTS_ROUNDS.is_in(&self.text)
    }
}

/// A Python script imports a module that lies beside it, or at the top of the project.
fn imports_a_module(repo: &Repo, file: &str, text: &str) -> bool {
    let imported = text.lines().filter_map(|line| {
        let line = line.trim_start();
        let rest = line
            .strip_prefix("from ")
            .or(line.strip_prefix("import "))?;
        rest.split([' ', '.', ','])
            .next()
            .filter(|name| !name.is_empty())
    });
    imported
        .flat_map(|name| [path::parent(file), "", "src"].map(|folder| path::child(folder, name)))
        .any(|module| repo.is_folder(&module) || repo.is_file(&format!("{module}.py")))
}
