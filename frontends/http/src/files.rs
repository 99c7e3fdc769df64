//! Writes that a crash cannot leave half done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

/// Replaces a file in one step. A new file is private; an old one keeps its mode and, if we may, its owner.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A link must stay a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("/"));
    let mut draft = tempfile::Builder::new().prefix(".axiom-").tempfile_in(folder)?;
    draft.write_all(contents)?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    File::open(folder)?.sync_all()
}
