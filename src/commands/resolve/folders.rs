//! Where a `cd` leads.

use super::frame::Frame;
use super::walk::Walk;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::parse::path;
use crate::parse::shell::{Simple, is_dynamic};
use crate::parse::words::spaced;

const BESIDE_THE_SCRIPT: &[&str] = &[
    "$(dirname \"$0\")",
    "$(dirname $0)",
    "$(dirname \"${BASH_SOURCE[0]}\")",
];
/// Files of the build systems that work in a folder of the user's choosing.
const OUT_OF_TREE: &[&str] = &["CMakeLists.txt", "meson.build", "configure.ac"];

impl Walk<'_> {
    pub fn change_folder(&mut self, frame: &Frame, to: &str) -> Option<String> {
        if let Some(folder) = self.follow(frame, to) {
            self.found.reached.push(to.to_owned());
            return Some(folder);
        }
        if is_dynamic(to) || to.starts_with(['-', '~']) {
            return None;
        }
        let absent = path::join(frame.folder.as_ref()?, to)?;
        let may_be_a_build = self.files.repo.nearest(&absent, OUT_OF_TREE).is_some();
        let is_named_as_one = may_be_a_build && spaced(to).contains("build");
        if frame.depth == 0 && !is_named_as_one {
            let missing = Missing::new(Absence::Folder, to).at_most(Certainty::Possible);
            self.miss_path(frame, &Simple::default(), &absent, missing);
        }
        may_be_a_build.then_some(absent)
    }

    /// The folder of the repository that `to` names.
    pub fn follow(&self, frame: &Frame, to: &str) -> Option<String> {
        let to = to.replace('\\', "/");
        let beside_the_script = BESIDE_THE_SCRIPT
            .iter()
            .find_map(|start| to.strip_prefix(start));
        let folder = match beside_the_script {
            Some(rest) => path::join(
                path::parent(&frame.place.path),
                rest.trim_start_matches('/'),
            )?,
            None if to.contains("--show-toplevel") => {
                let (_, below) = to.rsplit_once([')', '}', '`'])?;
                path::join("", below.trim_start_matches('/'))?
            }
            None => path::join(frame.folder.as_ref()?, &to)?,
        };
        self.files.repo.is_folder(&folder).then_some(folder)
    }

    /// The walk stands in a folder that only a build makes, so nothing is known of what it holds.
    pub fn is_in_a_build(&self, frame: &Frame) -> bool {
        let folder = frame.folder.as_ref();
        folder.is_some_and(|folder| !self.files.repo.is_folder(folder))
    }
}
