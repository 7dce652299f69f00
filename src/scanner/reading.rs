//! A file's text, read on demand and under a size cap.

use std::io::Read;
use std::path::Path;

use super::file::{Content, File, MAX_FILE_BYTES, OnDisk};
use super::repo::Repo;
use super::{decode, role};
use crate::model::Text;
use crate::model::failure::{Context, cannot_read};
use crate::parse::data::{self, Node};
use crate::sys::git::{Mode, Unread};

fn not_text(file: &Path) -> Text {
    msg!(
        "{file} is not text",
        "{file} 不是文本",
        file = Text::path(file)
    )
}

/// As `read_text`, within the size cap, where `-` is standard input.
pub fn read_document(file: &Path) -> anyhow::Result<String> {
    const MIB: usize = MAX_FILE_BYTES >> 20;
    let unreadable = || cannot_read(file);
    let source: Box<dyn Read> = match file == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(file).with_context(unreadable)?),
    };
    let mut bytes = Vec::new();
    source
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
    anyhow::ensure!(
        bytes.len() <= MAX_FILE_BYTES,
        msg!(
            "{file} is larger than {MIB} MiB",
            "{file} 超过 {MIB} MiB",
            file = Text::path(file)
        )
    );
    let text = decode::decode(&bytes).with_context(|| not_text(file))?;
    Ok(text.into_owned())
}

/// The text of a file that the user named, wherever it is.
pub fn read_text(file: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(file).with_context(|| cannot_read(file))?;
    let text = decode::decode(&bytes).with_context(|| not_text(file))?;
    Ok(text.into_owned())
}

/// The error is the reason to report; there is none for a file that was simply deleted.
pub(super) fn read_capped(place: &Path, buffer: &mut Vec<u8>) -> Result<OnDisk, Option<Text>> {
    let failed = |error: std::io::Error| {
        let deleted = error.kind() == std::io::ErrorKind::NotFound
            && !place.to_string_lossy().contains('\u{FFFD}');
        (!deleted).then(|| msg!("it cannot be read: {error}", "无法读取：{error}"))
    };
    let mut options = std::fs::File::options();
    // A pipe would block the open, and a link could lead out of the repository.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOFOLLOW,
    );
    let file = options.read(true).open(place).map_err(failed)?;
    let found = file.metadata().map_err(failed)?;
    if !found.is_file() {
        return Err(Some(msg!("it is not a regular file", "不是普通文件")));
    }
    let Some(size) = usize::try_from(found.len())
        .ok()
        .filter(|&size| size <= MAX_FILE_BYTES)
    else {
        return Err(Some(explained(Unread::TooLarge)));
    };
    buffer.clear();
    buffer.reserve(size);
    file.take(found.len()).read_to_end(buffer).map_err(failed)?;
    Ok(OnDisk::of(&found))
}

fn explained(why: Unread) -> Text {
    let limit = MAX_FILE_BYTES >> 20;
    match why {
        Unread::TooLarge => msg!("it is larger than {limit} MiB", "文件超过 {limit} MiB"),
        Unread::Missing => msg!(
            "this partial clone has not fetched its content",
            "这是部分克隆，尚未获取它的内容"
        ),
    }
}

fn is_named_as_text(path: &str) -> bool {
    role::is_code(path) || role::is_prose(path) || path.ends_with(".json")
}

impl Repo {
    /// A file's text, following links that stay inside the repository. `None` if it is absent or unreadable.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.text_of(self.real_file(path)?)
    }

    /// For our own files, which `exclude` must not hide from us.
    pub fn text_even_if_excluded(&self, path: &str) -> Option<&str> {
        let file = self.real_file(path)?;
        file.text
            .get_or_init(|| self.read(file, &mut Vec::new(), |text| text.into()))
            .as_deref()
    }

    fn text_of<'a>(&self, file: &'a File) -> Option<&'a str> {
        (!file.excluded)
            .then(|| {
                file.text
                    .get_or_init(|| self.read(file, &mut Vec::new(), |text| text.into()))
            })?
            .as_deref()
    }

    /// A JSON, YAML or TOML file, parsed once. `None` when it is absent, or broken and now listed as skipped.
    pub fn data(&self, path: &str) -> Option<&Node> {
        let file = self.real_file(path)?;
        let text = self.text_of(file)?;
        match &**file.data.get_or_init(|| Box::new(data::parse(path, text))) {
            Ok(root) => Some(root),
            Err(error) => {
                self.skip_unparsed(path, error);
                None
            }
        }
    }

    /// Shows a file's text to `look` without keeping it, unless `look` asks for that with its second result.
    pub fn visit<T>(
        &self,
        file: &File,
        buffer: &mut Vec<u8>,
        look: impl FnOnce(&str) -> (T, bool),
    ) -> Option<T> {
        if let Some(known) = file.text.get() {
            return known.as_deref().map(|text| look(text).0);
        }
        self.read(file, buffer, |text| {
            let (result, keep) = look(text);
            if keep {
                file.text.get_or_init(|| Some(text.into()));
            }
            result
        })
    }

    /// The error is as for `read_capped`.
    pub(super) fn bytes<'a>(
        &self,
        file: &'a File,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Option<Text>> {
        match &file.content {
            Content::Memory(bytes) => return Ok(bytes),
            Content::Disk => {
                let on_disk = read_capped(&self.root.join(&file.path), buffer)?;
                file.on_disk.get_or_init(|| on_disk);
            }
            Content::Stored(id) => self
                .unpack(file, *id, buffer)
                .map_err(|why| Some(explained(why)))?,
        }
        Ok(buffer)
    }

    fn read<T>(
        &self,
        file: &File,
        buffer: &mut Vec<u8>,
        take: impl FnOnce(&str) -> T,
    ) -> Option<T> {
        if !file.is_regular() {
            return None;
        }
        let bytes = match self.bytes(file, buffer) {
            Ok(bytes) => bytes,
            Err(why) => {
                self.skip(&file.path, why?);
                return None;
            }
        };
        let text = decode::decode(bytes);
        if text.is_none() && is_named_as_text(&file.path) {
            self.skip(
                &file.path,
                msg!(
                    "it holds binary data, or UTF-16 with no byte order mark",
                    "内容是二进制数据，或没有字节序标记的 UTF-16"
                ),
            );
        }
        text.map(|text| take(&text))
    }

    /// Where a symbolic link points, as written.
    pub fn link_target(&self, file: &File) -> Option<String> {
        match &file.content {
            _ if file.mode != Mode::Symlink => None,
            Content::Memory(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            Content::Stored(id) => {
                let mut bytes = Vec::new();
                self.unpack(file, *id, &mut bytes).ok()?;
                Some(String::from_utf8_lossy(&bytes).into_owned())
            }
            Content::Disk => {
                let place = self.root.join(&file.path);
                let mut bytes = Vec::new();
                match place.read_link() {
                    Ok(target) => Some(target.to_string_lossy().into_owned()),
                    // Where links are not supported, git writes the target as text.
                    Err(_) => read_capped(&place, &mut bytes)
                        .ok()
                        .map(|_| String::from_utf8_lossy(&bytes).into_owned()),
                }
            }
        }
    }
}
