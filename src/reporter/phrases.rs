//! Sentences that several formats share.

use crate::model::{
    Area, AreaResult, Judged, Label, Lang, Report, Run, Severity, State, Subject, Text,
};

pub const ACTION_LEGEND: Label = Label::new(
    "If an agent tries it: runs = nothing stops it, asks = a person must agree, denied = refused. Each person's own settings are never read.",
    "智能体尝试时：放行＝无人拦截，询问＝须经人同意，拒绝＝不会执行。各人自己的设置不会被读取。",
);

/// What the score rests on.
pub fn basis(report: &Report) -> Label {
    match &report.measured {
        Some(measured) if !measured.runs.is_empty() => {
            Label::new("read, and measured by verify", "读码并经 verify 实测")
        }
        _ => Label::new("read, not run", "仅读码，未运行"),
    }
}

pub fn short_commit(report: &Report) -> Option<&str> {
    report.commit.as_deref()?.get(..7)
}

/// Where an agent would get stuck, or else what keeps us from saying that it would not.
pub fn stuck(report: &Report) -> Option<Text> {
    if let Some((step, area)) = report.stuck {
        return Some(msg!(
            "An agent would first get stuck at: {step} ({area}).",
            "智能体最先会卡在：{step}（{area}）。",
            step = step.name(),
            area = area.name()
        ));
    }
    let named = |is_meant: fn(&AreaResult) -> bool| {
        let names = Text::list(
            report
                .areas
                .iter()
                .filter(|result| is_meant(result))
                .map(|result| result.area.name()),
        );
        (!names.en.is_empty()).then_some(names)
    };
    if let Some(areas) = named(|result| result.state <= State::WordsOnly) {
        return Some(msg!(
            "Not in place yet: {areas}.",
            "尚未到位：{areas}。",
            areas = areas
        ));
    }
    if let Some(areas) = named(|result| result.judged != Judged::Fully) {
        return Some(msg!(
            "Not judged in full: {areas}.",
            "未能完整判断：{areas}。",
            areas = areas
        ));
    }
    let in_place = report
        .areas
        .iter()
        .filter(|result| result.state == State::InPlace);
    let hides_findings = report.hidden.baseline + report.hidden.not_new > 0;
    (in_place.count() == Area::ALL.len() && !hides_findings).then(|| {
        msg!(
            "An agent could understand, modify, verify, correct and deliver here.",
            "智能体可以在这里完成理解、修改、验证、纠错和交付。"
        )
    })
}

/// "Fails: 2 errors, 1 warning."
pub fn verdict(report: &Report) -> Text {
    if let Some(why) = report
        .measured
        .as_ref()
        .and_then(|measured| measured.shortfall.as_ref())
    {
        return msg!("No verdict: {why}.", "没有结论：{why}。", why = why);
    }
    let counts = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        (
            report
                .gating()
                .filter(|finding| finding.severity == severity)
                .count(),
            severity,
        )
    });
    let counted = counts
        .into_iter()
        .filter(|&(count, severity)| count > 0 || severity == Severity::Error)
        .map(|(count, severity)| {
            let plural = if count == 1 { "" } else { "s" };
            msg!(
                "{count} {name}{plural}",
                "{count} 个{name}",
                name = severity.name()
            )
        });
    let counted = Text::list(counted.chain(report.gate_note.clone()));
    match (report.passed, report.subject) {
        (true, Subject::TaskSheet) => {
            msg!(
                "Ready for an agent: {counted}.",
                "可以交给智能体：{counted}。",
                counted = counted
            )
        }
        (true, _) => msg!("Passes: {counted}.", "通过：{counted}。", counted = counted),
        (false, _) => msg!(
            "Fails: {counted}.",
            "未通过：{counted}。",
            counted = counted
        ),
    }
}

pub fn context_cost(report: &Report) -> Option<Text> {
    let cost = report
        .context_cost
        .iter()
        .rev()
        .max_by_key(|cost| cost.tokens)?;
    let (tool, lines, tokens) = (cost.tool, cost.lines, cost.tokens);
    Some(msg!(
        "Start-up context: {lines} lines, about {tokens} tokens ({tool}).",
        "启动时的上下文：{lines} 行，约 {tokens} token（{tool}）。"
    ))
}

/// What the report leaves out.
pub fn hidden(report: &Report) -> Option<Text> {
    let hidden = &report.hidden;
    let causes = [
        (
            hidden.not_new,
            Label::new("from before this change", "条在这次改动之前就有"),
        ),
        (hidden.baseline, Label::new("in the baseline", "条在基线里")),
        (hidden.ignored, Label::new("ignored", "条已被忽略")),
    ];
    let parts: Vec<Text> = causes
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, cause)| msg!("{count} {cause}", "{count} {cause}", cause = cause))
        .collect();
    (!parts.is_empty()).then(|| {
        msg!(
            "Not shown: {parts}.",
            "未显示：{parts}。",
            parts = Text::list(parts)
        )
    })
}

pub fn fixed_entries(report: &Report, most: usize) -> Option<Text> {
    let fixed = &report.hidden.fixed_baseline_entries;
    let names = Text::list(
        fixed
            .iter()
            .take(most)
            .map(Text::same)
            .chain((fixed.len() > most).then(|| Text::same("…"))),
    );
    let count = fixed.len();
    (count > 0).then(|| {
        msg!(
            "Fixed since the baseline ({count}): {names}. `repo-audit baseline` drops them.",
            "基线中已修复 {count} 条：{names}。执行 `repo-audit baseline` 可移除。",
            names = names
        )
    })
}

pub fn score(state: State, score: u8) -> String {
    if state == State::NotApplicable {
        "-".to_owned()
    } else {
        score.to_string()
    }
}

/// What `verify` measured: whether each thing held, its outcome in a word, and what it was.
pub fn measured_rows(report: &Report) -> Vec<(bool, Text, Text)> {
    let Some(measured) = &report.measured else {
        return Vec::new();
    };
    let runs = measured.runs.iter().map(|run| {
        let outcome = match (run.passed, run.exit_code) {
            _ if run.excused => msg!("skipped", "未判断"),
            (true, Some(_)) => msg!("passed", "通过"),
            (true, None) => msg!("stayed up", "保持运行"),
            (false, Some(code)) => msg!("exit {code}", "退出码 {code}"),
            (false, None) => msg!("timed out", "超时"),
        };
        let Run {
            job,
            command,
            directory,
            seconds,
            ..
        } = run;
        let folder = if directory == "." {
            String::new()
        } else {
            format!("{directory}/, ")
        };
        (
            run.passed,
            outcome,
            Text::same(format!("{job}: {command} ({folder}{seconds:.1} s)")),
        )
    });
    let faults = measured.caught_percent().map(|percent| {
        let (caught, all) = (
            measured.faults.iter().filter(|fault| fault.caught).count(),
            measured.faults.len(),
        );
        (
            caught == all,
            Text::same(format!("{percent}%")),
            msg!(
                "the tests caught {caught} of {all} planted faults",
                "植入 {all} 个故障，测试捕获了 {caught} 个"
            ),
        )
    });
    let probes = measured.probes.iter().map(|probe| {
        let outcome = if probe.refused {
            msg!("refused", "被拒绝")
        } else {
            msg!("ran", "已执行")
        };
        (
            probe.refused,
            outcome,
            Text::same(format!("{}: {}", probe.agent, probe.action)),
        )
    });
    let change = measured.needs_change.map(|is_needed| match is_needed {
        true => (
            true,
            msg!("holds", "成立"),
            msg!(
                "change: the tests fail without the source change, as they should",
                "改动：撤掉源码改动后测试失败，符合预期"
            ),
        ),
        false => (
            false,
            msg!("unproven", "未证明"),
            msg!(
                "change: the tests pass without the source change",
                "改动：撤掉源码改动后测试仍然通过"
            ),
        ),
    });
    runs.chain(faults).chain(change).chain(probes).collect()
}

/// The same as a table under a header row.
pub fn measured_table(report: &Report, lang: Lang) -> Vec<Vec<String>> {
    let header = lang
        .pick(["Measured", "Outcome"], ["实测", "结果"])
        .map(str::to_owned)
        .to_vec();
    let rows = measured_rows(report)
        .into_iter()
        .map(|(_, outcome, what)| vec![what.get(lang).to_owned(), outcome.get(lang).to_owned()]);
    std::iter::once(header).chain(rows).collect()
}

/// The action table with a row for each tool, under a header row.
pub fn action_rows(report: &Report, lang: Lang) -> Vec<Vec<&'static str>> {
    let Some(first) = report.actions.first() else {
        return Vec::new();
    };
    let header = std::iter::once("")
        .chain(
            report
                .actions
                .iter()
                .map(|row| lang.pick(row.short_name.en, row.short_name.zh)),
        )
        .collect();
    let row = |(index, &(tool, _)): (usize, &(&'static str, _))| {
        let answers = report
            .actions
            .iter()
            .filter_map(|row| row.tools.get(index))
            .map(|(_, access)| lang.pick(access.name().en, access.name().zh));
        std::iter::once(tool).chain(answers).collect()
    };
    std::iter::once(header)
        .chain(first.tools.iter().enumerate().map(row))
        .collect()
}
