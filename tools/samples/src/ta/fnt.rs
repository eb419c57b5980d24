//! FNT fonts.

/// Each glyph is a character code and its rows, all equally many, in which `#` is ink.
pub fn fnt(glyphs: &[(u8, &[&str])]) -> Vec<u8> {
    let mut file = vec![0; 4 + 2 * 256];
    (file[0], file[2]) = (glyphs[0].1.len() as u8, 1);
    for &(code, rows) in glyphs {
        let offset = (file.len() as u16).to_le_bytes();
        file[4 + 2 * usize::from(code)..][..2].copy_from_slice(&offset);
        file.push(rows[0].len() as u8);
        for eight in rows.concat().as_bytes().chunks(8) {
            let weights = eight.iter().zip([128, 64, 32, 16, 8, 4, 2, 1]);
            file.push(weights.filter(|(pixel, _)| **pixel == b'#').map(|(_, weight)| weight).sum());
        }
    }
    file
}
