//! Who made a commit, what it says, and which files it changes.

use encoding_rs::{Encoding, UTF_8};
use gix_object::CommitRefIter;
use gix_object::commit::ref_iter::Token;

use super::history::Change;
use super::packs::Id;
use super::process::Failure;
use super::store::Store;
use super::tree::{Difference, Paths};
use super::walk::{Step, Walk};

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub author: String,
    pub subject: String,
    pub has_body: bool,
    /// False for a first commit, and for the edge of a shallow clone. Neither has changes.
    pub has_parent: bool,
    pub changes: Vec<Change>,
}

impl Store {
    /// The latest commits up to `from` that are no merges, newest first.
    pub fn log(&self, from: Id, most: usize) -> Result<Vec<Commit>, Failure> {
        let steps = Walk::new(self.clone(), from, None)?.take(most);
        steps.map(|step| self.described(&step?)).collect()
    }

    /// One that is no merge.
    pub fn commit(&self, commit: Id) -> Result<Commit, Failure> {
        self.described(&self.step_to(commit)?)
    }

    fn described(&self, step: &Step) -> Result<Commit, Failure> {
        let mut commit = said_in(&self.object(step.commit)?, step.commit);
        if step.parent.is_some() {
            let differences = self.differences(step.trees, &Paths::ALL)?;
            commit.has_parent = true;
            commit.changes = differences.into_iter().map(change).collect();
        }
        Ok(commit)
    }
}

fn said_in(bytes: &[u8], id: Id) -> Commit {
    let (mut author, mut message, mut encoding) = (Vec::new(), &[][..], UTF_8);
    for token in CommitRefIter::from_bytes(bytes, id.kind()).map_while(Result::ok) {
        match token {
            Token::Author { signature } => {
                author = [&**signature.name, b" <", signature.email, b">"].concat();
            }
            Token::Encoding(label) => encoding = Encoding::for_label(label).unwrap_or(UTF_8),
            Token::Message(text) => message = text,
            _ => {}
        }
    }
    let message = encoding.decode(message).0;
    let lines = message.lines().map(str::trim_end);
    let mut lines = lines.skip_while(|line| line.is_empty());
    let subject = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty()));
    Commit {
        author: encoding.decode(&author).0.into_owned(),
        subject: subject.join(" "),
        has_body: lines.any(|line| !line.is_empty()),
        ..Commit::default()
    }
}

fn change(Difference { path, old, new }: Difference) -> Change {
    let status = match (old, new) {
        (None, _) => 'A',
        (_, None) => 'D',
        _ => 'M',
    };
    Change {
        status,
        path,
        renamed_from: None,
    }
}
