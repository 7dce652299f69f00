//! File operations that differ by system, or must survive a crash.

use std::io::Write;
use std::path::Path;

/// A crash leaves the old file whole, and its permissions are kept.
/// A device or pipe, such as `/dev/stdout`, is written as it is.
pub fn write_atomically(target: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let existing = target.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return std::fs::write(target, bytes);
    }
    let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
    let folder = target
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.tempfile_in(folder)?;
    draft.write_all(bytes)?;
    existing.map_or(Ok(()), |found| {
        draft.as_file().set_permissions(found.permissions())
    })?;
    draft.as_file().sync_all()?;
    draft
        .persist(&target)
        .map(drop)
        .map_err(|failed| failed.error)
}

#[cfg(unix)]
pub fn is_executable(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &std::fs::Metadata) -> bool {
    true
}
