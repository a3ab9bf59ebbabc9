//! The findings of `pentad check` for a terminal: a line for each check, and then each fault in full.

use crate::arena::check::{Fault, Finding, Group, Status};

/// `is_complete` says whether every check was asked for.
pub(super) fn lines(
    engine: &str,
    about: Option<&str>,
    findings: &[Finding],
    is_complete: bool,
) -> Vec<String> {
    let mut lines = vec![about.map_or(engine.to_owned(), |about| format!("{engine}: {about}"))];
    for group in findings.chunk_by(|one, next| one.group == next.group) {
        lines.extend([String::new(), heading(group[0].group).to_owned()]);
        lines.extend(group.iter().map(summary));
    }
    // Failures come last, where the eye lands.
    for status in [Status::Warned, Status::Failed] {
        for finding in findings.iter().filter(|finding| finding.status == status && finding.fault.is_some()) {
            lines.extend([String::new(), format!("{} {}: {}", mark(status), finding.name, finding.title)]);
            lines.extend(finding.fault.iter().flat_map(|fault| details(fault, finding.group)));
            if finding.name == "start" && finding.fault.iter().any(|fault| fault.found.starts_with("\"ERROR"))
            {
                lines
                    .push("  The protocol demands 20x20, but --size 15 checks the rest on 15x15.".to_owned());
            }
        }
    }
    lines.extend([String::new(), verdict(engine, findings, is_complete)]);
    lines
}

fn heading(group: Group) -> &'static str {
    match group {
        Group::Entry => "What Gomocup asks of an entry",
        Group::Protocol => "What the protocol demands",
        Group::Rules => "Rules, which it must play only if it claims them",
        Group::Advice => "Advice",
        Group::Optional => "Optional",
        Group::Pentad => "Pentad's own extensions",
        Group::Transcripts => "Transcripts",
    }
}

fn mark(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Failed => "FAIL",
        Status::Warned => "warn",
        Status::Unsupported => "no",
        Status::Skipped => "skip",
    }
}

fn summary(finding: &Finding) -> String {
    let Finding { name, title, status, .. } = finding;
    let lack = finding.fault.as_ref().filter(|_| *status == Status::Unsupported);
    let note = finding.note.clone().or(lack.map(|fault| match fault.found.starts_with('"') {
        // The engine's own words explain themselves.
        true => format!("got {}", fault.found),
        false => format!("got {}; expected {}", fault.found, fault.expected),
    }));
    let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
    format!("  {:4}  {name:13}  {title}{note}", mark(*status))
}

fn details(fault: &Fault, group: Group) -> Vec<String> {
    let mut lines: Vec<_> = fault.exchange.iter().map(|line| format!("    {line}")).collect();
    lines.extend([
        format!("  Expected:      {}", fault.expected),
        format!("  Got:           {}", fault.found),
    ]);
    if group != Group::Transcripts {
        let managers =
            if fault.forfeits.is_empty() { "no manager".to_owned() } else { fault.forfeits.join(", ") };
        lines.push(format!("  Forfeit under: {managers}"));
    }
    lines.push(format!("  Likely cause:  {}", fault.cause));
    lines
}

fn verdict(engine: &str, findings: &[Finding], is_complete: bool) -> String {
    let count = |status| findings.iter().filter(|finding| finding.status == status).count();
    let words = [
        (Status::Passed, "passed"),
        (Status::Failed, "failed"),
        (Status::Warned, "against advice"),
        (Status::Unsupported, "not supported"),
        (Status::Skipped, "skipped"),
    ];
    let counts = words.into_iter().filter(|&(status, _)| count(status) > 0);
    let counts: Vec<_> = counts.map(|(status, word)| format!("{} {word}", count(status))).collect();
    let verdict = match count(Status::Failed) {
        0 if is_complete => "conforms",
        0 => "conforms as far as it was checked",
        _ => "does not conform",
    };
    format!("{engine} {verdict}: {}.", counts.join(", "))
}
