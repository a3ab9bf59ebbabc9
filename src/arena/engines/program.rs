//! Finds an engine's program and the files among its arguments, and tells one build of them from another.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use flate2::CrcReader;
use which::which;

/// An engine as the user names it: a path, or a command such as `python3 bot.py`.
pub(crate) struct CommandLine {
    pub program: PathBuf,
    pub args: Vec<String>,
}

impl CommandLine {
    /// A path that exists is taken literally, whatever spaces it holds.
    pub fn parse(text: &Path) -> CommandLine {
        let is_literal = text.exists() || locate(text).is_ok();
        // On Windows a backslash parts folders, and escapes nothing.
        let split = |text: &str| shlex::split(&text.replace('\\', if cfg!(windows) { r"\\" } else { r"\" }));
        match text.to_str().filter(|_| !is_literal).and_then(split).as_deref() {
            Some([program, args @ ..]) if locate(program.as_ref()).is_ok() => {
                CommandLine { program: program.into(), args: args.to_vec() }
            }
            _ => CommandLine { program: text.into(), args: Vec::new() },
        }
    }

    /// What to call the engine: after its program, or after the script that an interpreter is given.
    pub fn name(&self) -> String {
        let file_name = |path: &Path| {
            let is_exe = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
            let name = if is_exe { path.file_stem() } else { path.file_name() };
            name.unwrap_or_default().to_string_lossy().into_owned()
        };
        let program = file_name(&self.program);
        let script = self.args.iter().map(Path::new).find(|path| path.is_file());
        let name = script.filter(|_| !program.starts_with("pbrain")).map_or(program, file_name);
        name.strip_prefix("pbrain-").filter(|rest| !rest.is_empty()).unwrap_or(&name).to_owned()
    }
}

/// An engine that is ready to be started.
pub(crate) struct Program {
    /// As the user wrote it, for messages.
    path: PathBuf,
    file: PathBuf,
    /// Where it runs, unless that is where we do.
    folder: Option<PathBuf>,
    args: Vec<OsString>,
    /// The files among the arguments, by the names that they have there.
    named_files: BTreeMap<String, PathBuf>,
}

impl Program {
    /// A bare name that is no program here is looked up on PATH. `folder` is where the engine is to run.
    pub fn find(path: &Path, args: &[String], folder: Option<&Path>) -> Result<Program> {
        let cannot_start = || format!("cannot start {}", path.display());
        let (file, home) = locate(path).with_context(cannot_start)?;
        if let Some(folder) = folder {
            ensure!(folder.is_dir(), "{}: there is no folder {}", cannot_start(), folder.display());
        }
        let folder = folder.map(Path::to_owned).or(home);
        let mut program =
            Program { path: path.into(), file, folder, args: Vec::new(), named_files: BTreeMap::new() };
        args.iter().for_each(|argument| program.add_argument(argument));
        Ok(program)
    }

    /// A file that lies in our folder but not in the engine's is passed by its full path.
    fn add_argument(&mut self, argument: &str) {
        let value = argument.split_once('=').filter(|_| !Path::new(argument).is_file());
        let name = value.map_or(argument, |(_, value)| value);
        let in_its_folder = self.folder.clone().unwrap_or_default().join(name);
        // A plain word, such as `renju`, may match one of our files by chance.
        let looks_like_a_path = name.contains(['.', '/', path::MAIN_SEPARATOR]);
        let mut passed = OsString::from(argument);
        if in_its_folder.is_file() {
            self.named_files.insert(name.to_owned(), in_its_folder);
        } else if let Some(ours) = path::absolute(name).ok().filter(|it| looks_like_a_path && it.is_file()) {
            passed =
                OsString::from_iter([argument[..argument.len() - name.len()].as_ref(), ours.as_os_str()]);
            self.named_files.insert(name.to_owned(), ours);
        }
        self.args.push(passed);
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.file);
        command.args(&self.args);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The program, and the files among its arguments.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.file].into_iter().chain(self.named_files.values()).map(PathBuf::as_path)
    }

    pub fn checksum(&self) -> String {
        checksum(&self.file)
    }

    /// Those of the files among the arguments.
    pub fn file_checksums(&self) -> BTreeMap<String, String> {
        self.named_files.iter().map(|(name, path)| (name.clone(), checksum(path))).collect()
    }
}

/// The program's file, and the folder in which it would run unless that is ours.
fn locate(path: &Path) -> Result<(PathBuf, Option<PathBuf>)> {
    if let Some(file) = path::absolute(path).ok().and_then(|here| which(here).ok()) {
        // Engines look for their weights beside themselves. A virtual environment holds only an interpreter.
        let home = file.parent().filter(|folder| !folder.with_file_name("pyvenv.cfg").is_file());
        return Ok((file.clone(), home.map(Path::to_owned)));
    }
    match which(path) {
        Ok(file) => Ok((file, None)),
        Err(_) if path.is_dir() => bail!("it is a folder"),
        Err(_) if path.is_file() => {
            bail!("it is not executable; give a script with its interpreter, as in \"python3 bot.py\"")
        }
        Err(_) => bail!("there is no such file"),
    }
}

/// A file's CRC-32, or "unreadable": a program can be executable and no more.
fn checksum(path: &Path) -> String {
    let compute = || {
        let mut file = CrcReader::new(File::open(path)?);
        io::copy(&mut file, &mut io::sink()).map(|_| file.crc().sum())
    };
    compute().map_or("unreadable".to_owned(), |checksum| format!("{checksum:08x}"))
}
