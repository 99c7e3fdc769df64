//! Every call that is specific to Unix, so that a port to another system starts and ends here.

use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::num::NonZeroU32;
use std::os::fd::AsFd;
use std::os::unix::fs::{
    DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown,
};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

// Files

/// The permissions that have these mode bits.
pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

/// Options under which a new file gets these mode bits, less the umask.
pub fn options_with_mode(mode: u32) -> OpenOptions {
    let mut options = File::options();
    options.mode(mode);
    options
}

/// Creates a folder, and those above it, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Whether only its owner has any access to a file.
pub fn is_private(file: &Metadata) -> bool {
    file.mode() & 0o077 == 0
}

/// Gives `file` the owner and the group of `model`.
pub fn copy_owner(model: &Metadata, file: &File) -> io::Result<()> {
    fchown(file, Some(model.uid()), Some(model.gid()))
}

/// Fills `bytes` from `offset`, and leaves the position of the file where it is.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// A second handle on a pipe or a standard stream.
pub fn duplicate(stream: &impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

// Processes

/// The id of the parent process, which changes when the parent ends.
pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

/// Whether there is a process with this id.
#[allow(unsafe_code)]
pub fn is_running(process_id: NonZeroU32) -> bool {
    let Ok(id) = libc::pid_t::try_from(process_id.get()) else {
        return false;
    };
    // SAFETY: the signal 0 is never sent, and the id is that of one process.
    let is_ours = unsafe { libc::kill(id, 0) } == 0;
    is_ours || io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH)
}

/// A command in a process group of its own, so that Ctrl-C in a terminal reaches only its parent.
pub fn detached_command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.process_group(0);
    command
}

/// Ends the process of a [`detached_command`], and all that it has started.
#[allow(unsafe_code)]
pub fn kill_group(leader: &Child) {
    if let Some(id) = leader.id().and_then(|id| libc::pid_t::try_from(id).ok()) {
        // SAFETY: it takes no pointer. The leader has not been reaped, so the id is still its own.
        unsafe { libc::killpg(id, libc::SIGKILL) };
    }
}

/// The link in `/proc` still leads to this program after an upgrade has replaced its file.
pub fn own_binary() -> PathBuf {
    std::env::current_exe()
        .ok()
        .filter(|path| path.exists())
        .unwrap_or_else(|| "/proc/self/exe".into())
}

/// What a process holds and has used.
pub struct Usage {
    pub resident_bytes: i64,
    pub mapped_bytes: i64,
    pub open_files: i64,
    pub processor_seconds: f64,
}

/// The usage of this process. Only Linux has the files that give it.
pub fn usage() -> Option<Usage> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let bytes = |key: &str| {
        let kilobytes = status.split_once(key)?.1.split_whitespace().next()?;
        Some(1024 * kilobytes.parse::<i64>().ok()?)
    };

    // User and system time are the 12th and 13th fields after the name of the program.
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace();
    let ticks = fields
        .skip(11)
        .take(2)
        .filter_map(|field| field.parse::<f64>().ok());

    Some(Usage {
        resident_bytes: bytes("VmRSS:")?,
        mapped_bytes: bytes("VmSize:")?,
        open_files: std::fs::read_dir("/proc/self/fd").ok()?.count() as i64,
        processor_seconds: ticks.sum::<f64>() / TICKS_PER_SECOND,
    })
}

// Signals

/// Listens from now on. The future ends at the first SIGTERM or SIGINT.
pub fn termination() -> io::Result<impl Future<Output = ()> + Send> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Makes `abort` write this message to standard error, and exit with 1.
#[allow(unsafe_code)]
pub fn exit_on_abort(abort_message: String) {
    static MESSAGE: OnceLock<String> = OnceLock::new();
    extern "C" fn handle(_: libc::c_int) {
        let message = MESSAGE.get().map_or("", String::as_str);
        // SAFETY: `write` and `_exit` are async-signal-safe, and `message` is never freed.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(1);
        }
    }
    MESSAGE.get_or_init(|| abort_message);
    // SAFETY: the handler has the signature that `signal` expects, and it neither allocates nor
    // locks.
    unsafe {
        libc::signal(
            libc::SIGABRT,
            handle as extern "C" fn(libc::c_int) as libc::sighandler_t,
        )
    };
}

// Memory

/// Lowers the limit on this process's data. Only Linux enforces it.
pub fn cap_memory(bytes: u64) -> io::Result<()> {
    let (soft, hard) = rlimit::Resource::DATA.get()?;
    // Other systems may refuse it.
    let _ = rlimit::Resource::DATA.set(bytes.min(soft), hard);
    Ok(())
}

/// Keeps a crash of this process from writing a core file.
pub fn forbid_core_dumps() {
    let _ = rlimit::Resource::CORE.set(0, 0);
}

/// By default glibc grows a thread's heap a page at a time, with a system call for each. Call it
/// before the thread starts.
#[allow(unsafe_code)]
pub fn grow_heap_in_large_steps() {
    // SAFETY: these only set numbers. The first turns off the adaptive threshold for mapping, so
    // the second fixes one.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}
