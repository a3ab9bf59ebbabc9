//! Process groups and pipes on Unix.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::received::{READ_SIZE, Received};

/// A process group, led by a watchdog that kills it once its pipe from the referee closes.
pub(crate) struct ProcessGroup {
    pub engine: Child,
    watchdog: Option<Child>,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "read -r _; kill -s KILL 0"]).process_group(0);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Where there is no shell, the engine leads the group itself.
        let watchdog = watchdog.spawn().ok();
        match command.process_group(watchdog.as_ref().map_or(0, |watchdog| watchdog.id() as i32)).spawn() {
            Ok(engine) => Ok(ProcessGroup { engine, watchdog }),
            Err(error) => {
                watchdog.map(|mut watchdog| watchdog.wait());
                Err(error)
            }
        }
    }

    /// The bytes of memory in use, where the system tells.
    pub fn memory(&self) -> Option<u64> {
        memory(self.engine.id())
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The id is still this group's, since the watchdog has not been reaped.
        let group = Pid::from_child(self.watchdog.as_ref().unwrap_or(&self.engine));
        let _ = kill_process_group(group, Signal::KILL);
        for child in self.watchdog.iter_mut().chain([&mut self.engine]) {
            // The engine may have left the group. An error means that it is gone already.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// The resident memory of a process and its descendants that no file backs, much as Gomocup's judge counts it.
#[cfg(not(target_os = "macos"))]
fn memory(process: u32) -> Option<u64> {
    use std::fs::{read_dir, read_to_string};

    let mut family = vec![process];
    let mut visited = 0;
    while let Some(member) = family.get(visited) {
        // Each thread lists only the children that it started itself.
        let threads = read_dir(format!("/proc/{member}/task")).into_iter().flatten().flatten();
        for children in threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()) {
            family.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
        }
        visited += 1;
    }
    let bytes = |member: u32, file: &str, keys: [&str; 2]| -> Option<u64> {
        let text = read_to_string(format!("/proc/{member}/{file}")).ok()?;
        let value = |key| text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next();
        keys.into_iter().map(|key| Some(value(key)?.parse::<u64>().ok()? << 10)).sum()
    };
    // Relatives can share pages. Proportional sizes count such a page once, but are slower to read.
    let share = |&member: &u32| {
        let proportional =
            (family.len() > 1).then(|| bytes(member, "smaps_rollup", ["Pss_Anon:", "Pss_Shmem:"]));
        proportional.flatten().or_else(|| bytes(member, "status", ["RssAnon:", "RssShmem:"]))
    };
    family.iter().filter_map(share).reduce(|total, more| total + more)
}

#[cfg(target_os = "macos")]
fn memory(process: u32) -> Option<u64> {
    let mut usage = std::mem::MaybeUninit::<libc::rusage_info_v0>::uninit();
    // SAFETY: the buffer has the type that the flavour names, and is read only once it is filled.
    unsafe {
        let status = libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
        (status == 0).then(|| usage.assume_init().ri_phys_footprint)
    }
}

pub(crate) struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
    buffer: Vec<u8>,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Pipes> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Pipes { input: Some(input), output, buffer: vec![0; READ_SIZE] })
    }

    /// Fails with `WouldBlock` if the engine has left a whole pipeful unread.
    pub fn send(&mut self, lines: &str) -> io::Result<()> {
        self.input.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(lines.as_bytes())
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn receive(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Received {
        let mut watched = [PollFd::new(&self.output, PollFlags::IN)];
        if poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) != Ok(1) {
            return Received::Nothing;
        }
        match self.output.read(&mut self.buffer) {
            Ok(length @ 1..) => {
                bytes.extend(&self.buffer[..length]);
                Received::Bytes
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Received::Nothing,
            _ => Received::Closed,
        }
    }
}
