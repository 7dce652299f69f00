//! What git's settings and the repository's rules say about the files on disk.

use super::process::{Failure, Git};

impl Git {
    /// The untracked files that no rule ignores, at or below the paths `among` if there are any.
    /// A nested repository is one folder, with a final `/`.
    pub fn untracked(&self, among: &[String]) -> Result<Vec<String>, Failure> {
        let command = ["ls-files", "-z", "--others", "--exclude-standard", "--"].into_iter();
        let out = self.run(
            &Vec::from_iter(command.chain(among.iter().map(String::as_str))),
            "",
        )?;
        Ok(out.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Those of `paths` that a filter rewrites on their way in. Git LFS keeps the content whole, so it does not count.
    pub fn filtered<'a>(&self, paths: &[&'a str]) -> Result<Vec<&'a str>, Failure> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
        let out = self.run(&["check-attr", "-z", "--stdin", "filter"], &input)?;
        // Each answer is a path, the attribute and its value.
        let filters = out.split('\0').skip(2).step_by(3);
        let rewritten = paths
            .iter()
            .zip(filters)
            .filter(|(_, filter)| !matches!(*filter, "unspecified" | "unset" | "lfs"));
        Ok(rewritten
            .map(|(path, _)| *path)
            .filter(|path| !path.contains('\n'))
            .collect())
    }
}
