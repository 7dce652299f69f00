//! File operations that differ by system, or must survive a crash.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use super::interrupts::catch_interrupts;

/// Where a process finds its own open files by number.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

/// A crash leaves the old file whole, and its owner, permissions and links are kept.
/// A stream, such as `-` or `/dev/stdout`, is added to, even where the shell has sent it to a file.
pub fn write_atomically(target: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(mut stream) = open_stream(target)? {
        return stream.write_all(bytes).and_then(|()| stream.flush());
    }
    // Ctrl-C must not leave a draft behind, so the write is finished first.
    catch_interrupts();
    let existing = target.metadata().ok();
    if existing.is_none() && target.is_symlink() {
        return std::fs::write(target, bytes);
    }
    let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
    let folder = target
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.tempfile_in(folder)?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        if !take_identity(draft.as_file(), &existing) {
            // The draft has shown that there is room, and removing it frees that room.
            draft.close()?;
            return std::fs::write(&target, bytes);
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

/// `None` for a file that may be replaced.
fn open_stream(target: &Path) -> io::Result<Option<Box<dyn Write>>> {
    match target.to_str() {
        Some("-" | "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1") => {
            return Ok(Some(Box::new(io::stdout())));
        }
        Some("/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2") => {
            return Ok(Some(Box::new(io::stderr())));
        }
        _ => {}
    }
    let is_descriptor = DESCRIPTOR_FOLDERS
        .iter()
        .any(|folder| target.starts_with(folder));
    if is_descriptor || target.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(Some(Box::new(File::options().append(true).open(target)?)));
    }
    Ok(None)
}

/// Gives `draft` the owner of `existing`. False if it cannot take its place: the owner is not ours to give, or it has other names.
#[cfg(unix)]
fn take_identity(draft: &File, existing: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    existing.nlink() == 1 && fchown(draft, Some(existing.uid()), Some(existing.gid())).is_ok()
}

#[cfg(not(unix))]
fn take_identity(_: &File, _: &Metadata) -> bool {
    true
}

#[cfg(unix)]
pub fn is_executable(file: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    true
}
