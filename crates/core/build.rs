//! Takes the two legacy encodings that games use out of `encoding_rs`, as tables. Linking that crate
//! would bring all its others too, which are a fifth of the web page's download.

use std::{env, fs, io, path};

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};

/// One little-endian UTF-16 unit for each code, and U+FFFD for one that means nothing.
fn table<const N: usize>(
    encoding: &'static Encoding,
    codes: impl Iterator<Item = [u8; N]>,
) -> Vec<u8> {
    let unit = |code: [u8; N]| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&code);
        text.and_then(|text| text.encode_utf16().next()).unwrap_or(0xfffd)
    };
    codes.flat_map(|code| unit(code).to_le_bytes()).collect()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = path::PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let singles = || (0..=0xff).map(|byte| [byte]);
    let leads = (0x81..=0x9f).chain(0xe0..=0xfc);
    let pairs = leads.flat_map(|lead| (0x40..=0xff).map(move |trail| [lead, trail]));
    fs::write(out.join("windows_1252"), table(WINDOWS_1252, singles()))?;
    fs::write(
        out.join("shift_jis"),
        [table(SHIFT_JIS, singles()), table(SHIFT_JIS, pairs)].concat(),
    )
}
