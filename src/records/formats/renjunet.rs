//! RenjuNet's database: XML with tables of rules, players and tournaments, and then the games.

use std::collections::HashMap;
use std::io::{Read, Take};

use anyhow::{Context, Result, bail, ensure};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::records::format::Warning;
use crate::records::note::Note;
use crate::records::record::{Decision, Record};
use crate::records::rule_names;
use crate::records::text::{Decoded, RECORD_LIMIT, TOO_LONG, Text, excerpt};
use crate::records::tree::NodeId;
use crate::rules::notation::{FirstRow, letters, parse_points};
use crate::rules::{Outcome, Rule, Side, Size, Variant};

const SIZE: Size = Size::square(15);
/// The most bytes that the rows of the tables may take in the file.
const TABLES_LIMIT: usize = 128 << 20;
const DEEPEST_NESTING: usize = 256;

pub(crate) fn fits(head: &str) -> bool {
    head.starts_with('<') && head.contains("<database")
}

/// An element's attributes, and in a game also the text of each child.
#[derive(Default)]
struct Fields(Vec<(String, String)>);

impl Fields {
    fn of(element: &BytesStart) -> Fields {
        let field = |attribute: quick_xml::events::attributes::Attribute| {
            (text_of(attribute.key.as_ref()), resolved(&text_of(&*attribute.value)))
        };
        Fields(element.attributes().flatten().map(field).collect())
    }

    /// Empty if it is missing.
    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|field| field.0 == name).map_or("", |field| field.1.trim())
    }
}

fn text_of(bytes: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(bytes.as_ref()).into_owned()
}

/// A reference that XML does not define, such as `&copy;`, stays as it is.
fn resolved(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

pub(crate) struct Database {
    xml: quick_xml::Reader<Take<Decoded>>,
    /// The rows of the tables, by their element's name and their id.
    rows: HashMap<(String, String), Fields>,
    bytes_in_tables: usize,
    open_elements: usize,
    has_ended: bool,
}

impl Database {
    pub fn new(text: Text) -> Database {
        let mut xml = quick_xml::Reader::from_reader(text.decoded.take(0));
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        Database { xml, rows: HashMap::new(), bytes_in_tables: 0, open_elements: 0, has_ended: false }
    }

    /// One bad game does not lose the rest: it is skipped, and counted among the warnings.
    pub fn next_game(&mut self, warnings: &mut Vec<Warning>) -> Result<Option<Record>> {
        while let Some(game) =
            self.next_fields().with_context(|| format!("byte {}", self.xml.buffer_position()))?
        {
            match self.record(&game, warnings) {
                Ok(record) => return Ok(Some(record)),
                Err(why) => Warning::skip(warnings, format!("id {}: {why:#}", excerpt(game.get("id")))),
            }
        }
        Ok(None)
    }

    /// Reads to the end of the next game, and keeps the rows of tables that it passes.
    fn next_fields(&mut self) -> Result<Option<Fields>> {
        let (mut buffer, mut game) = (Vec::new(), None::<Fields>);
        while !self.has_ended {
            if game.is_none() {
                self.xml.get_mut().set_limit(RECORD_LIMIT as u64);
            }
            buffer.clear();
            let event = self.xml.read_event_into(&mut buffer);
            ensure!(self.xml.get_ref().limit() > 0, TOO_LONG);
            let field = game.as_mut().and_then(|game| game.0.last_mut());
            match (event?, field) {
                (Event::Start(element), _) => self.start(&element, &mut game)?,
                (Event::End(element), _) => {
                    self.open_elements -= 1;
                    match text_of(element.name().as_ref()).as_str() {
                        "game" => return Ok(game),
                        name => self.has_ended = name == "database",
                    }
                }
                (Event::Eof, _) => bail!("the file ends before </database>, so it is cut short"),
                (Event::Text(text), Some(field)) => field.1 += &text_of(&*text),
                (Event::CData(text), Some(field)) => field.1 += &text_of(&*text),
                (Event::GeneralRef(name), Some(field)) => {
                    field.1 += &resolved(&format!("&{};", text_of(&*name)))
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn start(&mut self, element: &BytesStart, game: &mut Option<Fields>) -> Result<()> {
        self.open_elements += 1;
        ensure!(
            self.open_elements <= DEEPEST_NESTING,
            "the XML is nested deeper than the limit of {DEEPEST_NESTING}"
        );
        let name = text_of(element.name().as_ref());
        match (name.as_str(), game.as_mut()) {
            (_, Some(game)) => game.0.push((name, String::new())),
            ("game", None) => *game = Some(Fields::of(element)),
            ("rule" | "player" | "tournament", None) => {
                self.bytes_in_tables += element.len();
                ensure!(
                    self.bytes_in_tables <= TABLES_LIMIT,
                    "the tables are longer than the limit of 128 MiB"
                );
                let row = Fields::of(element);
                self.rows.insert((name, row.get("id").to_owned()), row);
            }
            _ => {}
        }
        Ok(())
    }

    fn record(&self, game: &Fields, warnings: &mut Vec<Warning>) -> Result<Record> {
        let missing = Fields::default();
        let row = |table: &str, id: &str| self.rows.get(&(table.into(), id.into())).unwrap_or(&missing);
        let points = parse_points(game.get("move"), SIZE, FirstRow::Bottom)?;
        if let Some(ply) = (0..points.len()).find(|&ply| points[..ply].contains(&points[ply])) {
            bail!("move {} repeats {}", ply + 1, letters(FirstRow::Bottom.apply(points[ply], SIZE)));
        }
        let tournament = row("tournament", game.get("tournament"));
        let rule = row("rule", if game.get("rule").is_empty() { tournament } else { game }.get("rule"));
        let (implied, opening_rule) = rule_names::parse(rule.get("name")).unzip();
        let variant = match rule.get("category") {
            _ if rule.get("name").to_lowercase().contains("gomoku") => Some(Rule::Standard),
            "1" => Some(Rule::Renju),
            "2" => Some(Rule::Standard),
            _ => implied,
        };
        if variant.is_none() && !warnings.iter().any(|warning| matches!(warning, Warning::UnknownRule(_))) {
            warnings.push(Warning::UnknownRule(excerpt(rule.get("name"))));
        }
        let mut record = Record::new(variant.map(Variant::Gomoku), SIZE, &points);
        record.opening_rule = opening_rule.unwrap_or_default();
        record.names = ["black", "white"].map(|colour| {
            let player = row("player", game.get(colour));
            format!("{} {}", player.get("name"), player.get("surname")).trim().to_owned()
        });
        (record.title, record.remark) = (game.get("id").into(), game.get("info").into());
        (record.event, record.date) = (tournament.get("name").into(), tournament.get("start").into());
        let outcome = match game.get("bresult").parse() {
            Ok(1.0) => Some(Outcome::Win(Side::Black)),
            Ok(0.5) => Some(Outcome::Draw),
            Ok(0.0f32) => Some(Outcome::Win(Side::White)),
            _ => None,
        };
        record.decision = outcome.map(Decision::from);
        for (property, field) in [("RO", "round"), ("SW", "swap"), ("FA", "alt")] {
            if !game.get(field).is_empty() {
                record.tree.annotate(NodeId::ROOT, Note::other(property, game.get(field)));
            }
        }
        Ok(record)
    }
}
