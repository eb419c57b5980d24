use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

/// The most bytes that one byte of deflate data can stand for.
pub(crate) const BEST_RATIO: u64 = 1032;

pub(crate) fn adler32(bytes: &[u8]) -> u32 {
    miniz_oxide::mz_adler32_oxide(1, bytes)
}

/// A quarter quicker than miniz, which is left to judge any stream that is less than whole.
/// A browser is spared the download.
#[cfg(not(target_family = "wasm"))]
fn inflate_quickly(stream: &[u8], output: &mut [u8]) -> bool {
    let mut decoder = fdeflate::Decompressor::new();
    decoder.ignore_adler32();
    let outcome = decoder.read(stream, output, 0, true);
    outcome.is_ok_and(|(_, written)| written == output.len()) && decoder.is_done()
}

/// Inflates a zlib stream that must fill `output` exactly. The closing Adler-32 is ignored,
/// because some packers leave it out.
pub(crate) fn inflate(stream: &[u8], output: &mut [u8]) -> Result<(), String> {
    let [method, flags, deflate @ ..] = stream else {
        return Err("the zlib stream has no header".to_owned());
    };
    if method & 15 != 8 || u16::from_be_bytes([*method, *flags]) % 31 != 0 {
        return Err(format!("{method:02x} {flags:02x} is not a zlib header"));
    }
    #[cfg(not(target_family = "wasm"))]
    if inflate_quickly(stream, output) {
        return Ok(());
    }
    let options = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (status, _, written) =
        decompress(&mut DecompressorOxide::new(), deflate, output, 0, options);
    let promised = output.len();
    match status {
        TINFLStatus::Done if written == promised => Ok(()),
        TINFLStatus::Done => Err(format!("the zlib stream holds {written} bytes, not {promised}")),
        TINFLStatus::HasMoreOutput => Err(format!("the zlib stream holds over {promised} bytes")),
        _ => Err(format!("the zlib stream is damaged after {written} of {promised} bytes")),
    }
}
