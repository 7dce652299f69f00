//! What could not be judged, and why.

use super::repo::Repo;
use crate::model::{Label, Skipped, Text};
use crate::parse::data::SyntaxError;

/// How many of something are read, and what they are called. docs/limits.md lists them.
pub type Limit = (usize, Label);

impl Repo {
    /// Notes something that could not be judged.
    pub fn skip(&self, path: &str, reason: Text) {
        let path = if path.is_empty() { "." } else { path };
        if let Ok(mut skipped) = self.skipped.lock() {
            skipped.insert(Skipped {
                path: path.to_owned(),
                reason,
            });
        }
    }

    pub fn skip_unparsed(&self, path: &str, SyntaxError { line, cause }: &SyntaxError) {
        self.skip(
            path,
            msg!(
                "it cannot be parsed at line {line}: {cause}",
                "第 {line} 行无法解析：{cause}"
            ),
        );
    }

    /// Whether another of `things` may be read after `count` of them. If not, the file is listed as skipped.
    pub fn is_within_limit(&self, path: &str, count: usize, (most, things): Limit) -> bool {
        if count >= most {
            self.skip(
                path,
                msg!(
                    "it is past the limit of {most} {things}, so it was not judged in full",
                    "超过 {most} {things}的上限，未能完整判断",
                    things = things
                ),
            );
        }
        count < most
    }

    /// `items` as far as `limit` allows. The file is listed as skipped only if one more is asked for, and there is one.
    pub fn up_to<'a, I: IntoIterator>(
        &'a self,
        limit: Limit,
        path: &'a str,
        items: I,
    ) -> impl Iterator<Item = I::Item> + use<'a, I> {
        let counted = items.into_iter().enumerate();
        counted.map_while(move |(count, item)| {
            self.is_within_limit(path, count, limit).then_some(item)
        })
    }

    /// Whether `count` of `things` is more than is read. If so, the file is listed as skipped.
    pub fn is_past_limit(&self, path: &str, count: usize, limit: Limit) -> bool {
        !self.is_within_limit(path, count.saturating_sub(1), limit)
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        self.skipped
            .lock()
            .map(|skipped| skipped.iter().cloned().collect())
            .unwrap_or_default()
    }
}
