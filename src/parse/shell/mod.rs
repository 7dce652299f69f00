//! A tolerant shell parser. It never fails, because it reads fragments from docs as well as scripts.

mod lexer;

use self::lexer::{Token, tokenize};
use super::text::head;
use crate::parse::words::is_word_byte;

const MAX_DEPTH: usize = 32;
/// What follows is not read. A script this long is generated, like `configure`.
pub const MAX_SCRIPT_BYTES: usize = 64 << 10;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    /// It follows `||`.
    pub on_failure: bool,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug)]
pub enum Command {
    Simple(Simple),
    Group {
        body: List,
        subshell: bool,
    },
    /// `if`, `while`, `for` and `case`: the conditions, then every branch.
    Branch {
        conditions: List,
        bodies: Vec<List>,
        /// It is a loop.
        repeats: bool,
    },
    Function {
        name: String,
        body: List,
    },
}

impl Command {
    pub fn words(&self) -> Option<&[String]> {
        match self {
            Command::Simple(simple) => Some(&simple.words),
            _ => None,
        }
    }

    /// Empty for a compound command.
    pub fn program(&self) -> &str {
        self.words()
            .and_then(<[String]>::first)
            .map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Simple {
    /// Counted from 0 within the script.
    pub line: usize,
    pub assignments: Vec<(String, String)>,
    /// With quotes removed; expansions stay as written.
    pub words: Vec<String>,
    /// Operator and target, such as `(">>", "log")`.
    pub redirects: Vec<(String, String)>,
}

pub fn parse(script: &str) -> List {
    let mut parser = Parser {
        tokens: tokenize(head(script, MAX_SCRIPT_BYTES)),
        at: 0,
        depth: 0,
    };
    let mut list = parser.list(&[]);
    // A stray `)` ends a list early; what follows still counts.
    while parser.at < parser.tokens.len() {
        parser.at += 1;
        list.extend(parser.list(&[]));
    }
    list
}

/// Every simple command, in order, whatever holds it.
pub fn simple_commands(list: &List) -> Vec<&Simple> {
    let commands = list
        .iter()
        .flat_map(|chain| &chain.pipelines)
        .flat_map(|pipeline| &pipeline.commands);
    commands
        .flat_map(|command| match command {
            Command::Simple(simple) => vec![simple],
            Command::Group { body, .. } | Command::Function { body, .. } => simple_commands(body),
            Command::Branch {
                conditions, bodies, ..
            } => std::iter::once(conditions)
                .chain(bodies)
                .flat_map(simple_commands)
                .collect(),
        })
        .collect()
}

/// The words of each simple command of a script.
pub fn argvs(script: &str) -> Vec<Vec<String>> {
    simple_commands(&parse(script))
        .into_iter()
        .map(|simple| simple.words.clone())
        .filter(|words| !words.is_empty())
        .collect()
}

/// A word whose value only a run, or the reader, could supply.
pub fn is_dynamic(word: &str) -> bool {
    word.contains(['$', '`', '<', '>', '{', '[', '%', '…'])
        || word.contains("...") && !word.ends_with("/...")
}

struct Parser {
    tokens: Vec<(Token, usize)>,
    at: usize,
    depth: usize,
}

impl Parser {
    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    /// The next token as an operator or an unquoted word.
    fn bare(&self) -> &str {
        match self.peek() {
            Some(Token::Operator(operator)) => operator,
            Some(Token::Word {
                text,
                quoted: false,
            }) => text,
            _ => "",
        }
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.bare() == wanted;
        self.at += usize::from(found);
        found
    }

    fn skip_past(&mut self, wanted: &str) {
        while self.peek().is_some() && !self.eat(wanted) {
            self.at += 1;
        }
    }

    fn list(&mut self, closers: &[&str]) -> List {
        let mut list = List::new();
        self.depth += 1;
        while self.peek().is_some() && self.bare() != ")" && !closers.contains(&self.bare()) {
            let before = self.at;
            if self.depth <= MAX_DEPTH && !self.eat("\n") && !self.eat(";") {
                list.extend(Some(self.chain()).filter(|chain| !chain.pipelines.is_empty()));
            }
            self.at = self.at.max(before + 1);
        }
        self.depth -= 1;
        list
    }

    fn chain(&mut self) -> Chain {
        let mut chain = Chain::default();
        let mut on_failure = false;
        loop {
            let mut pipeline = Pipeline {
                on_failure,
                commands: Vec::new(),
            };
            self.eat("!");
            loop {
                pipeline.commands.extend(self.command());
                if !self.eat("|") {
                    break;
                }
                while self.eat("\n") {}
            }
            chain
                .pipelines
                .extend(Some(pipeline).filter(|pipeline| !pipeline.commands.is_empty()));
            on_failure = self.eat("||");
            if !on_failure && !self.eat("&&") {
                chain.background = self.eat("&");
                return chain;
            }
            while self.eat("\n") {}
        }
    }

    fn command(&mut self) -> Option<Command> {
        let compound = if self.eat("(") {
            Command::Group {
                body: self.closed_by(")"),
                subshell: true,
            }
        } else if self.eat("{") {
            Command::Group {
                body: self.closed_by("}"),
                subshell: false,
            }
        } else if self.eat("if") {
            self.branches()
        } else if self.eat("while") || self.eat("until") {
            Command::Branch {
                conditions: self.closed_by("do"),
                bodies: vec![self.closed_by("done")],
                repeats: true,
            }
        } else if self.eat("for") {
            self.skip_past("do");
            Command::Branch {
                conditions: List::new(),
                bodies: vec![self.closed_by("done")],
                repeats: true,
            }
        } else if self.eat("case") {
            self.cases()
        } else {
            return self.function().or_else(|| self.simple());
        };
        while matches!(self.peek(), Some(Token::Redirect(_))) {
            self.at += 2;
        }
        Some(compound)
    }

    fn closed_by(&mut self, closer: &str) -> List {
        let list = self.list(&[closer]);
        self.eat(closer);
        list
    }

    fn branches(&mut self) -> Command {
        let (mut conditions, mut bodies) = (List::new(), Vec::new());
        loop {
            conditions.extend(self.closed_by("then"));
            bodies.push(self.list(&["elif", "else", "fi"]));
            if !self.eat("elif") {
                break;
            }
        }
        if self.eat("else") {
            bodies.push(self.list(&["fi"]));
        }
        self.eat("fi");
        Command::Branch {
            conditions,
            bodies,
            repeats: false,
        }
    }

    fn cases(&mut self) -> Command {
        let mut bodies = Vec::new();
        self.skip_past("in");
        loop {
            while self.eat("\n") || self.eat(";;") {}
            if self.peek().is_none() || self.eat("esac") {
                return Command::Branch {
                    conditions: List::new(),
                    bodies,
                    repeats: false,
                };
            }
            self.skip_past(")");
            bodies.push(self.list(&[";;", "esac"]));
        }
    }

    fn function(&mut self) -> Option<Command> {
        let start = self.at;
        let declared = self.eat("function");
        let name = self.bare().to_owned();
        self.at += 1;
        if self.eat("(") && self.eat(")") || declared {
            while self.eat("\n") {}
            if self.eat("{") {
                return Some(Command::Function {
                    name,
                    body: self.closed_by("}"),
                });
            }
        }
        self.at = start;
        None
    }

    fn simple(&mut self) -> Option<Command> {
        let start = self.at;
        let mut simple = Simple {
            line: self.tokens.get(start)?.1,
            ..Simple::default()
        };
        while let Some(token) = self.peek().cloned() {
            match token {
                Token::Operator(_) => break,
                Token::Redirect(operator) => {
                    if let Some((Token::Word { text, .. }, _)) = self.tokens.get(self.at + 1) {
                        simple.redirects.push((operator, text.clone()));
                        self.at += 1;
                    }
                }
                Token::Word { text, .. } => {
                    match assignment(&text).filter(|_| simple.words.is_empty()) {
                        Some((name, value)) => {
                            simple.assignments.push((name.to_owned(), value.to_owned()))
                        }
                        None => simple.words.push(text),
                    }
                }
            }
            self.at += 1;
        }
        (self.at > start).then_some(Command::Simple(simple))
    }
}

/// `NAME=value` as its two halves.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=')
        .filter(|(name, _)| !name.is_empty() && name.bytes().all(is_word_byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(script: &str) -> Vec<String> {
        argvs(script).iter().map(|words| words.join(",")).collect()
    }

    #[test]
    fn operators_need_no_spaces_and_quotes_hide_them() {
        assert_eq!(
            flat("A=1 a&&make 'x && y' 2>&1|tee log # no"),
            ["a", "make,x && y", "tee,log"]
        );
    }

    #[test]
    fn placeholders_and_substitutions_are_single_words() {
        assert_eq!(
            flat("npm run <script name> -- $(ls | wc)"),
            ["npm,run,<script name>,--,$(ls | wc)"]
        );
    }

    #[test]
    fn compound_commands_and_here_documents() {
        let script = "f() {\n a\n}\ncat <<'E'\nmake no\nE\nif b; then c; else d; fi\ncase $x in\n y|z) e;;\nesac\ng";
        assert_eq!(flat(script), ["a", "cat", "b", "c", "d", "e", "g"]);
        assert_eq!(simple_commands(&parse(script)).last().unwrap().line, 10);
    }
}
