//! A throwaway copy of the repository: what a fresh clone would hold, plus uncommitted work.
//!
//! Commands run in it, so afterwards nothing in it is trusted: not its git config, and not its links.

mod files;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use self::files::{clear, content, copy, make_folders, mark_newer, metadata, remove, text};
use crate::model::Text;
use crate::model::failure::Context;
use crate::parse::path;
use crate::scanner::{MAX_FILE_BYTES, Repo};
use crate::sys::files::is_executable;
use crate::sys::git::{Change, Git, Mode};
use crate::sys::process;

pub struct Workspace {
    base: Base,
    root: PathBuf,
    /// The files as they were at first, to compare with and to restore from.
    pristine: PathBuf,
    paths: BTreeSet<String>,
    /// An empty repository, for asking git what is ignored.
    lister: Git,
    /// What a full checkout would hold and this one does not: submodules that are not checked out, sparse files.
    pub absent: Vec<String>,
}

/// The temporary folder that holds everything.
struct Base(PathBuf);

impl Drop for Base {
    fn drop(&mut self) {
        remove(&self.0).ok();
    }
}

impl Workspace {
    /// Uncommitted work is committed in the copy, so that it starts with a clean status.
    pub fn create(repo: &Repo) -> anyhow::Result<Workspace> {
        process::catch_interrupts();
        let folder = tempfile::Builder::new()
            .prefix("repo-audit-")
            .tempdir()
            .context(msg!("cannot make a temporary folder", "无法创建临时目录"))?;
        let base = Base(folder.path().canonicalize()?);
        // From here `Base` removes it.
        let _ = folder.keep();
        // Some tools name the project after its folder.
        let root = base
            .0
            .join("copy")
            .join(repo.root.file_name().unwrap_or("repository".as_ref()));
        let (pristine, lister) = (base.0.join("pristine"), base.0.join("lister"));
        [&root, &pristine, &lister]
            .into_iter()
            .try_for_each(fs::create_dir_all)?;
        let lister = Git::init(&lister).map_err(anyhow::Error::msg)?;
        let mut workspace = Workspace {
            base,
            root,
            pristine,
            paths: BTreeSet::new(),
            lister,
            absent: Vec::new(),
        };
        workspace
            .fill(repo)
            .context(msg!("cannot copy the repository", "无法复制仓库"))?;
        Ok(workspace)
    }

    fn fill(&mut self, repo: &Repo) -> anyhow::Result<()> {
        let git = match repo.git.as_ref().map(|git| git.clone_history(&self.root)) {
            Some(Ok(git)) => git,
            // A partial clone cannot be cloned without the network. The files matter more than the history.
            _ => Git::init(&self.root).map_err(anyhow::Error::msg)?,
        };
        let paths = repo.all_paths().filter(|path| repo.is_left_out(path));
        self.absent.extend(paths.map(str::to_owned));
        let mut own = Vec::new();
        for file in repo.all_files() {
            if file.mode == Mode::Submodule {
                self.add_submodule(&repo.root, &file.path)?;
            } else if self.add(&repo.root, &file.path)? {
                own.push(file.path.as_str());
            }
        }
        git.commit_fresh_copy(&own).map_err(anyhow::Error::msg)
    }

    fn add(&mut self, source: &Path, path: &str) -> anyhow::Result<bool> {
        process::check_interrupt()?;
        let copied =
            copy(source, &self.pristine, path).and_then(|_| copy(&self.pristine, &self.root, path));
        Ok(copied.with_context(|| Text::same(path))? && self.paths.insert(path.to_owned()))
    }

    fn add_submodule(&mut self, source: &Path, folder: &str) -> anyhow::Result<()> {
        let place = source.join(folder);
        let Some(git) = Git::discover(&place).filter(|git| git.root() == place) else {
            self.absent.push(folder.to_owned());
            return Ok(make_folders(&self.root, folder)?);
        };
        let index = git.store().and_then(|store| store.index());
        let staged = index.into_iter().flat_map(|index| index.files);
        let untracked = git.untracked(&[]).unwrap_or_default().into_iter();
        let tracked = staged.map(|file| (file.blob.path, file.blob.mode));
        for (path, mode) in tracked.chain(untracked.map(|path| (path, Mode::File))) {
            let path = path::child(folder, &path);
            match mode {
                Mode::Submodule => self.add_submodule(source, &path)?,
                _ => {
                    self.add(source, &path)?;
                }
            }
        }
        Ok(())
    }

    /// The copy's top folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder outside the copy that is removed with it, such as a home for commands.
    pub fn scratch(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.base.0.join("scratch").join(name);
        fs::create_dir_all(&folder).map(|()| folder)
    }

    /// The files added (`A`), changed (`M`) or deleted (`D`) since the copy was made, committed or not, by path.
    /// New files that git ignores are left out.
    pub fn changes(&self) -> anyhow::Result<Vec<Change>> {
        let mut paths: BTreeSet<String> = self
            .lister
            .unignored_in(&self.root)
            .map_err(anyhow::Error::msg)?
            .into_iter()
            .collect();
        paths.extend(self.paths.iter().cloned());
        let change = |path: String| {
            let status = match (self.paths.contains(&path), metadata(&self.root, &path)) {
                (false, _) => 'A',
                (true, None) => 'D',
                (true, Some(now)) if self.is_as_at_first(&path, &now) => return None,
                (true, Some(_)) => 'M',
            };
            Some(Change {
                status,
                path,
                renamed_from: None,
            })
        };
        Ok(paths.into_iter().filter_map(change).collect())
    }

    fn is_as_at_first(&self, path: &str, now: &fs::Metadata) -> bool {
        let shape = |file: &fs::Metadata| (file.file_type(), file.len(), is_executable(file));
        metadata(&self.pristine, path).is_some_and(|first| shape(&first) == shape(now))
            && content(&self.pristine, path, usize::MAX) == content(&self.root, path, usize::MAX)
    }

    /// `changes` as a unified diff. A binary or very large file gets one line.
    pub fn diff(&self) -> anyhow::Result<String> {
        let one = |Change { status, path, .. }: Change| {
            let side = |root: &Path, prefix: &str, absent_when: char| match status == absent_when {
                true => Some((String::new(), "/dev/null".to_owned())),
                false => Some((text(root, &path)?, format!("{prefix}/{path}"))),
            };
            let body = match side(&self.pristine, "a", 'A').zip(side(&self.root, "b", 'D')) {
                Some(((old, from), (new, to))) => similar::TextDiff::from_lines(&old, &new)
                    .unified_diff()
                    .header(&from, &to)
                    .to_string(),
                None => format!("Binary files a/{path} and b/{path} differ\n"),
            };
            format!("diff --git a/{path} b/{path}\n{body}")
        };
        Ok(self.changes()?.into_iter().map(one).collect())
    }

    /// A file's text when the copy was made; `None` unless it is UTF-8 of a readable size.
    pub fn first_text(&self, path: &str) -> Option<String> {
        text(&self.pristine, path)
    }

    pub fn first_bytes(&self, path: &str) -> Option<Vec<u8>> {
        content(&self.pristine, path, MAX_FILE_BYTES)
    }

    /// A file of the copy as it is now.
    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        content(&self.root, path, MAX_FILE_BYTES)
    }

    /// Replaces a file of the copy. It keeps its permissions, and is never written through a link.
    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let before = metadata(&self.root, path).filter(fs::Metadata::is_file);
        let place = clear(&self.root, path)?;
        io::Write::write_all(&mut fs::File::create_new(&place)?, bytes)?;
        before.map_or(Ok(()), |before| {
            mark_newer(&place, &before)?;
            fs::set_permissions(&place, before.permissions())
        })
    }

    pub fn delete(&self, path: &str) -> io::Result<()> {
        clear(&self.root, path).map(drop)
    }

    /// Makes a path what it was at first, which for a new file means deleting it.
    pub fn restore(&self, path: &str) -> io::Result<()> {
        let before = metadata(&self.root, path);
        self.delete(path)?;
        copy(&self.pristine, &self.root, path)?;
        match before.filter(|_| metadata(&self.root, path).is_some_and(|now| now.is_file())) {
            Some(before) => mark_newer(&self.root.join(path), &before),
            None => Ok(()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::scanner::{Location, Revision};

    fn shell(script: &str, folder: &Path) -> String {
        let command = process::Command::shell(script, folder, Duration::from_secs(60));
        let outcome = command
            .envs([("PATH", std::env::var_os("PATH").unwrap())])
            .run()
            .unwrap();
        assert!(outcome.succeeded(), "{}", outcome.stderr);
        outcome.stdout
    }

    fn sample() -> (tempfile::TempDir, Workspace) {
        let source = tempfile::tempdir().unwrap();
        let script = "git init -q && mkdir src && echo one > src/a && echo x > gone && echo '*.log' > .gitignore \
            && git add . && git -c user.name=a -c user.email=a@example.com commit -qm First \
            && echo draft > new && echo noise > old.log && rm gone";
        shell(script, source.path());
        let repo = Repo::open(
            &Location::find(source.path()).unwrap(),
            Revision::WorkingTree,
        )
        .unwrap();
        let workspace = Workspace::create(&repo).unwrap();
        (source, workspace)
    }

    #[test]
    fn holds_uncommitted_work_but_no_ignored_file_or_remote_and_goes_on_drop() {
        let (_source, workspace) = sample();
        let root = workspace.root().to_owned();
        let seen = shell(
            "ls; git remote; git status --short; git log --format=%s",
            &root,
        );
        assert_eq!(seen, "new\nsrc\nAdd uncommitted work\nFirst\n");
        drop(workspace);
        assert!(!root.exists());
    }

    #[test]
    fn lists_changes_without_running_what_the_config_names() {
        let (_source, workspace) = sample();
        let script = "echo two > src/a; rm new; touch run.log; echo '* filter=x' > .gitattributes; \
            git config filter.x.clean 'touch ran; cat'; git config core.fsmonitor 'touch ran'";
        shell(script, workspace.root());
        let changes: Vec<String> = workspace
            .changes()
            .unwrap()
            .iter()
            .map(|change| format!("{} {}", change.status, change.path))
            .collect();
        assert_eq!(changes, ["A .gitattributes", "D new", "M src/a"]);
        assert!(workspace.diff().unwrap().contains("-one\n+two\n"));
        assert!(!workspace.root().join("ran").exists());
    }

    #[test]
    fn never_writes_through_a_link() {
        let (source, workspace) = sample();
        shell(
            &format!("rm -r src; ln -s '{}/src' src", source.path().display()),
            workspace.root(),
        );
        workspace.write("src/a", b"fault").unwrap();
        assert_eq!(
            fs::read_to_string(source.path().join("src/a")).unwrap(),
            "one\n"
        );
    }
}
