//! Reading text as people save it, and writes that a crash cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

/// Replaces a file in one step. A new file is private; an old one keeps its mode and, if we may,
/// its owner.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A link must stay a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("/"));

    let mut draft = tempfile::Builder::new()
        .prefix(".axiom-")
        .tempfile_in(folder)?;
    draft.write_all(contents)?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
    }

    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    File::open(folder)?.sync_all()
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
