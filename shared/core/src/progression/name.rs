//! The name that a player shows on the leaderboards.

use unicode_segmentation::UnicodeSegmentation;

/// Counted as a reader would count them: a letter with its marks, or a whole emoji, is one.
const CHARACTERS_MAX: usize = 24;
/// Room for 24 of the longest emoji, but not for a letter under hundreds of marks.
const BYTES_MAX: usize = 840;

/// Kept exactly as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayName(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidName {
    #[error("a name cannot be blank")]
    Blank,
    #[error("a name has at most {CHARACTERS_MAX} characters")]
    TooLong,
    #[error("a name cannot hold line breaks, control characters or direction overrides")]
    Control,
}

impl DisplayName {
    pub fn new(text: &str) -> Result<Self, InvalidName> {
        // These would break or reverse the text around the name in someone else's leaderboard.
        let disruptive = |c: char| {
            c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        };
        if text.len() > BYTES_MAX || text.graphemes(true).count() > CHARACTERS_MAX {
            Err(InvalidName::TooLong)
        } else if text.contains(disruptive) {
            Err(InvalidName::Control)
        } else if text.trim().is_empty() {
            Err(InvalidName::Blank)
        } else {
            Ok(Self(text.to_owned()))
        }
    }

    /// A name that was accepted once. It is not counted again, because a later version of Unicode
    /// may count it differently, and that must not make a save unreadable.
    pub fn restore(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
