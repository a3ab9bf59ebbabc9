//! What a report says, whatever form it is given.

use itertools::Itertools;

use super::table::Table;
use super::{Colours, EngineReport, OpeningReport, PairingReport, Report, Results};
use crate::records::text::{excerpt, printable};
use crate::report::counted;
use crate::statistics::{Hypotheses, Sprt, Verdict};

pub(super) const CROSSTABLE_KEY: &str =
    "A numbered column gives the wins, losses and draws against the engine of that rank.";

/// Its texts hold no control codes.
pub(super) enum Section {
    Lines(Vec<String>),
    /// A heading and its items.
    List(&'static str, Vec<String>),
    Table(&'static str, Table),
    /// The standings, and after them a column for each opponent in the same order.
    Crosstable(Table),
}

/// The sections for a terminal.
pub(super) fn brief(report: &Report) -> Vec<Section> {
    let mut sections = vec![lines([summary(report)].into_iter().chain(repeats(report)))];
    match &report.pairings[..] {
        [] => {}
        [pairing] if report.engines.len() == 2 => {
            sections.push(duel(pairing));
            sections.extend(report.anchor.as_ref().map(|_| Section::Crosstable(crosstable(report))));
        }
        pairings => sections.extend([
            Section::Crosstable(crosstable(report)),
            Section::Table("Pairings", table_of(pairings)),
        ]),
    }
    if !report.pairings.is_empty() {
        sections.extend(scale(report));
        sections.push(Section::Table("By colour", by_colour(report)));
        sections.extend(idle_openings(report));
    }
    sections.extend(report.sprt.as_ref().map(|sprt| lines([test_line(sprt)])));
    sections.push(Section::List("Forfeits", report.engines.iter().flat_map(forfeits).collect()));
    let strays: Vec<_> = report.engines.iter().filter_map(stray_lines).collect();
    sections.extend((!strays.is_empty()).then_some(Section::List("Stray lines", strays)));
    sections
}

/// The sections for readers who did not run the match: also when it was played, and by whom.
pub(super) fn full(report: &Report) -> Vec<Section> {
    let mut sections = brief(report);
    if let (Some([first, last]), Some(Section::Lines(opening))) = (&report.dates, sections.first_mut()) {
        let days = if first == last { format!("on {first}") } else { format!("from {first} to {last}") };
        opening.insert(1, printable(&format!("Played {days}")));
    }
    if report.engines.len() == 2 && !report.pairings.is_empty() && report.anchor.is_none() {
        sections.insert(2, Section::Crosstable(crosstable(report)));
    }
    if report.engines.iter().any(|engine| engine.about.is_some() || !engine.limits.is_empty()) {
        let mut table = Table::new(3, &["Engine", "Limits", "About"]);
        for EngineReport { name, limits, about, .. } in report.ranking() {
            table.add([name.clone(), limits.clone(), about.clone().unwrap_or_default()]);
        }
        sections.push(Section::Table("Engines", table));
    }
    sections.extend(by_opening(report));
    sections
}

pub(crate) fn usual_title(report: &Report) -> String {
    match &report.engines[..] {
        [first, second] => format!("{} against {}", first.name, second.name),
        engines => format!("A tournament of {} engines", engines.len()),
    }
}

fn lines(lines: impl IntoIterator<Item = String>) -> Section {
    Section::Lines(lines.into_iter().map(|line| printable(&line)).collect())
}

fn summary(report: &Report) -> String {
    let board = report.board.map_or("mixed games".to_owned(), |board| board.to_string());
    let decided = report.sprt.as_ref().is_some_and(|sprt| sprt.verdict.is_some());
    let mut summary = match report.games < report.scheduled && !decided {
        true => format!("{board}: {} of {}", report.games, counted(report.scheduled, "game")),
        false => format!("{board}: {}", counted(report.games, "game")),
    };
    if report.duplicates > 0 {
        summary += &format!(" (duplicates left out: {})", report.duplicates);
    }
    summary
}

fn repeats(report: &Report) -> Option<String> {
    let (repeats, distinct) = (report.repeats, report.games - report.repeats);
    let effect = if report.sprt.is_some() {
        "narrow no interval, and the test skips their pairs"
    } else {
        "narrow no interval"
    };
    (repeats > 0).then(|| {
        format!("Distinct games: {distinct}, repeated: {repeats}. Repeats count in the score, but {effect}.")
    })
}

pub(super) fn elo(value: f64) -> String {
    // Adding zero turns -0 into 0.
    if value.is_nan() { "?".to_owned() } else { format!("{:+.1}", (value * 10.0).round() / 10.0 + 0.0) }
}

pub(super) fn interval(low: f64, high: f64) -> String {
    if low.is_nan() { "?".to_owned() } else { format!("{} to {}", elo(low), elo(high)) }
}

pub(super) fn percentage(results: Results) -> String {
    format!("{:.1}%", 100.0 * results.points() / results.games().max(1) as f64)
}

fn duel(pairing: &PairingReport) -> Section {
    let PairingReport { first, second, results, pentanomial, .. } = pairing;
    let Results { wins, losses, draws } = results;
    let pairs = pentanomial.0.map(|count| count.to_string()).join(", ");
    // Only other managers' games give an Elo without a pair.
    let has_pairs = pentanomial.pairs() > 0 || pairing.elo.is_nan();
    let all = [
        Some(format!("{first} against {second}")),
        Some(format!("Wins {wins}, losses {losses}, draws {draws}: {}", percentage(*results))),
        has_pairs.then(|| format!("Pairs scoring 0, 0.5, 1, 1.5, 2: {pairs}")),
        Some(format!("Elo {} (95%: {})", elo(pairing.elo), interval(pairing.elo_low, pairing.elo_high))),
    ];
    lines(all.into_iter().flatten())
}

/// The engines by rating.
pub(super) fn standings(report: &Report) -> Table {
    let mut table = Table::new(1, &["Engine", "Rating", "95%", "Games", "Score"]);
    for (rank, engine) in (1..).zip(report.ranking()) {
        table.add([
            format!("{rank}. {}", engine.name),
            elo(engine.rating),
            interval(engine.rating_low, engine.rating_high),
            engine.results.games().to_string(),
            percentage(engine.results),
        ]);
    }
    table
}

/// The standings, with each engine's wins, losses and draws against every other.
fn crosstable(report: &Report) -> Table {
    let (mut table, ranking, meetings) = (standings(report), report.ranking(), report.meetings());
    table.rows[0].extend((1..=ranking.len()).map(|rank| rank.to_string()));
    for (row, engine) in table.rows[1..].iter_mut().zip(&ranking) {
        row.extend(ranking.iter().map(|opponent| match meetings.get(&(&engine.name, &opponent.name)) {
            Some(Results { wins, losses, draws }) => format!("{wins}-{losses}-{draws}"),
            None => ".".to_owned(),
        }));
    }
    table
}

fn table_of(pairings: &[PairingReport]) -> Table {
    let mut table = Table::new(1, &["Pairing", "Wins", "Losses", "Draws", "Elo", "95%"]);
    for pairing @ PairingReport { first, second, results, .. } in pairings {
        let counts = [results.wins, results.losses, results.draws].map(|count| count.to_string());
        let elos = [elo(pairing.elo), interval(pairing.elo_low, pairing.elo_high)];
        table.add([format!("{first} against {second}")].into_iter().chain(counts).chain(elos));
    }
    table
}

/// What the ratings are measured from, if that is not the mean of all.
fn scale(report: &Report) -> Option<Section> {
    let anchor =
        report.anchor.as_ref().map(|name| format!("Ratings and their intervals are measured from {name}."));
    let groups = report.groups.iter().map(|group| group.join(", ")).join("; ");
    let apart = (report.groups.len() > 1).then(|| {
        format!("No chain of games connects these groups, so they have no common rating: {groups}.")
    });
    (anchor.is_some() || apart.is_some()).then(|| lines(anchor.into_iter().chain(apart)))
}

fn by_colour(report: &Report) -> Table {
    let mut table = Table::new(1, &["Engine", "As black", "Score", "As white", "Score"]);
    let mut add = |name: &str, sides: [Results; 2]| {
        let cells = sides.map(|it| [format!("{}-{}-{}", it.wins, it.losses, it.draws), percentage(it)]);
        table.add([name.to_owned()].into_iter().chain(cells.into_iter().flatten()));
    };
    report.ranking().into_iter().for_each(|engine| add(&engine.name, [engine.as_black, engine.as_white]));
    add("All", [report.colours.for_black(), report.colours.for_black().reversed()]);
    table
}

fn idle_openings(report: &Report) -> Option<Section> {
    const MOST_NAMED: usize = 5;
    let idle = report.openings.iter().filter(|opening| opening.decides_nothing).collect_vec();
    let named = idle.iter().take(MOST_NAMED).map(|opening| &opening.moves).join(", ");
    let more = if idle.len() > MOST_NAMED { ", and more" } else { "" };
    let (count, all) = (idle.len(), report.openings.len());
    (count > 0).then(|| lines([format!("Openings that decide nothing: {count} of {all} ({named}{more})")]))
}

pub(super) fn by_opening(report: &Report) -> Option<Section> {
    let mut table = Table::new(2, &["Opening", "Decides", "Black won", "White won", "Drawn"]);
    for OpeningReport { moves, colours: Colours { black, white, draws }, decides_nothing } in &report.openings
    {
        let words = [moves.clone(), if *decides_nothing { "nothing" } else { "" }.to_owned()];
        table.add(words.into_iter().chain([black, white, draws].map(u64::to_string)));
    }
    (!report.openings.is_empty()).then_some(Section::Table("By opening", table))
}

fn test_line(sprt: &Sprt) -> String {
    let Sprt { hypotheses: Hypotheses { elo0, elo1, .. }, llr, lower, upper, .. } = sprt;
    let verdict = match sprt.verdict {
        Some(Verdict::H0) => "H0 accepted",
        Some(Verdict::H1) => "H1 accepted",
        None => "undecided",
    };
    let test = format!("SPRT of Elo {elo0} (H0) against {elo1} (H1)");
    format!("{test}: {verdict} at pair {}, LLR {llr:.2} ({lower:.2} to {upper:.2})", sprt.pairs())
}

fn forfeits(engine: &EngineReport) -> impl Iterator<Item = String> {
    engine.forfeits.iter().filter_map(|(cause, forfeits)| {
        let (game, reason) = forfeits.first.as_ref()?;
        let (name, count) = (&engine.name, forfeits.count);
        Some(printable(&format!("{name}: {count} by {cause} (in game {game} it {reason})")))
    })
}

fn stray_lines(engine: &EngineReport) -> Option<String> {
    let ((game, line), count) = (engine.stray_lines.first.as_ref()?, engine.stray_lines.count);
    Some(printable(&format!("{}: {count} (the first, in game {game}, was {})", engine.name, excerpt(line))))
}
