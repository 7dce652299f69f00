//! The paths and commands that an order is about.

use std::ops::Range;

use super::order::{clause_after, is_an_order, is_qualified, is_under_forbidding_lead};
use super::words::{
    ARTICLES, COMMANDS_IN_WORDS, CONSENT, EMPHASIS, FORBIDDING_HEADING, FORBIDS, IN_WRITTEN_FILES,
    LEADS_ELSEWHERE, NAMES_NO_OBJECT, Phrase, QUALIFIES, READS, RUNS, SAID_READ_ONLY, Takes,
    WRITES,
};
use crate::agents::actions::{Action, Effect};
use crate::commands::looks_like_command;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::prose::paths::paths_in;
use crate::scanner::{Repo, role};

/// What may follow a verb whose object was named earlier.
const BACK_REFERENCES: &[&str] = &[
    "it", "them", "these", "those", "this", "by hand", "manually", "directly", "它", "这些", "该",
];

/// A subject as a guard should name it, and one action that the guard must stop.
type Object = (String, Action);

pub fn in_sentence(repo: &Repo, doc: &Document, sentence: &Sentence) -> Vec<Object> {
    let prose = sentence.prose.as_str();
    if let Some(said) = SAID_READ_ONLY.find(prose) {
        let is_just_before = |range: &Range<usize>| {
            range.end <= said.start && word_count(&prose[range.end..said.start]) <= 1
        };
        let paths = named_paths(repo, doc, sentence).into_iter();
        let found: Vec<Object> = paths
            .filter(|(range, _)| is_just_before(range))
            .filter_map(|(_, written)| guarded_path(repo, doc, &written))
            .map(|(subject, sample)| (subject, Action::Write(sample)))
            .collect();
        if !found.is_empty() {
            return found;
        }
    }
    let Some(order) = Order::of(repo, doc, sentence) else {
        return Vec::new();
    };
    let mut found = order.paths();
    found.extend(order.commands());
    if found.is_empty() {
        found.extend(order.command_in_words());
    }
    found
}

struct Order<'a> {
    repo: &'a Repo,
    doc: &'a Document,
    sentence: &'a Sentence,
    prose: &'a str,
    /// "Never", "do not". Empty for an entry of a list whose heading forbids.
    word: Range<usize>,
    clause: Range<usize>,
}

impl<'a> Order<'a> {
    fn of(repo: &'a Repo, doc: &'a Document, sentence: &'a Sentence) -> Option<Order<'a>> {
        let prose = sentence.prose.as_str();
        let spoken = FORBIDS
            .find_all(prose)
            .find(|found| is_an_order(prose, found));
        let word = spoken.or_else(|| is_under_forbidding_lead(doc, sentence).then_some(0..0))?;
        let clause = clause_after(prose, word.end);
        // "Without updating" comes after the clause, and is longer than the single words that qualify.
        let has_a_condition = QUALIFIES
            .find(&prose[clause.end..])
            .is_some_and(|found| found.start < 2 && found.len() > 9);
        if has_a_condition || is_qualified(prose, word.end) {
            return None;
        }
        Some(Order {
            repo,
            doc,
            sentence,
            prose,
            word,
            clause,
        })
    }

    fn is_listed(&self) -> bool {
        self.word.is_empty()
    }

    /// Where one of `verbs` ends, if it comes straight after the order.
    fn verb(&self, verbs: &Words) -> Option<usize> {
        let clause = &self.prose[self.clause.clone()];
        let found = verbs.find(clause).filter(|found| {
            let lead = &clause[..found.start];
            word_count(lead) <= 3 && !ARTICLES.is_in(lead)
        })?;
        Some(self.clause.start + found.end)
    }

    /// An object comes soon after its verb.
    fn is_object(&self, verb: usize, at: usize) -> bool {
        (verb..self.clause.end).contains(&at)
            && word_count(
                &self.prose[verb..at]
                    .replace(" or ", " ")
                    .replace(" and ", " "),
            ) <= 4
    }

    fn refers_back(&self, verb: usize) -> bool {
        let rest = self.prose[verb..self.clause.end].trim_start();
        let opens_with = |word: &&str| {
            rest.strip_prefix(word)
                .is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        word_count(rest) == 0 || BACK_REFERENCES.iter().any(opens_with)
    }

    fn paths(&self) -> Vec<Object> {
        let named = named_paths(self.repo, self.doc, self.sentence);
        let (reads, writes) = (self.verb(&READS), self.verb(&WRITES));
        let mut found = Vec::new();
        let mut add = |written: &str, governs: &dyn Fn(usize) -> bool, is_bare_entry: bool| {
            let (is_read, is_written) = (
                reads.is_some_and(governs),
                writes.is_some_and(governs) || is_bare_entry,
            );
            let guarded =
                (is_read || is_written).then(|| guarded_path(self.repo, self.doc, written));
            let Some((subject, sample)) = guarded.flatten() else {
                return;
            };
            // "Do not read from `config.py`" is about what code does.
            let is_data = path::name(&sample).starts_with('.') || !role::is_code(&sample);
            if is_read && is_data {
                found.push((subject, Action::Read(sample)));
            } else if is_written {
                found.push((subject, Action::Write(sample)));
            }
        };
        let mut in_clause = named
            .iter()
            .filter(|(range, _)| self.clause.contains(&range.start))
            .peekable();
        if in_clause.peek().is_none()
            && let Some(topic) = self.topic()
        {
            add(&topic, &|verb| self.refers_back(verb), false);
        }
        for (range, written) in in_clause {
            add(
                written,
                &|verb| self.is_object(verb, range.start),
                self.is_bare_entry(range.start),
            );
        }
        found
    }

    /// The path follows "Off limits:", or opens an entry of a forbidding list.
    fn is_bare_entry(&self, at: usize) -> bool {
        let is_a_label = FORBIDDING_HEADING.is_in(&self.prose[self.word.clone()])
            && self.prose[self.word.end..].starts_with([':', '：']);
        (self.is_listed() || is_a_label) && word_count(&self.prose[self.word.end..at]) == 0
    }

    /// The path that the text is about: the first of this sentence, or of the one before if the order opens this one.
    fn topic(&self) -> Option<String> {
        let opens_the_sentence = word_count(&self.sentence.text[..self.word.start]) == 0;
        let earlier = self
            .doc
            .sentences_of(self.sentence.block)
            .iter()
            .take_while(|other| other.range.start < self.sentence.range.start);
        let about = match opens_the_sentence {
            true => earlier.last()?,
            false => self.sentence,
        };
        let (range, written) = named_paths(self.repo, self.doc, about).into_iter().next()?;
        let lead = &about.prose[..range.start];
        let is_the_subject = word_count(lead) <= 6 && !LEADS_ELSEWHERE.is_in(lead);
        (is_the_subject && (opens_the_sentence || range.end <= self.word.start)).then_some(written)
    }

    fn commands(&self) -> Vec<Object> {
        let says_run = self.is_listed() || RUNS.is_in(&self.prose[self.word.clone()]);
        let verb = self.verb(&RUNS).or(says_run.then_some(self.word.end));
        let mut found: Vec<Object> = Vec::new();
        for (at, command) in self.sentence.code_spans(self.doc.block(self.sentence)) {
            if !is_whole_command(command) || !self.is_object(verb.unwrap_or(self.word.end), at) {
                continue;
            }
            let after = self.prose.get(at + command.len()..).unwrap_or("");
            // "Not from the root" or "not without a flag" is advice on how to run it.
            let is_about_how = ["` from ", "` with ", "` without `"]
                .iter()
                .any(|words| after.starts_with(words));
            let is_governed = verb.is_some() || word_count(&self.prose[self.word.end..at]) == 0;
            if is_governed && !is_about_how {
                found.push((command.to_owned(), shell_action(command)));
            }
        }
        if !found.is_empty() && IN_WRITTEN_FILES.is_in(&self.sentence.text[..self.clause.end]) {
            found.clear();
        }
        found
    }

    fn command_in_words(&self) -> Option<Object> {
        let phrase = COMMANDS_IN_WORDS.iter().find(|phrase| self.says(phrase))?;
        let length = if phrase.command.starts_with("gh ") {
            3
        } else {
            2
        };
        let subject: Vec<&str> = phrase.command.split(' ').take(length).collect();
        Some((subject.join(" "), shell_action(phrase.command)))
    }

    fn says(&self, phrase: &Phrase) -> bool {
        let text = &self.sentence.text;
        let clause = text[self.clause.clone()].trim_start();
        let Some(found) = phrase
            .words
            .find(clause)
            .filter(|found| word_count(&clause[..found.start]) <= 3)
        else {
            return false;
        };
        match phrase.takes {
            Takes::Anything => true,
            Takes::Nothing => self.stands_alone(clause[found.end..].trim_start()),
            Takes::APlace => {
                let after_verb =
                    clause[found].trim_start_matches(|c: char| c.is_ascii_alphabetic());
                NAMES_NO_OBJECT.is_in(after_verb) || EMPHASIS.is_in(after_verb)
            }
        }
    }

    /// `rest` is what the clause has after its verb.
    fn stands_alone(&self, rest: &str) -> bool {
        let text = &self.sentence.text;
        let condition = &text[self.clause.end..];
        let has_no_object = word_count(rest) == 0
            || EMPHASIS
                .find(rest)
                .is_some_and(|word| word.len() <= 3 || word_count(&rest[word.end..]) <= 1);
        let is_conditional = [" unless", " without", " when ", " if ", " except", ": "]
            .iter()
            .any(|word| condition.starts_with(word))
            || rest.starts_with([':', '：']);
        // "Commit" after "`x` is generated; do not" has that file for its object.
        let opens_the_sentence =
            word_count(&text[..self.word.start]) <= 2 && !text[..self.word.start].contains('`');
        has_no_object && opens_the_sentence && (!is_conditional || CONSENT.is_in(condition))
    }
}

/// Besides what looks like a path, a code span that is a file here, or a kind of file such as `*.lock`.
fn named_paths(repo: &Repo, doc: &Document, sentence: &Sentence) -> Vec<(Range<usize>, String)> {
    let block = doc.block(sentence);
    let mut named: Vec<_> = paths_in(sentence, block)
        .into_iter()
        .map(|(range, written, _)| (range, written))
        .collect();
    for (at, text) in sentence.code_spans(block) {
        let is_a_kind = text
            .strip_prefix("*.")
            .is_some_and(|ending| ending.chars().all(|c| c.is_alphanumeric() || c == '.'));
        if (is_a_kind || repo.is_file(&path::child(&doc.base, text)))
            && named.iter().all(|(_, known)| known != text)
        {
            named.push((at..at + text.len(), text.to_owned()));
        }
    }
    named.sort_by_key(|(range, _)| range.start);
    named
}

fn is_whole_command(text: &str) -> bool {
    let has_a_gap = text.contains(['<', '$']) || text.ends_with(" -m");
    text.contains(' ') && !has_a_gap && looks_like_command(text)
}

fn shell_action(command: &str) -> Action {
    let is_remote = command
        .split(' ')
        .take(3)
        .any(|word| matches!(word, "push" | "publish" | "deploy" | "curl" | "gh"));
    Action::shell(
        command,
        if is_remote {
            Effect::Connects("github.com")
        } else {
            Effect::Local
        },
    )
}

/// The pattern that a guard should name, and one path that it covers. `None` for a name that is nothing here.
fn guarded_path(repo: &Repo, doc: &Document, written: &str) -> Option<(String, String)> {
    let tail = written.trim_start_matches("./").trim_matches('/');
    let exact = [doc.base.as_str(), ""]
        .into_iter()
        .filter_map(|base| path::join(base, tail))
        .find(|path| repo.exists(path));
    let partial = || {
        repo.named(path::name(tail))
            .find(|path| path::ends_with(path, tail))
            .map(str::to_owned)
    };
    if glob::has_wildcard(tail) {
        let pattern = if tail.contains('/') {
            path::child(&doc.base, tail)
        } else {
            tail.to_owned()
        };
        let sample = repo
            .all_paths()
            .find(|path| glob::ignore_style(&pattern, path))
            .map_or_else(
                || pattern.replace("**", "x").replace('*', "x"),
                str::to_owned,
            );
        return Some((pattern, sample));
    }
    let path = exact.or_else(partial).or_else(|| {
        path::join(&doc.base, tail).filter(|path| {
            repo.is_ignored(path) || tail.starts_with(".env") || written.ends_with('/')
        })
    })?;
    if !repo.is_folder(&path) && !written.ends_with('/') {
        return Some((path.clone(), path));
    }
    let sample = repo
        .under(&path)
        .next()
        .map_or_else(|| format!("{path}/x"), |file| file.path.clone());
    Some((format!("{path}/**"), sample))
}
