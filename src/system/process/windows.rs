//! Job objects and pipes on Windows.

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

use super::received::{READ_SIZE, Received};

/// A job object, whose processes die when its only handle closes.
pub(crate) struct ProcessGroup {
    pub engine: Child,
    job: OwnedHandle,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        // SAFETY: both arguments may be null, and the result is null or a handle that we own.
        let job = unsafe { HandleOrNull::from_raw_handle(jobs::CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        // In a group of its own, the engine does not get the referee's Ctrl-C.
        let group = ProcessGroup { engine: command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?, job };
        let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (job, class) = (group.job.as_raw_handle(), jobs::JobObjectExtendedLimitInformation);
        // SAFETY: the handles are open, and the pointer and size are those of `limits`.
        // Joining fails if the engine has exited already, which the first read will show.
        unsafe {
            jobs::SetInformationJobObject(
                job,
                class,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            );
            jobs::AssignProcessToJobObject(job, group.engine.as_raw_handle());
        }
        Ok(group)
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

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // An error means that it is gone already.
        let _ = self.engine.kill().and_then(|()| self.engine.wait());
    }
}

/// Anonymous pipes have no timeouts here, so a thread serves each until the engine dies.
pub(crate) struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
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
        Ok(Pipes { input: Some(input), output })
    }

    /// Fails with `WouldBlock` if the engine has left a whole queue unread.
    pub fn send(&mut self, lines: &str) -> io::Result<()> {
        let input = self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?;
        input.try_send(lines.into()).map_err(|error| match error {
            TrySendError::Full(_) => ErrorKind::WouldBlock.into(),
            TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
        })
    }

    pub fn close_input(&mut self) {
        self.input = None;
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
