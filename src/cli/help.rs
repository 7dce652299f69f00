//! `--help` in Chinese.

use clap::builder::StyledStr;
use clap::error::ErrorKind;
use clap::{Arg, Command};

const TEMPLATE: &str = "{about-with-newline}\n用法：{usage}\n\n{all-args}{after-help}";

/// Each text by the words that open its English.
#[rustfmt::skip]
const CHINESE: &[(&str, &str)] = &[
    ("Tells whether a coding agent", "判断一个没有记忆的编码智能体，能否只凭仓库完成理解、修改、验证、纠错和交付"),
    ("Exit status", "退出码：0 门禁通过，1 门禁未通过，2 命令未能完成。"),
    ("Print help", "显示帮助"),
    ("Print version", "显示版本"),
    ("Print this message", "显示本帮助，或某个子命令的帮助"),
    ("Folders to audit", "要审计的目录；多个目录会汇总成一张对比表"),
    ("Fail when the score", "得分低于 N 时不通过"),
    ("Put the fix for this symptom", "把针对这个症状的修复排在最前"),
    ("Audit only these areas", "只审计这些方面"),
    ("Audit each member", "同时审计工作区的每个成员，汇总成一张表"),
    ("Audit the index", "审计暂存区，只报告相对 HEAD 的新问题"),
    ("Report only what is new", "只报告分支离开 REV 之后的新问题"),
    ("Hold the change against", "按这张任务单的范围和非目标检查改动"),
    ("Whose settings", "以哪一方的配置、基线、忽略注释和任务单为准 [默认：change]"),
    ("Say why a rule matters", "说明一条规则为何重要，并给出正反示例"),
    ("A rule or an area", "规则或方面；不填则列出全部规则"),
    ("Show each name in a page", "列出页面中每个名字的查找过程和结论，或任务单、变更说明的各个部分"),
    ("A context file, README", "上下文文件、README、被链接的页面、任务单或变更说明，可带行号"),
    ("Show two JSON reports", "对比两份 JSON 报告的得分，以及新增和消失的问题"),
    ("Accept today's findings", "接受现有问题，以后的审计只报告新问题"),
    ("Check one task sheet", "在交给智能体之前检查一张任务单"),
    ("The sheet, or -", "任务单；- 表示标准输入"),
    ("Print a blank sheet", "输出一张带本仓库测试命令的空白任务单"),
    ("Check one change description", "检查一份变更说明及其分支，或起草一份"),
    ("Draft a description", "根据改动，按仓库的模板起草变更说明"),
    ("The description, or -", "变更说明；- 表示标准输入"),
    ("Hold the description against", "用分支离开 REV 之后的改动核对变更说明"),
    ("Hold the branch against", "按这张任务单的范围和非目标检查分支"),
    ("The hook that checks", "在智能体一轮结束时检查其工作的钩子"),
    ("Read an end-of-turn event", "从标准输入读取一轮结束的事件，改动有问题时让智能体返工"),
    ("The task sheet that the change", "改动必须遵守的任务单 [默认：$REPO_AUDIT_TASK]"),
    ("Run the sheet's acceptance", "在沙箱副本中运行任务单的验收命令，没有则运行测试"),
    ("The most that one command", "一条命令的最长用时 [默认：600]"),
    ("Show, or add, that hook", "显示或添加该钩子和一份简短的技能"),
    ("claude, codex, gemini", "claude、codex、gemini、copilot 或 cursor [默认：仓库在用的工具]"),
    ("Make the edits", "直接修改，而不是只显示"),
    ("Show, or apply, the fix", "显示或应用某个方面的修复"),
    ("The area to fix", "要修复的方面 [默认：有内容可写且排名最前的那个]"),
    ("Apply the diff", "应用改动"),
    ("Run the commands, plant faults", "在沙箱副本中运行命令、植入故障并试探防护"),
    ("Hand task sheets", "把任务单交给没有记忆的智能体，并对比前后结果"),
    ("Print a completion script", "输出 shell 补全脚本"),
    ("Print the manual page", "输出 roff 格式的手册页"),
    ("How to write the report", "报告的格式"),
    ("Write to FILE", "写入 FILE，而不是标准输出"),
    ("Language of the report", "报告的语言 [默认：跟随系统语言]"),
    ("Show every finding", "显示全部问题和修复"),
    ("The mildest severity", "达到哪个级别即不通过门禁"),
    ("Accepted findings", "已接受的问题 [默认：.repo-audit-baseline.json]"),
    ("Settings [", "配置文件 [默认：repo-audit.toml]"),
    ("What to measure", "要测量什么 [默认：commands 和 faults；有 --base 时加 change；有 --agent 时加 guards]"),
    ("Run only these jobs", "只运行这几类命令 [默认：全部]"),
    ("How many faults", "植入的故障总数（所有分片合计）"),
    ("Fail when the tests catch", "测试发现的故障低于此比例时不通过"),
    ("Plant faults only in", "只在这些文件中植入故障；可重复"),
    ("Plant only part K", "只植入 N 份故障中的第 K 份，用于 CI 矩阵"),
    ("Check the branch since", "检查离开 REV 之后的分支：新测试必须依赖其改动，故障植入在改动的行上"),
    ("Try the guards", "用这个智能体已安装的 CLI 试探防护"),
    ("The most that one run", "一条命令单次运行的最长用时 [默认：600]"),
    ("Give every command the network", "允许所有命令联网，而不只是安装步骤"),
    ("Run the repository's code unconfined", "不用沙箱，以你自己的权限运行仓库的代码"),
    ("Give each sheet to", "把每张任务单交给临时副本中的全新智能体，并把记录写入 --output"),
    ("Add to a record", "把只有人知道的情况补进记录"),
    ("Set two records", "并排对比两份记录"),
    ("Task sheets, each", "任务单，每张都要有验收命令"),
    ("An installed agent CLI", "已安装的智能体 CLI。它使用你的账号，会产生费用"),
    ("Any shell command", "任意 shell 命令，在副本中运行，任务单从标准输入传入"),
    ("The model for", "--agent 使用的模型 [默认：工具自己的设置]"),
    ("A shell command that prepares", "准备每个副本的 shell 命令，例如安装命令"),
    ("Run each sheet N", "每张任务单运行 N 次"),
    ("Stop each agent run", "智能体每次运行的最长用时"),
    ("Stop each run after", "每次运行最多 N 轮（工具支持时）"),
    ("Stop each run at", "每次运行的费用上限（工具支持时）"),
    ("The task's sheet", "该任务的任务单；记录中只有一张时可省略"),
    ("Which repeat", "重复多次时，指定第几次"),
    ("How often a person", "人工介入的次数"),
    ("Faults found after", "运行之后发现的缺陷数"),
    ("Minutes spent", "返工所花的分钟数"),
    ("Free text", "任意文字，追加在已有备注之后"),
];

/// What is wrong with a command line. The parser's own words, which name the argument, are English.
pub fn mistake_in_chinese(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::UnknownArgument => "无法识别的参数",
        ErrorKind::InvalidSubcommand => "无法识别的子命令",
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => "参数的值无效或缺失",
        ErrorKind::ArgumentConflict => "这些参数不能同时使用",
        ErrorKind::MissingRequiredArgument => "缺少必需的参数",
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            "缺少子命令"
        }
        _ => "参数有误",
    }
}

/// `command` must be built, so that it has clap's own options and subcommands.
pub fn in_chinese(command: Command) -> Command {
    let about = command.get_about().map(translated);
    let after = command.get_after_help().map(translated);
    let mut command = command
        .help_template(TEMPLATE)
        .subcommand_help_heading("命令");
    if let Some(about) = about {
        command = command.about(about);
    }
    if let Some(after) = after {
        command = command.after_help(after);
    }
    command
        .mut_args(argument_in_chinese)
        .mut_subcommands(in_chinese)
}

fn argument_in_chinese(arg: Arg) -> Arg {
    let mut help = arg.get_help().map(translated).unwrap_or_default();
    let heading = if arg.is_positional() {
        "参数"
    } else {
        "选项"
    };
    if !arg.get_action().takes_values() {
        return arg.help(help).long_help(None::<&str>).help_heading(heading);
    }
    if let Some(default) = arg.get_default_values().first() {
        help += &format!(" [默认：{}]", default.to_string_lossy());
    }
    let values = arg.get_possible_values();
    let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
    if !names.is_empty() {
        help += &format!(" [可选：{}]", names.join(", "));
    }
    arg.help(help.trim().to_owned())
        .help_heading(heading)
        .hide_default_value(true)
        .hide_possible_values(true)
}

/// A text that is not in the table stays English.
fn translated(english: &StyledStr) -> String {
    let english = english.to_string();
    let known = CHINESE
        .iter()
        .find(|(opening, _)| english.starts_with(opening));
    known.map_or(english, |(_, chinese)| (*chinese).to_owned())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::args::Cli;

    fn texts(command: &Command) -> Vec<String> {
        let own = command
            .get_about()
            .into_iter()
            .chain(command.get_after_help());
        let arguments = command.get_arguments().filter_map(Arg::get_help);
        let shown = command
            .get_subcommands()
            .filter(|inner| !inner.is_hide_set());
        let own = own.chain(arguments).map(StyledStr::to_string);
        own.chain(shown.flat_map(texts)).collect()
    }

    #[test]
    fn each_text_has_one_row_and_each_row_a_text() {
        let mut command = Cli::command();
        command.build();
        let mut texts = texts(&command);
        // The `help` subcommand repeats the others, the hidden one too.
        texts.retain(|text| !text.starts_with("Plays the model"));
        for text in &texts {
            let rows = CHINESE.iter().filter(|(start, _)| text.starts_with(start));
            assert_eq!(rows.count(), 1, "CHINESE needs exactly one row for: {text}");
        }
        for (start, _) in CHINESE {
            let is_used = texts.iter().any(|text| text.starts_with(start));
            assert!(is_used, "no help text starts with: {start}");
        }
    }
}
