//! The value of a position that follows from those of its branches.
//!
//! A proof outranks all else. A branch can overrule the position's own search only if it has been seen as deep.

use super::entry::Entry;
use crate::records::Evaluation;
use crate::rules::Point;
use crate::search::Fact;

/// `branches` have their values for the side to move here. `None` if the position's own value stands.
pub(super) fn backed_up(entry: &Entry, branches: &[(Point, Option<Fact>)]) -> Option<Fact> {
    let (own, valued) = (entry.own_value(), || branches.iter().filter_map(|branch| branch.1));
    let best = valued().max_by_key(|fact| (fact.score, fact.depth))?;
    let depth_here = own.or(entry.rest).map_or(0, |fact| fact.depth);
    let value = match (own, entry.rest) {
        _ if best.score.is_win() => best,
        (Some(own), _) if own.score.is_proven() => own,
        // Nothing is known of the other moves.
        (None, None) => return None,
        (_, Some(rest)) if best.score.is_loss() => match rest.score.is_loss() {
            true if valued().count() == branches.len() => Fact { score: best.score.max(rest.score), ..best },
            true => own?,
            false => own.filter(|own| own.score < rest.score).unwrap_or(rest),
        },
        (Some(own), None) if best.score.is_loss() => own,
        (Some(own), _) => against_own(entry, own, branches),
        (None, Some(_)) => best,
    };
    // That one move draws does not make the position a draw.
    let is_verdict = value.depth > Evaluation::DEPTH_OF_DRAW && !value.score.is_proven();
    let value = Fact { depth: if is_verdict { depth_here } else { value.depth }, ..value };
    let adds_nothing = |own: Fact| {
        own.score == value.score && own.holds_at(value.depth) || own.score.is_win() && own.score > value.score
    };
    (!own.is_some_and(adds_nothing)).then_some(value)
}

fn against_own(entry: &Entry, own: Fact, branches: &[(Point, Option<Fact>)]) -> Fact {
    let valued = || branches.iter().filter_map(|&(point, fact)| Some((point, fact?)));
    let is_deep = |fact: Fact| fact.holds_at(own.depth);
    let own_choice = entry.own_line().first().map(|&point| entry.key_after(point));
    let is_overruled = valued()
        .any(|(point, fact)| is_deep(fact) && Some(entry.key_after(point)) == own_choice)
        || entry.rest.is_some() && own_choice.is_none() && valued().all(|(_, fact)| is_deep(fact));
    // The deeper search has seen that a shallow branch is no better than its own choice.
    let capped = valued().map(|(_, fact)| if is_deep(fact) || fact.score < own.score { fact } else { own });
    let candidates = capped.chain((!is_overruled).then_some(own));
    candidates.max_by_key(|fact| (fact.score, fact.depth)).unwrap_or(own)
}
