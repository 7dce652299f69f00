//! A command line, read with a program's own options.

/// The options that a program has. Any other makes what follows it uncertain.
pub struct Options {
    pub flags: &'static [&'static str],
    pub valued: &'static [&'static str],
    /// Those that take two values.
    pub pairs: &'static [&'static str],
    /// Those that take the next word only if it is a number.
    pub counted: &'static [&'static str],
    /// Those that take every word up to the next option.
    pub lists: &'static [&'static str],
    /// With one of these the program runs no target.
    pub queries: &'static [&'static str],
}

impl Options {
    pub const NONE: Options = Options {
        flags: &[],
        valued: &[],
        pairs: &[],
        counted: &[],
        lists: &[],
        queries: &[],
    };

    fn find(&self, is_it: impl Fn(&str) -> bool) -> Option<&'static str> {
        let all = [
            self.flags,
            self.valued,
            self.pairs,
            self.counted,
            self.lists,
            self.queries,
        ];
        all.into_iter().flatten().copied().find(|name| is_it(name))
    }
}

pub struct Line<'a> {
    table: &'static Options,
    options: Vec<(&'a str, &'a str)>,
    /// The words that are neither options nor their values.
    pub words: Vec<&'a str>,
    /// What was not read: all after `--`, or after the last word that was asked for.
    pub rest: &'a [String],
    /// How many words stood before the first option that is not in the table.
    unknown_at: Option<usize>,
}

impl<'a> Line<'a> {
    /// For a program that takes options anywhere.
    pub fn whole(arguments: &'a [String], table: &'static Options) -> Line<'a> {
        Line::up_to(usize::MAX, arguments, table)
    }

    /// For a program that leaves all after its first `words` words to the target.
    pub fn up_to(words: usize, arguments: &'a [String], table: &'static Options) -> Line<'a> {
        let mut line = Line {
            table,
            options: Vec::new(),
            words: Vec::new(),
            rest: arguments,
            unknown_at: None,
        };
        line.read_up_to(words);
        line
    }

    pub fn read_up_to(&mut self, words: usize) {
        while self.words.len() < words {
            match self.take_if(|_| true) {
                None | Some("--") => return,
                Some(option) if is_option(option) => self.option(option),
                Some(word) => {
                    // A variable may hold options.
                    if word.starts_with(['$', '`', '{']) {
                        self.unknown_at.get_or_insert(self.words.len());
                    }
                    self.words.push(word);
                }
            }
        }
    }

    fn take_if(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (next, rest) = self.rest.split_first().filter(|(next, _)| fits(next))?;
        self.rest = rest;
        Some(next)
    }

    fn option(&mut self, word: &'a str) {
        let (name, value) = word
            .split_once('=')
            .map_or((word, None), |(name, value)| (name, Some(value)));
        if matches!(name, "--help" | "--version")
            || self.table.find(|known| known == name).is_some()
        {
            return self.values(name, value);
        }
        // Short options may be run together, and the last may have its value attached: `-sCdocs`.
        for (at, letter) in word.char_indices().skip(1) {
            let Some(name) = self.table.find(|known| known.chars().eq(['-', letter])) else {
                self.unknown_at.get_or_insert(self.words.len());
                return;
            };
            if !self.table.flags.contains(&name) {
                let attached = &word[at + letter.len_utf8()..];
                return self.values(name, Some(attached).filter(|value| !value.is_empty()));
            }
            self.options.push((name, ""));
        }
    }

    fn values(&mut self, name: &'a str, attached: Option<&'a str>) {
        let table = self.table;
        let is_list = table.lists.contains(&name);
        let value = attached.or_else(|| {
            self.take_if(|next| {
                let is_count = table.counted.contains(&name)
                    && !next.starts_with(|c: char| c.is_alphabetic() || c == '-');
                let is_needed = table.valued.contains(&name) || table.pairs.contains(&name);
                is_count || is_needed || is_list && !is_option(next)
            })
        });
        self.options.push((name, value.unwrap_or("")));
        if table.pairs.contains(&name) {
            self.take_if(|_| true);
        }
        while let Some(more) = self.take_if(|next| is_list && !is_option(next)) {
            self.options.push((name, more));
        }
    }

    pub fn all(&self, names: &[&str]) -> Vec<&'a str> {
        let given = self.options.iter().filter(|(name, _)| names.contains(name));
        given.map(|&(_, value)| value).collect()
    }

    pub fn value(&self, names: &[&str]) -> Option<&'a str> {
        self.all(names).pop()
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.value(names).is_some()
    }

    pub fn word(&self, index: usize) -> &'a str {
        self.words.get(index).copied().unwrap_or("")
    }

    pub fn is_query(&self) -> bool {
        self.has(self.table.queries) || self.has(&["--help", "--version"])
    }

    pub fn is_understood(&self) -> bool {
        self.unknown_at.is_none()
    }

    /// Lets unknown options pass that stand after the first `words` words.
    pub fn allow_unknown_after(&mut self, words: usize) {
        self.unknown_at.take_if(|at| *at >= words);
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: Options = Options {
        flags: &["-s"],
        valued: &["-C", "--file"],
        pairs: &["--set"],
        counted: &["-j"],
        ..Options::NONE
    };

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn values_are_not_taken_for_words() {
        let arguments = words("-sCdocs --file=a -j 4 --set k v -j test -- b");
        let line = Line::whole(&arguments, &TABLE);
        assert_eq!((line.words.as_slice(), line.rest.len()), (&["test"][..], 1));
        assert_eq!(
            (line.value(&["-C"]), line.value(&["--file"])),
            (Some("docs"), Some("a"))
        );
        assert!(line.is_understood());
    }

    #[test]
    fn an_unknown_option_counts_only_before_the_target() {
        assert!(!Line::up_to(1, &words("--color never test"), &TABLE).is_understood());
        assert!(Line::up_to(1, &words("test --color never"), &TABLE).is_understood());
    }
}
