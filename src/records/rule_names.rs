//! The rule that a record names, which in tournament games is often the opening rule.

use crate::rules::Rule;

/// Each name as we give it, with a part of it that all spellings share, and the rule that it implies.
const OPENING_RULES: [(&str, &str, Rule); 11] = [
    ("yamaguchi", "yamaguchi", Rule::Renju),
    ("soosyrv", "soos", Rule::Renju),
    ("taraguchi", "taraguchi", Rule::Renju),
    ("tarannikov", "tarannikov", Rule::Renju),
    ("sakata", "sakata", Rule::Renju),
    ("jonsson", "jonsson", Rule::Renju),
    ("rif", "rif", Rule::Renju),
    ("swap2", "swap2", Rule::Standard),
    ("swap", "swap", Rule::Standard),
    ("long-pro", "longpro", Rule::Standard),
    ("pro", "pro", Rule::Standard),
];
/// A count of fifth moves belongs to these names.
const NUMBERED: [&str; 2] = ["soosyrv", "taraguchi"];

/// The rule and the opening rule, which may be empty. `None` for other games' rules, such as `Japanese`.
pub(super) fn parse(text: &str) -> Option<(Rule, String)> {
    if let Ok(rule) = text.parse() {
        return Some((rule, String::new()));
    }
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
    let rules = words
        .iter()
        .filter(|word| word.starts_with(char::is_alphabetic))
        .filter_map(|word| word.parse().ok());
    // Beside the name of another rule, "standard" only means "usual".
    let named = rules.min_by_key(|&rule| rule == Rule::Standard);
    // Short names must be whole words, so that "professional" is not "pro".
    let mentions =
        |part: &str| if part.len() < 4 { words.contains(&part) } else { words.concat().contains(part) };
    let Some((name, _, implied)) = OPENING_RULES.into_iter().find(|(_, part, _)| mentions(part)) else {
        return named.map(|rule| (rule, String::new()));
    };
    let count = text.split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty());
    let name =
        count.filter(|_| NUMBERED.contains(&name)).map_or(name.to_owned(), |count| format!("{name}-{count}"));
    Some((named.filter(|&rule| rule != Rule::Standard).unwrap_or(implied), name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_rule_implies_its_game() {
        for (text, rule, opening) in [
            ("Soosyrv-8", Rule::Renju, "soosyrv-8"),
            ("SOOSÕRV 8", Rule::Renju, "soosyrv-8"),
            ("taraguchi_10", Rule::Renju, "taraguchi-10"),
            ("Yamaguchi", Rule::Renju, "yamaguchi"),
            ("RIF rule", Rule::Renju, "rif"),
            ("Gomoku - Swap 2", Rule::Standard, "swap2"),
            ("freestyle swap2", Rule::Freestyle, "swap2"),
            ("Long Pro", Rule::Standard, "long-pro"),
            ("Renju (free)", Rule::Renju, ""),
            ("Standard Renju", Rule::Renju, ""),
            ("Standard RIF", Rule::Renju, "rif"),
            ("standard swap2", Rule::Standard, "swap2"),
            ("4", Rule::Renju, ""),
        ] {
            assert_eq!(parse(text), Some((rule, opening.to_owned())), "{text}");
        }
        assert_eq!((parse("Japanese"), parse("professional")), (None, None));
    }
}
