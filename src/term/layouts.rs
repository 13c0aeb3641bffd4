//! Maps the letters of non-Latin keyboard layouts to the same keys on a US keyboard.

/// Each row pairs some letters of a layout with the US letters on the same keys. All rows cover
/// `w a s d`, and the Cyrillic row also covers the command keys. Bulgarian and Serbian are left
/// out, because they put some of the same letters on other keys than Russian does.
const LAYOUTS: &[(&str, &str)] = &[
    // Russian, Belarusian and Kazakh; Ukrainian differs in one key.
    ("цфывьсетйгкнмзчп", "wasdmctnquryvpxg"),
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
    // The full-width letters that Chinese and Japanese input methods send.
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

/// Whether a letter is Hebrew. From a player who types Hebrew, an apostrophe stands for `w`.
pub fn is_hebrew(letter: char) -> bool {
    ('א'..='ת').contains(&letter)
}
