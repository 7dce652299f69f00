//! Why a command could not do its job, in both languages: `bail!(msg!(..))`, or `.context(msg!(..))` on another error.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::text::Text;

#[derive(Debug)]
struct Failure(Text);

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.en)
    }
}

impl std::error::Error for Failure {}

impl From<Text> for anyhow::Error {
    fn from(text: Text) -> anyhow::Error {
        anyhow::Error::new(Failure(text))
    }
}

impl Text {
    /// What another program or a library said keeps its own words.
    pub fn of_error(error: &anyhow::Error) -> Text {
        if let Some(Failure(text)) = error.downcast_ref() {
            return text.clone();
        }
        let en = format!("{error:#}");
        let zh = match error.downcast_ref().map(io::Error::kind) {
            Some(ErrorKind::NotFound) => "没有这个文件或目录",
            Some(ErrorKind::PermissionDenied) => "没有权限",
            Some(ErrorKind::IsADirectory) => "这是一个目录",
            Some(ErrorKind::StorageFull) => "磁盘已满",
            Some(ErrorKind::Interrupted) => "已中断",
            _ => &en,
        };
        let zh = zh.to_owned();
        Text { en, zh }
    }
}

/// As anyhow's trait of this name, for a `Text`.
pub trait Context<T>: Sized {
    fn with_context(self, text: impl FnOnce() -> Text) -> anyhow::Result<T>;

    fn context(self, text: Text) -> anyhow::Result<T> {
        self.with_context(|| text)
    }
}

impl<T> Context<T> for Option<T> {
    fn with_context(self, text: impl FnOnce() -> Text) -> anyhow::Result<T> {
        self.ok_or_else(|| text().into())
    }
}

impl<T, E: Into<anyhow::Error>> Context<T> for Result<T, E> {
    fn with_context(self, text: impl FnOnce() -> Text) -> anyhow::Result<T> {
        self.map_err(|error| {
            let (text, cause) = (text(), Text::of_error(&error.into()));
            msg!(
                "{text}: {cause}",
                "{text}：{cause}",
                text = text,
                cause = cause
            )
            .into()
        })
    }
}

pub fn cannot_open(file: impl AsRef<Path>) -> Text {
    let file = file.as_ref().display();
    msg!("cannot open {file}", "无法打开 {file}")
}

pub fn cannot_read(file: impl AsRef<Path>) -> Text {
    let file = file.as_ref().display();
    msg!("cannot read {file}", "无法读取 {file}")
}

pub fn cannot_write(file: impl AsRef<Path>) -> Text {
    let file = file.as_ref().display();
    msg!("cannot write {file}", "无法写入 {file}")
}
