//! Reads a justfile.

use std::collections::HashMap;

use super::make::{MAX_EXPANSION, RecipeLine};
use super::text::quoted_parts;

#[derive(Debug, Default)]
pub struct Justfile {
    pub recipes: Vec<Recipe>,
    /// Each alias with the recipe that it stands for.
    pub aliases: Vec<(String, String)>,
    pub imports: Vec<Source>,
    pub modules: Vec<Source>,
    /// Those whose value is one plain string.
    pub variables: HashMap<String, String>,
    /// Each setting with its value as written; empty for a bare `set name`.
    pub settings: HashMap<String, String>,
    /// Some line was not understood.
    pub has_unread: bool,
}

/// An `import` or a `mod`.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub path: Option<String>,
}

#[derive(Debug, Default)]
pub struct Recipe {
    pub name: String,
    pub line: usize,
    /// The text of the `[...]` lines above it.
    pub attributes: String,
    /// `usize::MAX` if the last takes any number of words.
    pub parameters: usize,
    pub parameter_names: Vec<String>,
    /// The recipes that run before it, and those after `&&`.
    pub needs: Vec<String>,
    pub then: Vec<String>,
    pub body: Vec<RecipeLine>,
}

impl Recipe {
    /// The arguments of an attribute, joined by spaces.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let starts = self.attributes.match_indices(name).map(|(at, _)| at);
        let mut starts =
            starts.filter(|&at| self.attributes[..at].trim_end().ends_with(['[', ',']));
        let rest = starts.find_map(|at| {
            Some(&self.attributes[at + name.len()..]).filter(|rest| identifier(rest).is_empty())
        })?;
        let arguments = if rest.starts_with(['(', ':']) {
            rest.split([')', ']']).next()?
        } else {
            ""
        };
        Some(quoted_parts(arguments).collect::<Vec<_>>().join(" "))
    }
}

/// `text` with each `{{ name }}` that `value_of` knows replaced. Any other interpolation becomes one word.
pub fn expand<'a>(text: &str, value_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut pieces = text.split("{{");
    let mut out = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let Some((expression, rest)) = piece.split_once("}}") else {
            out.extend(["{{", piece]);
            continue;
        };
        match value_of(expression.trim()).filter(|_| out.len() < MAX_EXPANSION) {
            Some(value) => out.extend([value, rest]),
            None => out.extend([
                "{{",
                identifier(expression.trim_start_matches([' ', '.', '-'])),
                "}}",
                rest,
            ]),
        }
    }
    out
}

pub fn parse(text: &str) -> Justfile {
    let mut file = Justfile::default();
    let (mut rest, mut number, mut attributes) = (text, 1, String::new());
    while let Some(first) = rest.lines().next() {
        let length = if first.trim().is_empty() || first.starts_with('#') {
            line_length(rest)
        } else if first.starts_with([' ', '\t']) {
            file.body_line(rest, number)
        } else {
            let item = Item::read(rest);
            if item.code.starts_with('[') {
                attributes.push_str(&item.code);
            } else {
                file.item(&item, number, std::mem::take(&mut attributes));
            }
            item.length
        };
        number += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    file
}

fn line_length(text: &str) -> usize {
    text.find('\n').map_or(text.len(), |end| end + 1)
}

/// A line that is not indented, with those that its strings, brackets or `\` draw in.
struct Item {
    /// Without its comments.
    code: String,
    /// The same with `…` for each string or bracket, and `name` for a dependency `(name arguments)`.
    outline: String,
    /// In bytes of the text.
    length: usize,
}

impl Item {
    fn read(text: &str) -> Item {
        let (mut code, mut outline) = (String::new(), String::new());
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            let length = match c {
                '\n' if depth == 0 => break,
                '#' => rest.find('\n').unwrap_or(rest.len()),
                '\\' => line_length(rest),
                '"' | '\'' | '`' => string_length(rest),
                _ => c.len_utf8(),
            };
            match c {
                '(' if depth == 0 && !outline.trim_end().ends_with('=') => {
                    outline.extend([" ", path_of_recipe(rest[1..].trim_start()), " "])
                }
                '#' | '\\' => outline.push(' '),
                '"' | '\'' | '`' | '(' | '[' | '{' if depth == 0 => outline.push('…'),
                _ if depth == 0 => outline.push(c),
                _ => {}
            }
            depth = (depth + usize::from("([{".contains(c)))
                .saturating_sub(usize::from(")]}".contains(c)));
            code.push_str(if matches!(c, '#' | '\\') {
                " "
            } else {
                &rest[..length]
            });
            at += length;
        }
        Item {
            code,
            outline,
            length: text.len().min(at + 1),
        }
    }
}

fn string_length(text: &str) -> usize {
    let width = if text
        .as_bytes()
        .get(..3)
        .is_some_and(|start| start == [start[0]; 3])
    {
        3
    } else {
        1
    };
    let (quote, mut at) = (&text.as_bytes()[..width], width);
    while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        if rest.starts_with(quote) {
            return at + width;
        }
        at += if rest[0] == b'\\' && quote[0] == b'"' {
            2
        } else {
            1
        };
    }
    text.len()
}

impl Justfile {
    /// Takes one line of a recipe with its continuations, and says how long that is.
    fn body_line(&mut self, text: &str, number: usize) -> usize {
        let mut length = line_length(text);
        while text[..length]
            .trim_end_matches(['\r', '\n'])
            .ends_with('\\')
            && text[length..].starts_with([' ', '\t'])
        {
            length += line_length(&text[length..]);
        }
        let line = RecipeLine::new(&text[..length].trim_end().replace('\r', ""), number);
        match self.recipes.last_mut() {
            Some(recipe) => recipe.body.push(line),
            None => self.has_unread = true,
        }
        length
    }

    fn item(&mut self, item: &Item, line: usize, attributes: String) {
        let first_string = || quoted_parts(&item.code).next().map(str::to_owned);
        if let Some((head, outline)) = item.outline.split_once(":=") {
            let value = item
                .code
                .split_once(":=")
                .map_or("", |(_, value)| value.trim());
            let is_plain =
                outline.trim() == "…" && value.starts_with(['"', '\'']) && !value.contains('\n');
            match head.split_whitespace().collect::<Vec<_>>()[..] {
                ["alias", name] => self.aliases.push((name.to_owned(), value.to_owned())),
                ["set", name] => {
                    self.settings.insert(name.to_owned(), value.to_owned());
                }
                [.., name] if is_plain => {
                    self.variables
                        .insert(name.to_owned(), value.trim_matches(['"', '\'']).to_owned());
                }
                _ => {}
            }
        } else if let Some((head, needs)) = item.outline.split_once(':') {
            self.recipes.push(Recipe {
                line,
                attributes,
                ..recipe(head, needs)
            });
        } else {
            match item.outline.split_whitespace().collect::<Vec<_>>()[..] {
                ["set", name] => {
                    self.settings.insert(name.to_owned(), String::new());
                }
                ["import" | "import?", "…"] => self.imports.push(Source {
                    name: String::new(),
                    path: first_string(),
                }),
                ["mod" | "mod?", name] | ["mod" | "mod?", name, "…"] => {
                    self.modules.push(Source {
                        name: name.to_owned(),
                        path: first_string(),
                    })
                }
                ["unexport", _] => {}
                _ => self.has_unread = true,
            }
        }
    }
}

fn recipe(head: &str, needs: &str) -> Recipe {
    let head = head.replace(" =", "=").replace("= ", "=");
    let mut words = head.trim_start_matches('@').split_whitespace();
    let name = words.next().unwrap_or("").to_owned();
    let parameters: Vec<&str> = words.collect();
    let is_variadic = parameters.iter().any(|word| word.starts_with(['*', '+']));
    let (before, after) = needs.split_once("&&").unwrap_or((needs, ""));
    let names = |text: &str| text.split_whitespace().map(str::to_owned).collect();
    Recipe {
        name,
        parameters: if is_variadic {
            usize::MAX
        } else {
            parameters.len()
        },
        parameter_names: parameters
            .iter()
            .map(|word| identifier(word.trim_start_matches(['*', '+', '$'])).to_owned())
            .collect(),
        needs: names(before),
        then: names(after),
        ..Recipe::default()
    }
}

fn identifier(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .next()
        .unwrap_or("")
}

/// A recipe's name, which may lead through modules: `web::build`.
fn path_of_recipe(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && !"-_:".contains(c))
        .next()
        .unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recipes_parameters_and_aliases() {
        let file = parse(
            "alias t := test\n[unix]\n@test url='a:=b' *args: build (gen 'x') && tidy # a := b\n    -pytest\n",
        );
        let recipe = &file.recipes[0];
        assert_eq!(file.aliases, [("t".to_owned(), "test".to_owned())]);
        assert_eq!(
            (
                recipe.name.as_str(),
                recipe.needs.join(","),
                recipe.then.join(",")
            ),
            ("test", "build,gen".to_owned(), "tidy".to_owned())
        );
        assert!(
            recipe.body[0].ignores_errors && recipe.attribute("unix").is_some() && !file.has_unread
        );
    }

    #[test]
    fn a_string_over_several_lines_holds_no_recipes() {
        let file = parse("help := '''\nusage: x\n'''\nset key:\n  echo\n");
        assert_eq!((file.recipes.len(), file.recipes[0].line), (1, 4));
    }

    #[test]
    fn only_plain_variables_are_replaced() {
        let file = parse("py := 'python3'\nbin := 'a' / 'b'\n");
        let value_of = |name: &str| file.variables.get(name).map(String::as_str);
        assert_eq!(
            expand("{{ py }} {{ bin }} {{", value_of),
            "python3 {{bin}} {{"
        );
    }
}
