//! All that the referee needs from the operating system.
//!
//! - A `Family` is an engine and whatever it starts. All of them die when it is dropped, and when the
//!   referee dies, even by a signal that cannot be caught.
//! - `Pipes` never block for longer than they are told to.

#[cfg(unix)]
pub(super) use unix::{Family, Pipes};
#[cfg(windows)]
pub(super) use windows::{Family, Pipes};

/// What came of waiting for output.
#[derive(PartialEq, Eq)]
pub(super) enum Received {
    Bytes,
    Nothing,
    Closed,
}

const READ_SIZE: usize = 16 << 10;

#[cfg(unix)]
mod unix {
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
    use std::time::Duration;

    use super::{READ_SIZE, Received};

    /// A process group, led by a keeper that kills it once its pipe from the referee closes.
    pub struct Family {
        pub engine: Child,
        keeper: Option<Child>,
    }

    impl Family {
        pub fn spawn(command: &mut Command) -> io::Result<Family> {
            let mut keeper = Command::new("/bin/sh");
            keeper.args(["-c", "read -r _; kill -s KILL 0"]).process_group(0);
            keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            // Where there is no shell, the engine leads the group itself.
            let keeper = keeper.spawn().ok();
            match command.process_group(keeper.as_ref().map_or(0, |keeper| keeper.id() as i32)).spawn() {
                Ok(engine) => Ok(Family { engine, keeper }),
                Err(error) => {
                    keeper.map(|mut keeper| keeper.wait());
                    Err(error)
                }
            }
        }

        /// The bytes of memory in use, where the system tells.
        pub fn memory(&self) -> Option<u64> {
            memory(self.engine.id())
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let group = self.keeper.as_ref().unwrap_or(&self.engine).id();
            // SAFETY: takes no pointers. The group is ours, and its keeper has not been reaped.
            unsafe { libc::killpg(group as libc::pid_t, libc::SIGKILL) };
            for child in self.keeper.iter_mut().chain([&mut self.engine]) {
                // The engine may have left the group. An error means that it is gone already.
                let _ = child.kill().and_then(|()| child.wait());
            }
        }
    }

    /// Private resident memory of a process and its descendants, much as Gomocup's judge counts it.
    #[cfg(not(target_os = "macos"))]
    fn memory(process: u32) -> Option<u64> {
        let numbers = |file: &str| -> Option<Vec<u64>> {
            let text = std::fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
            text.split_whitespace().map(|word| word.parse().ok()).collect()
        };
        let [_, resident, shared, ..] = numbers("statm")?[..] else { return None };
        // SAFETY: takes no pointers.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        let children = numbers(&format!("task/{process}/children")).unwrap_or_default();
        let theirs: u64 = children.into_iter().filter_map(|child| memory(child as u32)).sum();
        Some(resident.saturating_sub(shared) * page_size + theirs)
    }

    #[cfg(target_os = "macos")]
    fn memory(process: u32) -> Option<u64> {
        let mut usage = std::mem::MaybeUninit::<libc::rusage_info_v0>::uninit();
        // SAFETY: the buffer has the type that the flavour names, and is read only once it is filled.
        unsafe {
            let status =
                libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
            (status == 0).then(|| usage.assume_init().ri_phys_footprint)
        }
    }

    pub struct Pipes {
        input: ChildStdin,
        output: ChildStdout,
        buffer: Vec<u8>,
    }

    impl Pipes {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Pipes> {
            // SAFETY: takes no pointers, and `input` keeps the descriptor open.
            if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(Pipes { input, output, buffer: vec![0; READ_SIZE] })
        }

        /// Fails with `WouldBlock` if the engine has left a whole pipeful unread.
        pub fn send(&mut self, lines: &str) -> io::Result<()> {
            self.input.write_all(lines.as_bytes())
        }

        pub fn receive(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Received {
            let mut watched = libc::pollfd { fd: self.output.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: the pointer is to one live `pollfd`, as the count says.
            if unsafe { libc::poll(&mut watched, 1, timeout.as_micros().div_ceil(1000) as i32) } <= 0 {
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
}

#[cfg(windows)]
mod windows {
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, ChildStdin, ChildStdout, Command};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
    use std::time::Duration;
    use std::{ptr, thread};

    use windows_sys::Win32::System::JobObjects as jobs;
    use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

    use super::{READ_SIZE, Received};

    /// A job object, whose processes die when its only handle closes.
    pub struct Family {
        pub engine: Child,
        job: OwnedHandle,
    }

    impl Family {
        pub fn spawn(command: &mut Command) -> io::Result<Family> {
            // SAFETY: both arguments may be null, and the result is null or a handle that we own.
            let job =
                unsafe { HandleOrNull::from_raw_handle(jobs::CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            // In a group of its own, the engine does not get the referee's Ctrl-C.
            let family = Family { engine: command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?, job };
            let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            limits.BasicLimitInformation.LimitFlags =
                jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
            let (job, class) = (family.job.as_raw_handle(), jobs::JobObjectExtendedLimitInformation);
            // SAFETY: the handles are open, and the pointer and size are those of `limits`.
            // Joining fails if the engine has exited already, which the first read will show.
            unsafe {
                jobs::SetInformationJobObject(
                    job,
                    class,
                    (&raw const limits).cast(),
                    size_of_val(&limits) as u32,
                );
                jobs::AssignProcessToJobObject(job, family.engine.as_raw_handle());
            }
            Ok(family)
        }

        /// The peak working set in bytes, as Piskvork counts it.
        pub fn memory(&self) -> Option<u64> {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the handle is open, and the pointer and size are those of `counters`.
            let known = unsafe { K32GetProcessMemoryInfo(self.engine.as_raw_handle(), &mut counters, size) };
            (known != 0).then_some(counters.PeakWorkingSetSize as u64)
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            // An error means that it is gone already.
            let _ = self.engine.kill().and_then(|()| self.engine.wait());
        }
    }

    /// Anonymous pipes have no timeouts here, so a thread serves each until the engine dies.
    pub struct Pipes {
        input: SyncSender<Vec<u8>>,
        output: Receiver<Vec<u8>>,
    }

    impl Pipes {
        pub fn new(mut stdin: ChildStdin, mut stdout: ChildStdout) -> io::Result<Pipes> {
            const QUEUE: usize = 64;
            let (input, requests) = mpsc::sync_channel::<Vec<u8>>(QUEUE);
            let (replies, output) = mpsc::sync_channel(QUEUE);
            thread::Builder::new()
                .spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
            thread::Builder::new().spawn(move || {
                let mut buffer = vec![0; READ_SIZE];
                while let Ok(length @ 1..) = stdout.read(&mut buffer)
                    && replies.send(buffer[..length].to_vec()).is_ok()
                {}
            })?;
            Ok(Pipes { input, output })
        }

        /// Fails with `WouldBlock` if the engine has left a whole queue unread.
        pub fn send(&mut self, lines: &str) -> io::Result<()> {
            self.input.try_send(lines.replace('\n', "\r\n").into_bytes()).map_err(|error| match error {
                TrySendError::Full(_) => ErrorKind::WouldBlock.into(),
                TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
            })
        }

        pub fn receive(&mut self, bytes: &mut Vec<u8>, timeout: Duration) -> Received {
            match self.output.recv_timeout(timeout) {
                Ok(chunk) => {
                    bytes.extend(chunk);
                    Received::Bytes
                }
                Err(RecvTimeoutError::Timeout) => Received::Nothing,
                Err(RecvTimeoutError::Disconnected) => Received::Closed,
            }
        }
    }
}
