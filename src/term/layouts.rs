//! Keyboards whose letters are not Latin.

/// For each layout, some of its letters, and those that a US keyboard has on the same keys: first
/// `w a s d`, and for Cyrillic the keys of commands too. No letter is in two rows with different
/// meanings, which leaves out Bulgarian and Serbian.
const LAYOUTS: &[(&str, &str)] = &[
    // Russian, Belarusian and Kazakh; Ukrainian differs in one key.
    ("цфывьсетйгкн", "wasdmctnqury"),
    ("і", "s"),
    // Greek.
    ("ςασδ", "wasd"),
    // Hebrew. Most of its keyboards send an apostrophe for `w`: see `is_hebrew`.
    ("׳שדג", "wasd"),
    // Arabic; Persian differs in one key.
    ("صشسي", "wasd"),
    ("ی", "d"),
    // Thai, Georgian and Korean.
    ("ไฟหก", "wasd"),
    ("წასდ", "wasd"),
    ("ㅈㅁㄴㅇ", "wasd"),
    // What Chinese and Japanese input methods send in full width.
    ("ｗａｓｄ", "wasd"),
];

/// The letter that a US keyboard has on the key which sent `letter`, in either case.
pub fn qwerty_letter(letter: char) -> Option<char> {
    if letter.is_ascii() {
        return None;
    }
    let letter = letter.to_lowercase().next()?;
    let mut keys = LAYOUTS
        .iter()
        .flat_map(|(own, us)| own.chars().zip(us.chars()));
    keys.find(|&(own, _)| own == letter).map(|(_, us)| us)
}

/// Among such letters, an apostrophe is the key of `w`.
pub fn is_hebrew(letter: char) -> bool {
    ('א'..='ת').contains(&letter)
}
