//! Reads a justfile.

use std::collections::HashMap;

use super::make::{MAX_EXPANSION, RecipeLine, logical_lines};

#[derive(Debug, Default)]
pub struct Justfile {
    pub recipes: Vec<Recipe>,
    pub imports: Vec<String>,
    pub modules: Vec<String>,
    pub variables: HashMap<String, String>,
    /// The text of its `set` lines.
    pub settings: String,
}

#[derive(Debug, Default)]
pub struct Recipe {
    pub name: String,
    pub line: usize,
    pub needs: Vec<String>,
    pub body: Vec<RecipeLine>,
}

/// `text` with each `{{ name }}` of a plain variable replaced.
pub fn expand(text: &str, variables: &HashMap<String, String>) -> String {
    let mut pieces = text.split("{{");
    let mut out = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        match piece
            .split_once("}}")
            .map(|(name, rest)| (name.trim(), rest))
        {
            Some((name, rest)) => match variables.get(name).filter(|_| out.len() < MAX_EXPANSION) {
                Some(value) => out.extend([value, rest]),
                None => out.extend(["{{", name, "}}", rest]),
            },
            None => out.extend(["{{", piece]),
        }
    }
    out
}

pub fn parse(text: &str) -> Justfile {
    let mut file = Justfile::default();
    let unquoted = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
    for (number, line) in logical_lines(text) {
        let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
        if line.trim().is_empty() || line.starts_with(['#', '[']) {
            continue;
        } else if line.starts_with([' ', '\t']) {
            file.recipes
                .last_mut()
                .into_iter()
                .for_each(|recipe| recipe.body.push(RecipeLine::new(&line, number)));
        } else if matches!(first, "import" | "import?") {
            file.imports.push(unquoted(rest));
        } else if matches!(first, "mod" | "mod?") {
            file.modules.push(identifier(rest).to_owned());
        } else if first == "set" {
            file.settings.push_str(&line);
        } else if let Some((name, value)) = line.split_once(":=") {
            match name.strip_prefix("alias ") {
                Some(alias) => {
                    let (name, needs) = (alias.trim().to_owned(), vec![value.trim().to_owned()]);
                    file.recipes.push(Recipe {
                        name,
                        line: number,
                        needs,
                        body: Vec::new(),
                    });
                }
                None if value.trim().starts_with(['"', '\'']) => {
                    file.variables.insert(
                        name.trim_start_matches("export ").trim().to_owned(),
                        unquoted(value),
                    );
                }
                None => {}
            }
        } else if let Some(colon) = colon_outside_quotes(&line) {
            let name = identifier(line.trim_start_matches('@')).to_owned();
            let needs = line[colon + 1..]
                .split('#')
                .next()
                .unwrap_or("")
                .split_whitespace();
            let needs = needs
                .map(|word| identifier(word.trim_start_matches('(')).to_owned())
                .filter(|name| !name.is_empty());
            file.recipes.push(Recipe {
                name,
                line: number,
                needs: needs.collect(),
                body: Vec::new(),
            });
        }
    }
    file
}

fn identifier(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .next()
        .unwrap_or("")
}

fn colon_outside_quotes(line: &str) -> Option<usize> {
    let mut quote = None;
    line.bytes().position(|byte| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        quote.is_none() && byte == b':'
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn recipes_parameters_and_aliases() {
        let file = super::parse(
            "alias t := test\n[unix]\n@test url='a:b' *args: build (gen 'x')\n    -pytest\n",
        );
        let names: Vec<_> = file
            .recipes
            .iter()
            .map(|recipe| (recipe.name.as_str(), recipe.needs.join(",")))
            .collect();
        assert_eq!(
            names,
            [("t", "test".to_owned()), ("test", "build,gen".to_owned())]
        );
        assert!(file.recipes[1].body[0].ignores_errors);
    }

    #[test]
    fn only_plain_variables_are_replaced() {
        let file = super::parse("py := 'python3'\n");
        assert_eq!(
            super::expand("{{ py }} {{ args }} {{", &file.variables),
            "python3 {{args}} {{"
        );
    }
}
