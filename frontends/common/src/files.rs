//! Reading text as people save it, and writes that a crash cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::unix;

const PRIVATE: u32 = 0o600;

/// Replaces a file in one step. A new file is private; an old one keeps its mode and, if we may,
/// its owner.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_with_mode(path, contents, PRIVATE)
}

/// As [`replace`], for a document of the user's. A new file has the mode that the umask gives.
pub fn replace_document(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_with_mode(path, contents, 0o666)
}

fn replace_with_mode(path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
    let path = target(path)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".axiom-")
        .permissions(unix::permissions(mode))
        .tempfile_in(folder_of(&path))?;
    fill(draft.as_file_mut(), &path, contents)?;
    draft.persist(&path)?;
    sync_folder_of(&path)
}

/// The file that a write to `path` replaces. A link must stay a link.
pub fn target(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// Writes the new file `draft` as [`replace`] would write `target`, for the caller to rename.
pub fn draft(target: &Path, draft: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = unix::options_with_mode(PRIVATE)
        .write(true)
        .create_new(true)
        .open(draft)?;
    fill(&mut file, target, contents)
}

fn fill(draft: &mut File, target: &Path, contents: &[u8]) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        draft.set_permissions(old.permissions())?;
        let _ = unix::copy_owner(&old, draft);
    }
    draft.write_all(contents)?;
    draft.sync_all()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("/"))
}

/// Makes the renaming of a file last through a crash.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    File::open(folder_of(path))?.sync_all()
}

/// The text of a file, if it is UTF-8 or UTF-16. Windows tools write a byte order mark, and
/// PowerShell writes UTF-16.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
}
