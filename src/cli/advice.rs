//! The flag that would help with an error. The layers below name only causes.

use anyhow::Error;

use crate::arena::{FileTaken, Incomparable};
use crate::database::Damaged;
use crate::records::{MayBeCoordinates, NotOpenings};
use crate::rules::notation::OutsideBoard;
use crate::rules::opening::OffersUnknown;
use crate::system::new_file::FileExists;

/// The words to put after the error's message, which are often none.
pub(super) fn advice(error: &Error) -> &'static str {
    match error.downcast_ref() {
        Some(FileTaken::Locked) => "; give each its own --out",
        Some(FileTaken::OtherSettings(_)) => ". Use another --out",
        None if error.is::<FileExists>() => "; --force replaces it",
        None if error.is::<Damaged>() => "; `pentad database FILE salvage NEW` saves what can still be read",
        None if error.is::<OffersUnknown>() => "; --offers gives it",
        None if error.is::<Incomparable>() => "; --mix pools them anyway",
        None if error.is::<MayBeCoordinates>() => {
            "; --from coordinates counts from the top left, and --size names another board"
        }
        None if error.is::<OutsideBoard>() => "; --size names another",
        None if error.is::<NotOpenings>() => "; `pentad convert FILE - --to pos` lists its moves",
        None => "",
    }
}
