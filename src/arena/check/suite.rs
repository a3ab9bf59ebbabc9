//! Runs the checks in order.

use anyhow::{Result, bail};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::advice::ADVICE;
use super::commands::{COMMANDS, OUTPUT};
use super::definition::Check;
use super::dialogue::Dialogue;
use super::extensions::{OPTIONAL, PENTAD};
use super::finding::{Checked, Finding, Group, Status};
use super::limits::LIMITS;
use super::managers::MANAGERS;
use super::mistake::Mistake;
use super::rules::RULES;
use super::tested_engine::{Knowledge, TestedEngine};
use super::transcript::Transcript;

const BUILT_IN: [(Group, &[Check]); 8] = [
    (Group::Protocol, COMMANDS),
    (Group::Protocol, MANAGERS),
    (Group::Protocol, LIMITS),
    (Group::Protocol, OUTPUT),
    (Group::Rules, RULES),
    (Group::Advice, ADVICE),
    (Group::Optional, OPTIONAL),
    (Group::Pentad, PENTAD),
];

/// The first checks to send each kind of line. A fault in one of them may come from the line ends alone.
const FIRST_USES: [&str; 6] = ["start", "about", "board", "begin", "turn", "end"];

pub(crate) struct Suite {
    checks: Vec<(Group, Check)>,
    transcripts: Vec<Transcript>,
}

impl Suite {
    /// `only` names checks and groups. If it is empty, everything is run.
    pub fn new(only: &[String], mut transcripts: Vec<Transcript>) -> Result<Suite> {
        let with_group =
            |(group, checks): (Group, &'static [Check])| checks.iter().map(move |&it| (group, it));
        let mut checks = BUILT_IN.into_iter().flat_map(with_group).collect_vec();
        let groups = Group::iter().map(<&str>::from);
        let names = groups.chain(checks.iter().map(|(_, check)| check.name)).collect_vec();
        if let Some(stranger) = only.iter().find(|name| !names.contains(&name.as_str())) {
            bail!("there is no check {stranger:?}; the groups and checks are {}", names.join(", "));
        }
        let is_wanted = |name: &str| only.is_empty() || only.iter().any(|wanted| wanted == name);
        checks.retain(|(group, check)| is_wanted(group.into()) || is_wanted(check.name));
        transcripts.retain(|_| is_wanted(Group::Transcripts.into()));
        Ok(Suite { checks, transcripts })
    }

    pub fn len(&self) -> usize {
        self.checks.len() + self.transcripts.len()
    }

    /// Gives the findings and the engine's ABOUT. `announce` hears each check's name before it runs.
    pub fn run(
        &self,
        tested: &TestedEngine,
        announce: impl Fn(&str),
    ) -> Result<(Vec<Finding>, Option<String>)> {
        let (mut known, mut findings) = (Knowledge::default(), Vec::<Finding>::new());
        for &(group, check) in &self.checks {
            announce(check.name);
            let (name, title) = (check.name.to_owned(), check.title.to_owned());
            let mut finding =
                Finding { name, group, title, status: Status::Skipped, note: None, fault: None };
            let is_obstacle = |other: &&Finding| {
                let fault = other.fault.as_ref().filter(|_| other.status == Status::Failed);
                // After a fault that came from CRLF, the checks go on with LF.
                let mistake = fault.map(|fault| fault.mistake).filter(|&it| it != Mistake::CarriageReturn);
                mistake.is_some_and(|mistake| mistake.is_pervasive() || check.needs.contains(&&*other.name))
            };
            match findings.iter().find(is_obstacle) {
                Some(obstacle) => finding.note = Some(format!("since {} failed", obstacle.name)),
                None => run_check(check, tested, &mut known, &mut finding)?,
            }
            findings.push(finding);
        }
        for transcript in &self.transcripts {
            announce(&transcript.name);
            findings.push(run_transcript(transcript, tested)?);
        }
        Ok((findings, known.about))
    }
}

fn run_check(
    check: Check,
    tested: &TestedEngine,
    known: &mut Knowledge,
    finding: &mut Finding,
) -> Result<()> {
    let sent_lf = known.sends_lf;
    let mut attempt = |known: &mut Knowledge| -> Result<Checked> {
        let mut dialogue = Dialogue::begin(tested, known)?;
        let checked = (check.run)(&mut dialogue);
        if checked.is_ok() {
            dialogue.check_stderr();
        }
        finding.note = dialogue.note.take();
        Ok(checked)
    };
    let mut fault = attempt(known)?.err();
    known.sends_lf = sent_lf;
    if !sent_lf
        && FIRST_USES.contains(&check.name)
        && fault.as_ref().is_some_and(|it| it.mistake.is_incomprehension())
    {
        known.sends_lf = true;
        known.sends_lf = attempt(known)?.is_ok();
        fault = fault.map(|fault| if known.sends_lf { fault.due_to(Mistake::CarriageReturn) } else { fault });
    }
    let is_claimed = tested.claims.iter().any(|rule| rule.name() == check.name);
    finding.status = match finding.group {
        _ if fault.is_none() => Status::Passed,
        Group::Entry | Group::Protocol | Group::Transcripts => Status::Failed,
        Group::Rules if is_claimed => Status::Failed,
        Group::Advice => Status::Warned,
        Group::Rules | Group::Optional | Group::Pentad => Status::Unsupported,
    };
    if let Some(fault) = &mut fault {
        let is_sent = !matches!(finding.group, Group::Optional | Group::Pentad);
        let is_general = fault.mistake == Mistake::CarriageReturn;
        fault.forfeits.retain(|manager| is_general || (is_sent && check.senders.contains(manager)));
    }
    finding.fault = fault;
    Ok(())
}

/// Runs it with each kind of line end.
fn run_transcript(transcript: &Transcript, tested: &TestedEngine) -> Result<Finding> {
    let attempt = |sends_lf| -> Result<Checked> {
        Ok(transcript.run(&mut Dialogue::begin(tested, &mut Knowledge { sends_lf, ..Knowledge::default() })?))
    };
    let (mut fault, mut note) = (attempt(true)?.err(), None);
    if fault.is_none() {
        fault = attempt(false)?.err();
        note = fault.is_some().then(|| "only with CRLF line ends".to_owned());
    }
    // We cannot know which managers send what the user wrote.
    fault.iter_mut().for_each(|fault| fault.forfeits.clear());
    let status = if fault.is_some() { Status::Failed } else { Status::Passed };
    let (name, title) = (transcript.name.clone(), "gives the expected replies".to_owned());
    Ok(Finding { name, group: Group::Transcripts, title, status, note, fault })
}
