//! File operations below a root that never follow a link, since a command may have planted one.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use crate::parse::path;
use crate::scanner::MAX_FILE_BYTES;
use crate::sys::files::is_executable;

/// Caches such as `.pyc` know a file by its size and its time in whole seconds, so no two versions may share a second.
pub fn mark_newer(place: &Path, before: &fs::Metadata) -> io::Result<()> {
    let seconds = before
        .modified()?
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs());
    let next_second = UNIX_EPOCH + Duration::from_secs(seconds + 1);
    fs::File::options()
        .write(true)
        .open(place)?
        .set_modified(next_second.max(SystemTime::now()))
}

/// `None` if it is absent, or lies behind a link.
pub fn metadata(root: &Path, path: &str) -> Option<fs::Metadata> {
    let is_folder = |folder: &str| {
        root.join(folder)
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir())
    };
    path::ancestors(path::parent(path))
        .all(is_folder)
        .then(|| root.join(path).symlink_metadata().ok())?
}

/// A file's bytes, or where a link points.
pub fn content(root: &Path, path: &str, most: usize) -> Option<Vec<u8>> {
    let found = metadata(root, path)?;
    if found.is_symlink() {
        return Some(
            root.join(path)
                .read_link()
                .ok()?
                .into_os_string()
                .into_encoded_bytes(),
        );
    }
    (found.is_file() && found.len() <= most as u64).then(|| fs::read(root.join(path)).ok())?
}

pub fn text(root: &Path, path: &str) -> Option<String> {
    String::from_utf8(content(root, path, MAX_FILE_BYTES)?)
        .ok()
        .filter(|text| !text.contains('\0'))
}

/// Makes each folder of the path a real folder, replacing any link or file in the way.
pub fn make_folders(root: &Path, folder: &str) -> io::Result<()> {
    let mut place = root.to_owned();
    for name in std::iter::once("").chain(folder.split('/')) {
        if name == ".." {
            return Err(io::ErrorKind::InvalidInput.into());
        } else if !name.is_empty() {
            place.push(name);
        }
        if !place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            remove(&place)?;
            fs::create_dir(&place)?;
        }
    }
    Ok(())
}

/// Makes room for a file, and says where.
pub fn clear(root: &Path, path: &str) -> io::Result<PathBuf> {
    let path = path.trim_end_matches('/');
    if matches!(path::name(path), "" | "." | "..") || path.starts_with('/') {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    make_folders(root, path::parent(path))?;
    let place = root.join(path);
    remove(&place).map(|()| place)
}

/// False if there is no file or link to copy.
pub fn copy(from: &Path, to: &Path, path: &str) -> io::Result<bool> {
    let Some(found) = metadata(from, path).filter(|found| found.is_file() || found.is_symlink())
    else {
        return Ok(false);
    };
    let (source, target) = (from.join(path), clear(to, path)?);
    #[cfg(unix)]
    if found.is_symlink() {
        return std::os::unix::fs::symlink(source.read_link()?, target).map(|()| true);
    }
    io::copy(
        &mut fs::File::open(source)?,
        &mut fs::File::create_new(&target)?,
    )?;
    set_mode(&target, if is_executable(&found) { 0o755 } else { 0o644 }).map(|()| true)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn set_mode(place: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(place, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    Ok(())
}

/// Removes whatever is there, read-only folders too, such as those of Go's module cache.
pub fn remove(place: &Path) -> io::Result<()> {
    match place.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(place).or_else(|_| {
            unlock(place);
            fs::remove_dir_all(place)
        }),
        Ok(_) => fs::remove_file(place),
        Err(_) => Ok(()),
    }
}

fn unlock(folder: &Path) {
    set_mode(folder, 0o700).ok();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .for_each(|entry| unlock(&entry.path()));
}
