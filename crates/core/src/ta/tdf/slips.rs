//! What looks right to whoever typed or pasted it, and is not to the game.

/// What a web page or a word processor puts for a space, or between letters.
pub(super) fn is_odd_space(letter: char) -> bool {
    !letter.is_ascii() && (letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}'))
}

pub(super) fn with_plain_spaces(whole: &str, mut text: Vec<u8>) -> Vec<u8> {
    for (at, space) in whole.match_indices(is_odd_space) {
        text[at..][..space.len()].fill(b' ');
    }
    text
}

/// The number that `value` is meant as, if it is one that the game stops reading half way.
pub(super) fn misread_number(value: &str) -> Option<String> {
    let unsigned = value.trim_start_matches(['+', '-']);
    let is_mark = |letter: char| matches!(letter, ',' | '\'') || is_odd_space(letter);
    let (whole, rest) = unsigned.split_once(is_mark)?;
    let are_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_group = |part: &str| part.len() == 3 && are_digits(part);
    let ungrouped = || value.replace(is_mark, "");
    let leads_groups = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    let is_grouped = leads_groups && rest.split('.').next()?.split(is_mark).all(is_group);
    let is_fraction = value.contains(',') && !rest.is_empty() && are_digits(rest);
    match (is_fraction, is_grouped) {
        _ if !are_digits(whole) => None,
        (true, true) => Some(format!("{} or {}", value.replace(',', "."), ungrouped())),
        (true, false) => Some(value.replace(',', ".")),
        (false, true) => Some(ungrouped()),
        (false, false) => None,
    }
}
